import type { Report } from "./schema";
import type { Steps } from "./steps";

/** One item of a list to a line, so that a huge report is written piece by piece and can be searched with grep. */
export function* renderJson(report: Report): Steps {
  let separator = "{";
  for (const [name, value] of Object.entries(report)) {
    if (value === undefined) continue;
    yield `${separator}\n  "${name}": `;
    separator = ",";
    if (!Array.isArray(value) || value.length === 0) {
      yield JSON.stringify(value);
      continue;
    }
    for (const [index, item] of value.entries()) yield `${index ? "," : "["}\n    ${JSON.stringify(item)}`;
    yield "\n  ]";
  }
  yield "\n}\n";
}
