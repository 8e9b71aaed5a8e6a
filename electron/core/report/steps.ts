/**
 * Long work that can be paused. Each step yields a piece of output, or an empty string when it has none,
 * so that an export can let a running capture through between steps.
 */
export type Steps<Result = void> = Generator<string, Result, undefined>;

const ITEMS_PER_STEP = 200;

export function* visit<Item>(items: Iterable<Item>, action: (item: Item) => void): Steps {
  let done = 0;
  for (const item of items) {
    action(item);
    if (++done % ITEMS_PER_STEP === 0) yield "";
  }
}

export function finish<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
