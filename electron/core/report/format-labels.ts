import type { ReportFormat } from "./types";

export const FORMAT_LABELS: Record<ReportFormat, string> = {
  html: "HTML page",
  json: "JSON",
  md: "Markdown",
  har: "HAR",
  xml: "JUnit XML",
};
