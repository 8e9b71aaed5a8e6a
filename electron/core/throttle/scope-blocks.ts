import { LRUCache } from "lru-cache";
import type { CompiledFault } from "../presets/compile";
import type { SeenRequest } from "../presets/seen-request";
import type { Injection } from "./decision";

const MOST_BLOCKS = 10_000;

/** The scopes that a fault with `blocksScope` has closed to every request, not only to its own retry. */
export class ScopeBlocks {
  readonly #blocks = new LRUCache<string, { fault: CompiledFault; until: number }>({
    maxSize: MOST_BLOCKS,
    sizeCalculation: () => 1,
  });

  note(request: SeenRequest, { fault, wait }: Injection, now: number): void {
    if (fault.data.blocksScope && "ms" in wait)
      this.#blocks.set(keyOf(request), { fault, until: now + wait.ms });
  }

  against(request: SeenRequest, now: number): Injection | undefined {
    const block = this.#blocks.size > 0 ? this.#blocks.get(keyOf(request)) : undefined;
    if (!block || now >= block.until) return undefined;
    return { fault: block.fault, trigger: "limit", wait: { until: block.until } };
  }

  clear(): void {
    this.#blocks.clear();
  }
}

const keyOf = (request: SeenRequest): string =>
  `${request.preset.data.id} ${request.preset.scopeOf(request)}`;
