import { DEFAULT_SETTINGS, formatLimit, type Settings } from "../../settings";
import { type Markup, markup } from "../markup";
import type { Report } from "../schema";
import { renderFacts } from "./findings";

type Facts = Record<string, string | undefined>;

const amount = (value: number | null, unit = ""): string | undefined =>
  value === null ? undefined : `${value}${unit}`;

function judging({ presets, toleranceMs, maxRetries }: Settings): Facts {
  return { Presets: presets.join(", "), Tolerance: `${toleranceMs} ms`, "Most retries": `${maxRetries}` };
}

function answering({ watch, options, offline, latencyMs }: Settings): Facts {
  return {
    Watched: watch.join(", "),
    Options: options.join(", "),
    "Other answers": offline ? "offline" : "from the API",
    Latency: `${latencyMs} ms`,
  };
}

function injecting(settings: Settings): Facts {
  const { inject, failureRate, faults, maxFaults, retryAfter, retryAfterFormat, limit, seed } = settings;
  return {
    "Failure rate": inject ? amount(failureRate, " %") : "off",
    Faults: faults.join(", "),
    "Most faults": amount(maxFaults),
    "Retry-After": amount(retryAfter, " s"),
    "Stated as": retryAfterFormat,
    Limit: limit ? formatLimit(limit) : undefined,
    Seed: amount(seed),
  };
}

/** Nothing is injected into an imported file, and an audit's scenarios choose their own faults. */
const RELEVANT = { har: [judging], audit: [judging, answering], capture: [judging, answering, injecting] };

export function renderSettings({ origin, repeat, settings, changedSettings }: Report): Markup {
  const factsOf = (values: Report["settings"]): Facts =>
    Object.assign({}, ...RELEVANT[origin].map((describe) => describe({ ...DEFAULT_SETTINGS, ...values })));
  const facts = factsOf(settings);
  for (const [label, last] of Object.entries(factsOf({ ...settings, ...changedSettings })))
    if (last !== facts[label]) facts[label] = `${facts[label] || "default"} → ${last || "default"}`;
  return markup`<h2>${repeat ? "Repeat this run" : "Settings"}</h2>
<article class="card">${repeat && markup`<pre>${repeat}</pre>`}${renderFacts(facts, "settings")}</article>`;
}
