import { renderHtml } from "./html/page";
import { renderJson } from "./json";
import { renderJunit } from "./junit";
import { renderMarkdown } from "./markdown";
import type { Report } from "./schema";
import type { Steps } from "./steps";
import type { ReportFormat } from "./types";

const RENDERERS = { html: renderHtml, json: renderJson, md: renderMarkdown, xml: renderJunit };

/** Every format but HAR, which also needs the session's headers. */
export function* renderReport(building: Steps<Report>, format: Exclude<ReportFormat, "har">): Steps {
  yield* RENDERERS[format](yield* building);
}
