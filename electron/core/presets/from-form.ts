import type { PresetForm } from "../contract";
import { parseLimit } from "../settings";
import { UserError } from "../user-error";
import { idFromName, PLAIN_RATE_LIMIT } from "./parse";
import type { PresetInput } from "./schema";

const COUNTDOWN_HEADERS = {
  "RateLimit-Limit": "{{limit}}",
  "RateLimit-Remaining": "{{remaining}}",
  "RateLimit-Reset": "{{reset}}",
};

export function presetFromForm(form: PresetForm): PresetInput {
  const name = form.name.trim();
  const urls = form.urls.map((url) => url.trim()).filter((url) => url !== "");
  if (name === "") throw new UserError("Give the preset a name.");
  if (urls.length === 0) throw new UserError("Give at least one URL, such as https://api.example.com/*");
  if (!Number.isInteger(form.status) || form.status < 400 || form.status > 599)
    throw new UserError("The status must be from 400 to 599.");
  if (!(form.retryAfter >= 0)) throw new UserError("The wait must be 0 seconds or more.");

  const limit = form.limit.trim() === "" ? "off" : parseLimit(form.limit);
  return {
    id: idFromName(name),
    name,
    urls,
    retryAfter: form.retryAfter,
    faults: {
      "rate-limit": { ...PLAIN_RATE_LIMIT, status: form.status, body: { message: "Too many requests" } },
    },
    ...(limit !== "off" && {
      limits: { requests: { ...limit, headers: COUNTDOWN_HEADERS } },
      budgets: [
        {
          name: "requests",
          limit: { header: "ratelimit-limit" },
          remaining: { header: "ratelimit-remaining" },
          reset: { header: "ratelimit-reset", format: "seconds" },
        },
      ],
    }),
  };
}
