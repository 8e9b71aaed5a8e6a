import { TARGETS } from "./targets.js";

/** A process's memory moves by this much with the timing of garbage collection alone. */
const MEMORY_NOISE_MB = 10;
const LINEAR = 10;
/** Two timings of one machine differ by about this share. */
const TIMING_NOISE = 1.2;

const number = (value) =>
  value.toLocaleString(
    "en-US",
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
const quantity = (value, unit) =>
  value === undefined ? "" : `${number(value)}${unit === "×" ? "" : " "}${unit}`;

function table(title, header, rows) {
  if (rows.length === 0) return [];
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return [`### ${title}\n\n${lines.join("\n")}`];
}

/** Collects measurements and prints them as Markdown. */
export class Results {
  #targets = new Map();
  #figures = new Map();
  #growth = [];

  /** `quick` runs are smaller than the targets say, so they get no verdicts. */
  constructor({ quick }) {
    this.quick = quick;
  }

  target(id, runtime, value) {
    this.#targets.set(id, { ...this.#targets.get(id), [runtime]: value });
  }

  figure(measure, subject, value) {
    this.#figures.set(measure, { ...this.#figures.get(measure), [subject]: value });
  }

  /** `small` and `large` are `{ ms, mb }`, for some input and for ten times as much. */
  growth(measure, runtime, small, large) {
    this.#growth.push({ measure, runtime, small, large });
  }

  toMarkdown({ everyTarget }) {
    const ids = Object.keys(TARGETS).filter((id) => everyTarget || this.#targets.has(id));
    const subjects = [...new Set([...this.#figures.values()].flatMap(Object.keys))];
    const figureRow = ([measure, values]) => [
      measure,
      ...subjects.map((name) => (name in values ? number(values[name]) : "")),
    ];
    return [
      ...table(
        "Targets",
        ["Measure", "Node", "Electron", "Floor", "Goal", "Result"],
        ids.map((id) => this.#targetRow(id)),
      ),
      ...table("Side by side", ["Measure", ...subjects], [...this.#figures].map(figureRow)),
      ...table(
        "Ten times the input",
        [
          "Input",
          "Runtime",
          "Time",
          "Time at 10×",
          "Extra memory",
          "Extra memory at 10×",
          "No faster than the input",
        ],
        this.#growth.map((entry) => this.#growthRow(entry)),
      ),
    ].join("\n\n");
  }

  /** The worse runtime decides. */
  #targetRow(id) {
    const { measure, unit, floor, goal, meets } = TARGETS[id];
    const values = this.#targets.get(id);
    const reaches = (bound) => Object.values(values).every((value) => meets(value, bound));
    const verdict = () =>
      reaches(goal) ? "goal met" : reaches(floor) ? "floor met, goal missed" : "**missed**";
    const cells = [values?.Node, values?.Electron, floor, goal].map((value) => quantity(value, unit));
    return [measure, ...cells, values ? this.#judged(verdict()) : "not measured"];
  }

  #growthRow({ measure, runtime, small, large }) {
    const linear =
      large.ms <= small.ms * LINEAR * TIMING_NOISE &&
      (large.mb ?? 0) <= Math.max(small.mb ?? 0, MEMORY_NOISE_MB) * LINEAR;
    const cells = [
      quantity(small.ms, "ms"),
      quantity(large.ms, "ms"),
      quantity(small.mb, "MB"),
      quantity(large.mb, "MB"),
    ];
    return [measure, runtime, ...cells, this.#judged(linear ? "met" : "**missed**")];
  }

  #judged(verdict) {
    return this.quick ? "not judged" : verdict;
  }
}
