/* These run in the page, so each stands alone. */

/** Resolves to the work of each frame and the time between frames, in ms, while the wheel turns on the list. */
export async function turnWheel(seconds) {
  const measures = [];
  const observer = new PerformanceObserver((list) => measures.push(...list.getEntries()));
  observer.observe({ entryTypes: ["measure"] });
  const list = document.querySelector("[role=grid]");
  const { left, top, width } = list.getBoundingClientRect();
  const wheel = (turn) => {
    const place = { clientX: left + width / 2, clientY: top + 100, bubbles: true, cancelable: true };
    list.dispatchEvent(new WheelEvent("wheel", { ...place, ...turn }));
  };
  const moves = [
    (sign) => wheel({ ctrlKey: true, deltaY: 8 * sign }),
    (sign) => wheel({ deltaX: 12 * sign }),
    (sign) => list.scrollBy(0, -90 * sign),
  ];
  const frames = [];
  for (const end = performance.now() + seconds * 1000; performance.now() < end;) {
    await new Promise(requestAnimationFrame);
    const count = frames.push(performance.now());
    moves[Math.floor(count / 40) % moves.length](count % 40 < 20 ? 1 : -1);
  }
  observer.disconnect();
  const spans = frames.slice(1).map((to, index) => [frames[index], to]);
  return {
    intervals: spans.map(([from, to]) => to - from),
    work: spans.map(([from, to]) =>
      measures
        .filter(({ startTime }) => startTime >= from && startTime < to)
        .reduce((sum, { duration }) => sum + duration, 0),
    ),
  };
}

/** Resolves to how many rows the list had after each paint, and when, in ms since 1970. */
export async function watchPaints(seconds) {
  const paints = [];
  for (const end = Date.now() + seconds * 1000; Date.now() < end;) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    paints.push({ at: Date.now(), rows: document.querySelector("[role=grid]").ariaRowCount - 1 });
  }
  return paints;
}

/** Resolves to the ms from typing a filter to the paint that shows its result. */
export async function typeFilter(text) {
  document.querySelector("#filter").select();
  const started = performance.now();
  document.execCommand(text ? "insertText" : "delete", false, text);
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - started;
}

export function listsAtLeast(rows) {
  const list = document.querySelector("[role=grid]");
  return list?.ariaRowCount > rows && list.ariaBusy !== "true";
}
