import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { auditReportSteps, buildAuditReport } from "../../core/audit/report";
import type { AuditProgress } from "../../core/audit/types";
import { renderReport } from "../../core/report/render";
import { reportSteps } from "../../core/report/report";
import { REPORT_FORMATS, type ReportFormat } from "../../core/report/types";
import { messageOf, UserError } from "../../core/user-error";
import type { Session } from "../sessions/session";
import { openSession, sessionFile } from "../sessions/store";
import { harChunks, pagedHarChunks } from "./har-chunks";
import { paced } from "./paced";

/** Lets the next chunks be made while the disk takes the last. */
const WRITE_AHEAD_BYTES = 4 * 1024 * 1024;

export function formatOfFile(file: string): ReportFormat {
  const format = REPORT_FORMATS.find((extension) => file.toLowerCase().endsWith(`.${extension}`));
  if (format) return format;
  throw new UserError(
    `Cannot tell the format of ${file}: end its name in .${REPORT_FORMATS.join(", .")} (JUnit)`,
  );
}

/** Only HAR holds bodies. */
export function reportChunks(
  session: Session,
  format: ReportFormat,
  options: { includeBodies: boolean },
): AsyncIterable<string> {
  return format === "har"
    ? harChunks(session, options)
    : paced(renderReport(reportSteps(session.state), format));
}

async function* sessionsOf(audit: AuditProgress): AsyncIterable<Session> {
  for (const id of audit.scenarios.flatMap(({ result }) => result?.sessions ?? [])) {
    const session = await openSession(sessionFile(id));
    try {
      yield session;
    } finally {
      await session.close();
    }
  }
}

export function auditReportChunks(audit: AuditProgress, format: ReportFormat): AsyncIterable<string> {
  if (format !== "har") return paced(renderReport(auditReportSteps(audit), format));
  const { verdict, summary, scenarios } = buildAuditReport(audit);
  return pagedHarChunks(sessionsOf(audit), { verdict, summary, scenarios });
}

/** A report that fails halfway leaves the file that it would replace as it was. */
export async function writeChunks(file: string, chunks: AsyncIterable<string>): Promise<void> {
  const draft = `${file}.${randomUUID().slice(0, 8)}.part`;
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await pipeline(chunks, createWriteStream(draft, { highWaterMark: WRITE_AHEAD_BYTES }));
    await rename(draft, file);
  } catch (error) {
    await rm(draft).catch(() => {});
    throw new UserError(`Cannot write the report ${file}: ${messageOf(error)}`, { cause: error });
  }
}

/** In the format that the file's extension names. Bodies are exported if the session was asked to store them. */
export async function writeReport(session: Session, file: string): Promise<void> {
  const includeBodies = session.state.settings.storeBodies;
  await writeChunks(file, reportChunks(session, formatOfFile(file), { includeBodies }));
}
