import { LRUCache } from "lru-cache";
import { compileRequestMatch, type RequestTest } from "../presets/match";
import { presetSchema, type Limit, type Preset } from "../presets/schema";
import type { SeenRequest } from "../presets/seen-request";
import { compileHeaders, compileTemplate, type HeadersTemplate, type Template } from "../presets/template";
import type { LimitReading } from "../presets/variables";
import type { LimitSetting } from "../settings";
import { createMeter, type Meter } from "./meters";

const MOST_SCOPES = 10_000;
const CHARACTERS_PER_TOKEN = 4;
const OUTPUT_CAP_FIELDS = [["max_tokens"], ["max_completion_tokens"], ["max_output_tokens"]];
/** Floating-point dust must not refuse a request that waited exactly as long as it was told. */
const DUST = 1e-9;

export interface ActiveLimit {
  id: string;
  data: Limit;
  /** The user set its size, so its headers replace those of the real API. */
  rescaled: boolean;
  applies: RequestTest;
  isFree: RequestTest | undefined;
  scope: Template | undefined;
  headers: HeadersTemplate;
  meters: LRUCache<string, Meter>;
}

/** What one request costs of one limit. */
export class Charge {
  readonly limit: ActiveLimit;
  readonly meter: Meter;
  readonly cost: number;
  #taken = false;
  /** As they stood when the request was counted, so that parallel responses each count down by one. */
  #remaining: number;
  #fullAt: number;

  constructor(limit: ActiveLimit, meter: Meter, cost: number, now: number) {
    this.limit = limit;
    this.meter = meter;
    this.cost = cost;
    this.#remaining = meter.remaining(now);
    this.#fullAt = meter.fullAt(now);
  }

  /** A cost that is known only afterwards needs at least something to be left. */
  get needed(): number {
    return typeof this.limit.data.cost === "object" ? 1 : this.cost;
  }

  get fits(): boolean {
    return this.#remaining + DUST >= this.needed;
  }

  take(now: number, cost = this.cost): void {
    this.meter.take(cost, now);
    this.#taken = cost >= 0;
    this.#remaining = this.meter.remaining(now);
    this.#fullAt = this.meter.fullAt(now);
  }

  refund(now: number): void {
    if (this.#taken) this.take(now, -this.cost);
  }

  reading(now: number): LimitReading {
    const { id, data } = this.limit;
    const resetMs = Math.max(0, this.#fullAt - now);
    return {
      id,
      size: data.size,
      seconds: data.seconds,
      remaining: this.#remaining + DUST,
      cost: this.cost,
      resetMs,
    };
  }
}

/** The limits of one preset, as the `limit` setting leaves them, with their budgets. */
export class Limits {
  readonly #limits: ActiveLimit[];

  constructor(preset: Preset, setting: LimitSetting | null) {
    this.#limits = adjusted(preset, setting).map(([id, data, rescaled]) => ({
      id,
      data,
      rescaled,
      applies: compileRequestMatch(data.when),
      isFree: data.freeWhen && compileRequestMatch(data.freeWhen),
      scope: data.scope === undefined ? undefined : compileTemplate(data.scope),
      headers: compileHeaders(data.headers),
      meters: new LRUCache({ maxSize: MOST_SCOPES, sizeCalculation: () => 1 }),
    }));
  }

  chargesFor(request: SeenRequest, options: readonly string[], now: number): Charge[] {
    const charges: Charge[] = [];
    for (const limit of this.#limits) {
      const { group } = limit.data;
      if (group !== undefined && charges.some((charge) => charge.limit.data.group === group)) continue;
      if (!limit.applies(request, options)) continue;
      const scope = limit.scope ? limit.scope({ request }) : request.preset.scopeOf(request);
      let meter = limit.meters.get(scope);
      if (!meter) limit.meters.set(scope, (meter = createMeter(limit.data)));
      charges.push(new Charge(limit, meter, limit.isFree?.(request) ? 0 : costOf(limit.data, request), now));
    }
    return charges;
  }
}

function adjusted(preset: Preset, setting: LimitSetting | null): [string, Limit, boolean][] {
  if (setting === "off") return [];
  const isAdjustable = ({ adjustable, kind, cost }: Limit): boolean =>
    adjustable ?? (kind !== "concurrency" && typeof cost === "number");
  const limits = Object.entries(preset.limits);
  if (setting && !limits.some(([, limit]) => isAdjustable(limit))) {
    limits.push(...Object.entries(presetSchema.shape.limits.parse({ requests: setting })));
  }
  return limits.flatMap(([id, limit]): [string, Limit, boolean][] => {
    if (setting && isAdjustable(limit)) {
      // The user counts in requests, whatever one costs in the API's own units.
      const cost = typeof limit.cost === "number" ? Math.min(limit.cost, 1) : limit.cost;
      return [[id, { ...limit, ...setting, cost }, true]];
    }
    return limit.enabled ? [[id, limit, false]] : [];
  });
}

function costOf({ cost }: Limit, request: SeenRequest): number {
  if (typeof cost === "number") return cost;
  if (typeof cost === "object") return 0;
  // Files and images are not billed by their length.
  const isText = !request.header("content-type")?.startsWith("multipart/");
  const inputTokens = isText ? Math.ceil(textLength(request) / CHARACTERS_PER_TOKEN) : 0;
  if (cost === "input-tokens") return inputTokens;
  return Math.max(inputTokens, ...OUTPUT_CAP_FIELDS.map((path) => Number(request.fieldText(path)) || 0));
}

const SHORTEST_ATTACHMENT = 4096;

/** The body's length less its base64 attachments, which are long runs without a space. */
function textLength({ text }: SeenRequest): number {
  let length = text.length;
  for (let start = 0; start + SHORTEST_ATTACHMENT < text.length;) {
    const lastSpace = text.lastIndexOf(" ", start + SHORTEST_ATTACHMENT);
    if (lastSpace > start) start = lastSpace;
    else {
      const nextSpace = text.indexOf(" ", start + 1);
      const end = nextSpace < 0 ? text.length : nextSpace;
      if (/base64|"data":/.test(text.slice(Math.max(0, start - 200), end))) length -= end - start;
      start = end;
    }
  }
  return length;
}
