import type { Answer } from "../presets/answer";
import { parseJson } from "../presets/message";
import type { SeenItem, SeenRequest } from "../presets/seen-request";
import { compileJsonTemplate } from "../presets/template";
import type { Moment } from "../presets/variables";
import { headerPairs } from "../session/headers";
import type { Decision } from "./decision";

const FAILED_DEPENDENCY = 424;

/** What becomes of each item of a batch. An item that depends on a throttled one fails without being tried. */
export class BatchDecision {
  readonly #batch: SeenRequest;
  readonly #decisions = new Map<string, Decision | "skipped">();

  constructor(batch: SeenRequest, items: SeenItem[], decide: (item: SeenItem) => Decision) {
    this.#batch = batch;
    for (const item of items) {
      this.#decisions.set(item.id, item.dependsOn.some((id) => this.#fails(id)) ? "skipped" : decide(item));
      // The items of a batch run one after another, so none holds a place among the concurrent ones.
      const decision = this.#decisions.get(item.id);
      if (decision !== "skipped") decision?.release();
    }
  }

  /** The first item's, if any is throttled. */
  get injection(): Decision["injection"] {
    for (const decision of this.#decisions.values())
      if (decision !== "skipped" && decision.injection) return decision.injection;
    return undefined;
  }

  /** The batch without its failed items, for the real API; `undefined` when none is left. */
  get remainder(): string | undefined {
    const sent = this.#batch.field(["requests"]) as { id: string | number }[];
    const requests = sent.filter(({ id }) => !this.#fails(String(id)));
    return requests.length > 0 ? JSON.stringify({ requests }) : undefined;
  }

  /** With the real API's responses to the remainder; without them, passing items get the preset's successes. */
  answer(now: number, moment: Moment, real?: unknown[]): Answer {
    const responses = [...this.#decisions].flatMap(([id, decision]): unknown[] => {
      if (decision === "skipped") return [{ id, status: FAILED_DEPENDENCY, body: this.#skippedBody(moment) }];
      if (real && !decision.injection) return [];
      const { status, headers, body } = decision.answer(now, moment);
      return [
        { id, status, headers: Object.fromEntries(headerPairs(headers)), body: parseJson(body.join("")) },
      ];
    });
    const headers = [
      ...this.#batch.preset.headers({ request: this.#batch, moment }),
      "content-type",
      "application/json",
    ];
    return { status: 200, headers, body: [JSON.stringify({ responses: [...(real ?? []), ...responses] })] };
  }

  #fails(id: string): boolean {
    const decision = this.#decisions.get(id);
    return decision === "skipped" || decision?.injection !== undefined;
  }

  #skippedBody(moment: Moment): unknown {
    const template = compileJsonTemplate(this.#batch.preset.data.batch?.failedDependency ?? {});
    return parseJson(template({ request: this.#batch, moment }));
  }
}
