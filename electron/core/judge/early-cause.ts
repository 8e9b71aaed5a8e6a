import { formatDuration } from "../format";
import type { Wait } from "./tracked-attempt";
import type { EarlyCause } from "./types";

const TIMER_LIMIT_MS = 2 ** 31 - 1;
const COMMON_CAPS_MS = [5, 8, 10, 15, 20, 30, 45, 60, 90, 120, 180, 300, 600].map(
  (seconds) => seconds * 1000,
);
/** What a client spends between reading a response and sending the next request. */
const TURNAROUND_MS = 40;
const COLD_TURNAROUND_MS = 90;

export function earlyCauseOf({ throttle }: Wait, gap: number): EarlyCause {
  const asked = throttle.waitMs ?? 0;
  if (throttle.retryAs && gap < 500) return "redirect-followed";
  if (throttle.hidden) return "hidden-by-cors";
  if (throttle.signal?.startsWith("the documented")) return "minimum-ignored";
  if (throttle.absolute && asked - gap <= 1000 && gap > asked / 2 + TURNAROUND_MS) return "rounded-down";
  if (COMMON_CAPS_MS.some((cap) => gap >= cap - TURNAROUND_MS && gap < cap * 1.02 + 200))
    return "wait-capped";
  if (throttle.absolute)
    return throttle.signal?.startsWith("retry-after") ? "date-not-parsed" : "header-ignored";
  if (asked > TIMER_LIMIT_MS && gap < 2000) return "timer-overflow";
  // Under 20 s, a thousandth of the wait cannot be told from no pause at all.
  if (asked >= 20_000 && gap >= asked / 1000 && gap < asked / 1000 + TURNAROUND_MS) return "seconds-as-ms";
  if (asked > 60_000 && gap > TURNAROUND_MS) return "long-wait-dropped";
  const floored = Math.floor(asked / 1000) * 1000;
  return floored > 0 && gap >= floored && asked > floored ? "rounded-down" : "header-ignored";
}

export function describeEarlyCause(cause: EarlyCause, gap: number): { cause: string; fix: string } {
  switch (cause) {
    case "header-ignored":
      return {
        cause:
          gap < COLD_TURNAROUND_MS
            ? "The client retries at once: it ignores the stated wait, or reads its seconds as milliseconds."
            : "The client ignores the stated wait and uses a delay of its own.",
        fix: "Read the wait from the response and sleep at least that long. Retry-After counts seconds.",
      };
    case "date-not-parsed":
      return {
        cause: "The wait was an HTTP date. The client ignores it, or parses only a number of seconds.",
        fix: "When Retry-After is not a number, parse it as a date and sleep until then.",
      };
    case "seconds-as-ms":
      return {
        cause: "The pause is a thousandth of the wait: seconds were read as milliseconds.",
        fix: "Multiply the seconds by 1000 before passing them to the timer.",
      };
    case "wait-capped":
      return {
        cause: `The client caps its wait at about ${formatDuration(Math.floor((gap + TURNAROUND_MS) / 1000) * 1000)}.`,
        fix: "Raise the cap, or give up when the wait is longer than you can afford. Do not retry sooner.",
      };
    case "long-wait-dropped":
      return {
        cause: "The client fell back on its own delay: it discards long waits, or never reads them.",
        fix: "Sit out a long wait, or give up and report it. Do not retry sooner.",
      };
    case "timer-overflow":
      return {
        cause: "The wait overflows a 32-bit timer (24.8 days), which then fires at once.",
        fix: "Give up when the wait is longer than a maximum of your choice.",
      };
    case "rounded-down":
      return {
        cause: "The client is less than a second short: it probably rounds the wait down.",
        fix: "Round the wait up, or keep it in milliseconds.",
      };
    case "sent-after-giving-up":
      return {
        cause:
          "The SDK waited properly and ran out of retries. Your code then sent the same request again inside the last wait: as a retry of its own, or as the next turn of a loop.",
        fix: "When the SDK throws a rate-limit error, wait for its Retry-After before you send that request again.",
      };
    case "redirect-followed":
      return {
        cause: "The HTTP library follows redirects by itself, without looking at their Retry-After.",
        fix: "Turn off automatic redirects for this call, wait as asked, then request the Location.",
      };
    case "hidden-by-cors":
      return {
        cause: "Browser code cannot read the header: Access-Control-Expose-Headers does not list it.",
        fix: "Have the API expose the header, or call it from your own server. Until then, back off generously.",
      };
    case "minimum-ignored":
      return {
        cause: "No header stated a wait, and the client does not know the minimum that this API documents.",
        fix: "When this throttle has no wait header, sleep the documented minimum, and longer each time.",
      };
  }
}
