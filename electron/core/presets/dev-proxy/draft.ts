import type { z } from "zod";
import { UserError } from "../../user-error";
import type { FieldPath, ConfigFile } from "../config-file";
import type { PresetInput, RequestMatch } from "../schema";

const MOST_FAULTS = 2000;

export type FaultInput = NonNullable<PresetInput["faults"]>[string];
export type LimitInput = NonNullable<PresetInput["limits"]>[string];

/** The files that a configuration names. Both give `undefined` for one that does not exist. */
export interface ConfigFiles {
  json(reference: string): Promise<ConfigFile | undefined>;
  /** As base64. Throws for a file outside the configuration's folder. */
  body(reference: string, namedIn: ConfigFile): Promise<string | undefined>;
}

/** One enabled plugin of a configuration. */
export interface Plugin {
  options<Schema extends z.ZodType>(schema: Schema): z.output<Schema>;
  /** Limits a rule to this plugin's URLs, where they are not all of the preset's. */
  when(match?: RequestMatch): { when?: RequestMatch };
  /** `file:line: field: message`, for one of its options. */
  describe(option: FieldPath, message: string): string;
  /** The percentage for a plugin that sets none. */
  rate: number;
  files: ConfigFiles;
}

/** The preset so far, to which each plugin adds. */
export class Draft {
  /** `rate` is the percentage of the plugin that injects it at random, if one does. */
  readonly faults = new Map<string, FaultInput & { rate?: number }>();
  readonly limits = new Map<string, LimitInput>();
  readonly delays: NonNullable<PresetInput["delays"]> = [];
  readonly recognise: NonNullable<PresetInput["recognise"]> = [];
  readonly scopes: NonNullable<PresetInput["scopes"]> = [];
  readonly budgets: NonNullable<PresetInput["budgets"]> = [];
  readonly offline: NonNullable<PresetInput["offline"]> = [];
  readonly warnings: string[] = [];
  batch: PresetInput["batch"];
  /** RetryAfterPlugin is on: a wait holds for every request to the host. */
  sharedWait = false;
  readonly #uses = new Map<string, number>();

  /** The first 429 that states a wait is `rate-limit`, as every preset's ordinary throttle is. */
  addFault(name: string, fault: FaultInput & { rate?: number }): string {
    if (this.faults.size >= MOST_FAULTS)
      throw new UserError(`the configuration has more than ${MOST_FAULTS} responses`);
    const ordinary = fault.status === 429 && Object.values(fault.headers ?? {}).includes("{{retryAfter}}");
    const id = ordinary && !this.faults.has("rate-limit") ? "rate-limit" : this.uniqueId(name);
    this.faults.set(id, fault);
    return id;
  }

  addLimit(name: string, limit: LimitInput): void {
    this.limits.set(this.uniqueId(name), limit);
  }

  uniqueId(name: string): string {
    const count = (this.#uses.get(name) ?? 0) + 1;
    this.#uses.set(name, count);
    return count === 1 ? name : `${name}-${count}`;
  }
}
