import { flushSync } from "react-dom";

let tasks: (() => void)[] = [];

/** Shows up in DevTools and to a PerformanceObserver, and is not kept. */
export function measured<Result>(name: "decode" | "apply" | "frame", work: () => Result): Result {
  const start = performance.now();
  const result = work();
  performance.measure(name, { start });
  performance.clearMeasures(name);
  return result;
}

function runFrame(): void {
  const due = tasks;
  tasks = [];
  measured("frame", () => flushSync(() => due.forEach((task) => task())));
}

/** Traffic, scrolling, panning and zooming all change state here, so a frame renders and draws once. */
export function inNextFrame(task: () => void): void {
  if (tasks.push(task) === 1) requestAnimationFrame(runFrame);
}
