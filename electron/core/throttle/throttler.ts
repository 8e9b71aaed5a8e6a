import type { Wait } from "../judge/tracked-attempt";
import { isDefaultFault, type CompiledFault, type CompiledPreset } from "../presets/compile";
import type { SeenRequest } from "../presets/seen-request";
import type { Settings } from "../settings";
import { Decision, type Injection } from "./decision";
import { Limits, type Charge } from "./limits";
import { ScopeBlocks } from "./scope-blocks";

/** Uniform in [0, 1). */
export type Random = () => number;

/** Decides, from the settings, the limits and a random source, which requests are throttled. */
export class Throttler {
  #settings: Settings;
  readonly #random: Random;
  #limits = new WeakMap<CompiledPreset, Limits>();
  readonly #blocks = new ScopeBlocks();
  #drawn = 0;
  #forced = 0;

  constructor(settings: Settings, random: Random) {
    this.#settings = settings;
    this.#random = random;
  }

  update(settings: Settings): void {
    if (settings.maxFaults !== this.#settings.maxFaults) this.#drawn = 0;
    this.#settings = settings;
  }

  /** Refills every limit, at the size that the settings give it. */
  reset(): void {
    this.#limits = new WeakMap();
    this.#blocks.clear();
  }

  throttleNext(count: number): void {
    this.#forced = count;
  }

  /** `heldBy` is the judge's word that a throttle still stands against this request. */
  decide(request: SeenRequest, heldBy: Wait | undefined, now: number): Decision {
    const { inject, options } = this.#settings;
    if (isPreflight(request) || (!inject && this.#forced === 0)) return new Decision(request, options, []);
    const charges = this.#limitsOf(request.preset).chargesFor(request, options, now);
    const refusing = charges.filter((charge) => !charge.fits);
    let injection =
      this.#enforce(request, heldBy, now) ?? this.#blocks.against(request, now) ?? this.#force(request);
    if (!injection && refusing.length === 0) injection = this.#draw(request);
    const passes = !injection && refusing.length === 0;
    for (const charge of charges) if (passes || charge.limit.data.countsRefused) charge.take(now);
    if (!injection && !passes) injection = this.#refuse(request, refusing, now);
    if (injection) this.#blocks.note(request, injection, now);
    return new Decision(request, options, charges, injection);
  }

  /** A batch as a whole is refused only for coming back early, or when no chosen fault can strike single items. */
  decideBatch(request: SeenRequest, heldBy: Wait | undefined, now: number): Decision {
    const perItem = this.#chosenFaults(request.preset).some((fault) => fault.data.perItem);
    const injection = this.#settings.inject
      ? (this.#enforce(request, heldBy, now) ??
        (perItem ? undefined : (this.#force(request) ?? this.#draw(request))))
      : undefined;
    return new Decision(request, this.#settings.options, [], injection);
  }

  delayMs(request: SeenRequest): number {
    const delay = this.#settings.inject ? request.preset.delay(request, this.#settings.options) : undefined;
    return delay ? delay.minMs + this.#random() * (delay.maxMs - delay.minMs) : 0;
  }

  #limitsOf(preset: CompiledPreset): Limits {
    let limits = this.#limits.get(preset);
    if (!limits) this.#limits.set(preset, (limits = new Limits(preset.data, this.#settings.limit)));
    return limits;
  }

  #enforce({ preset }: SeenRequest, held: Wait | undefined, now: number): Injection | undefined {
    const fault = preset.faults.get(held?.fault ?? "");
    // Redirecting a redirect again would only send the client round in circles.
    if (!held || !fault || held.throttle.retryAs) return undefined;
    if (held.throttle.kind === "permanent") {
      return this.#chosenFaults(preset).includes(fault)
        ? this.#injection(preset, fault, "early-retry")
        : undefined;
    }
    if (held.enforcedUntil === undefined || now >= held.enforcedUntil - this.#settings.toleranceMs)
      return undefined;
    return {
      fault,
      trigger: "early-retry",
      wait: { until: held.enforcedUntil + preset.data.earlyRetryPenalty * 1000 },
    };
  }

  #force(request: SeenRequest): Injection | undefined {
    const fault = this.#forced > 0 ? this.#pickFault(request) : undefined;
    if (!fault) return undefined;
    this.#forced--;
    return this.#injection(request.preset, fault, "forced");
  }

  #draw(request: SeenRequest): Injection | undefined {
    const { failureRate, maxFaults } = this.#settings;
    const rate = failureRate ?? request.preset.data.failureRate;
    if (rate === 0 || this.#drawn >= (maxFaults ?? Infinity) || this.#random() * 100 >= rate)
      return undefined;
    const fault = this.#pickFault(request);
    if (!fault || (fault.data.chance < 1 && this.#random() >= fault.data.chance)) return undefined;
    this.#drawn++;
    return this.#injection(request.preset, fault, "random");
  }

  /** Of several spent limits, the one that keeps the request out longest answers. */
  #refuse({ preset }: SeenRequest, refusing: Charge[], now: number): Injection | undefined {
    const refusals = refusing.flatMap((charge) => {
      const { size, fault: spentFault, tooLargeFault = spentFault } = charge.limit.data;
      const tooLarge = charge.needed > size;
      const fault = preset.faults.get(tooLarge ? tooLargeFault : spentFault);
      const until = charge.meter.roomAt(Math.min(charge.needed, size), now);
      return fault ? [{ charge, fault, until, rank: tooLarge ? Infinity : (until ?? now) }] : [];
    });
    const { charge, fault, until } = refusals.sort((a, b) => b.rank - a.rank)[0] ?? {};
    if (!fault) return undefined;
    const injection = { ...this.#injection(preset, fault, "limit"), refusedBy: charge };
    return until === undefined ? injection : { ...injection, wait: { until } };
  }

  #chosenFaults(preset: CompiledPreset): CompiledFault[] {
    const { faults } = this.#settings;
    const chosen: CompiledFault[] = [];
    for (const fault of preset.faults.values()) {
      if (faults.length > 0 ? faults.includes(fault.id) : isDefaultFault(fault.id, fault.data))
        chosen.push(fault);
    }
    return chosen;
  }

  #pickFault(request: SeenRequest): CompiledFault | undefined {
    const matching = this.#chosenFaults(request.preset).filter(
      (fault) => fault.applies(request, this.#settings.options) && (!request.inBatch || fault.data.perItem),
    );
    if (matching.length < 2) return matching[0];
    const group = matching.filter((fault) => fault.data.group === matching[0]!.data.group);
    return group[Math.floor(this.#random() * group.length)];
  }

  #injection(preset: CompiledPreset, fault: CompiledFault, trigger: Injection["trigger"]): Injection {
    const seconds = this.#settings.retryAfter ?? fault.data.retryAfter ?? preset.data.retryAfter;
    return { fault, trigger, wait: { ms: seconds * 1000 } };
  }
}

export function isPreflight(request: SeenRequest): boolean {
  return request.method === "OPTIONS" && request.header("access-control-request-method") !== undefined;
}
