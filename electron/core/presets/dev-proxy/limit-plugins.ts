import { validate } from "../parse";
import type { Draft, FaultInput, Plugin } from "./draft";
import { rateLimitOptions, responseFile, tokenLimitOptions } from "./format";
import { faultOf, GRAPH_HOSTS, graphError } from "./response";

export async function rateLimiting(plugin: Plugin, draft: Draft): Promise<void> {
  const options = plugin.options(rateLimitOptions);
  const { headerLimit, headerRemaining, headerReset } = options;
  const inEpoch = options.resetFormat === "UtcEpochSeconds";
  const body = graphError("Too Many Requests", "The rate limit is spent.");
  draft.addLimit("requests", {
    size: options.rateLimit,
    seconds: options.resetTimeWindowSeconds,
    cost: options.costPerRequest,
    ...plugin.when(),
    scope: "all",
    fault: await addRefusal(plugin, draft, options, { variants: [{ when: { urls: GRAPH_HOSTS }, body }] }),
    headers: {
      [headerLimit]: "{{limit}}",
      [headerRemaining]: "{{remaining}}",
      [headerReset]: inEpoch ? "{{reset.epoch}}" : "{{reset}}",
    },
    headersFrom: options.warningThresholdPercent,
    headersOnFaults: false,
    // Plugins run in order, so a request is counted before a later plugin can fail it.
    countsRefused: ![...draft.faults.values()].some(({ rate }) => rate !== undefined),
  });
  draft.budgets.push({
    name: "requests",
    limit: { header: headerLimit },
    remaining: { header: headerRemaining },
    reset: { header: headerReset, format: inEpoch ? "epoch" : "seconds" },
  });
}

const OFFLINE_COMPLETION = {
  id: "chatcmpl-{{hex}}",
  object: "chat.completion",
  choices: [
    { index: 0, message: { role: "assistant", content: "Hello from Retryscope." }, finish_reason: "stop" },
  ],
  usage: { prompt_tokens: 8, completion_tokens: 5, total_tokens: 13 },
};

export async function languageModelRateLimiting(plugin: Plugin, draft: Draft): Promise<void> {
  const options = plugin.options(tokenLimitOptions);
  const message = "You exceeded your current quota, please check your plan and billing details.";
  const body = { error: { message, type: "insufficient_quota", param: null, code: "insufficient_quota" } };
  const completions = plugin.when({ methods: ["POST"], urls: ["*/completions", "*/responses"] });
  // These limits count what responses report, so an offline answer must report something.
  draft.offline.push({ ...completions, body: OFFLINE_COMPLETION });
  const shared = {
    seconds: options.resetTimeWindowSeconds,
    ...completions,
    scope: "all",
    fault: await addRefusal(plugin, draft, options, { body }),
  };
  draft.addLimit("prompt-tokens", {
    size: options.promptTokenLimit,
    cost: { responseField: "usage.prompt_tokens" },
    ...shared,
  });
  draft.addLimit("completion-tokens", {
    size: options.completionTokenLimit,
    cost: { responseField: "usage.completion_tokens" },
    ...shared,
  });
}

interface RefusalOptions {
  whenLimitExceeded: "Throttle" | "Custom";
  customResponseFile: string;
  headerRetryAfter: string;
}

/** Adds the fault that answers for a spent limit, and gives its id. */
async function addRefusal(
  plugin: Plugin,
  draft: Draft,
  options: RefusalOptions,
  standard: FaultInput,
): Promise<string> {
  const waitHeader = options.headerRetryAfter;
  let fault: FaultInput = { status: 429, headers: { [waitHeader]: "{{retryAfter}}" }, ...standard };

  if (options.whenLimitExceeded === "Custom") {
    const file = await plugin.files.json(options.customResponseFile);
    if (file) fault = faultOf(validate(responseFile, file.value, file), { status: 200, waitHeader });
    else
      draft.warnings.push(`${options.customResponseFile} does not exist, so a spent limit gives a plain 429`);
  }
  const { status = 429, body } = fault;
  if (status !== 429 && status !== 503) {
    // The API has other uses for a status such as 200 or 403, so the refusal is known by its own words.
    const words = longestWords(body);
    if (words !== "" || status >= 400)
      draft.recognise.push({
        if: { status: [status], ...(words && { bodyContains: [words] }) },
        as: "retryable",
      });
  }
  return draft.addFault("limit-spent", { ...fault, blocksScope: undefined, ...plugin.when() });
}

function longestWords(body: unknown): string {
  const runs = JSON.stringify(body ?? "").match(/[\w ]+/g) ?? [];
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest), "");
}
