import manifest from "../../../package.json" with { type: "json" };
import { type ExchangeEvents, type PlacedEvent, writeEntry } from "../../core/har/write-entry";
import type { Finding } from "../../core/judge/types";
import type { SessionEvent } from "../../core/session/events";
import type { Session } from "../sessions/session";
import { Pacer } from "./paced";

const CREATOR = JSON.stringify({ name: manifest.productName, version: manifest.version });

interface EntryOptions {
  includeBodies: boolean;
  pageref?: string;
}

function endsExchange(event: SessionEvent): boolean {
  return event.type === "end" || (event.type === "response" && event.size !== undefined);
}

/** Writes the entries of one file, from any number of sessions. */
class EntryWriter {
  /** Events that belong to no entry. */
  readonly looseEvents: PlacedEvent[] = [];
  #separator = "";

  async *write(session: Session, { includeBodies, pageref }: EntryOptions): AsyncIterable<string> {
    const pacer = new Pacer();
    const findings = new Map<number, Finding[]>();
    const { judge } = session.state;
    for (let id = 0; id < judge.attemptCount; id++) {
      const { exchange, findings: found } = judge.attempt(id);
      if (found.length > 0) findings.set(exchange, [...(findings.get(exchange) ?? []), ...found]);
      if (pacer.due) await pacer.pause();
    }
    const open = new Map<number, ExchangeEvents>();
    let chunk = "";
    const close = async (exchange: ExchangeEvents): Promise<void> => {
      const { id } = exchange.request;
      open.delete(id);
      const { requestBody, responseBody } = includeBodies ? await session.detail(id) : {};
      const { startedAt } = session.state.header;
      const entry = writeEntry(exchange, {
        startedAt,
        findings: findings.get(id),
        requestBody,
        responseBody,
        pageref,
      });
      chunk += `${this.#separator}\n${JSON.stringify(entry)}`;
      this.#separator = ",";
    };

    let order = 0;
    for await (const event of session.events()) {
      if (event.type === "bodies") continue;
      const placed = Object.assign(event, { order: order++ });
      const exchange = "id" in placed ? open.get(placed.id) : undefined;
      if (placed.type === "request") open.set(placed.id, { request: placed, later: [] });
      else (exchange?.later ?? this.looseEvents).push(placed);
      if (exchange && endsExchange(placed)) await close(exchange);
      if (!pacer.due) continue;
      yield chunk;
      chunk = "";
      await pacer.pause();
    }
    for (const exchange of open.values()) await close(exchange);
    yield chunk;
  }
}

export async function* harChunks(session: Session, options: EntryOptions): AsyncIterable<string> {
  const writer = new EntryWriter();
  yield `{"log":{"version":"1.2","creator":${CREATOR},"entries":[`;
  yield* writer.write(session, options);
  const { verdict, ...summary } = session.state.summary();
  const ours = { verdict, summary, header: session.state.header, events: writer.looseEvents };
  yield `\n],"_retryscope":${JSON.stringify(ours)}}}\n`;
}

/** Several sessions in one file, each as a page. `verdicts` goes into the log's `_retryscope` field. */
export async function* pagedHarChunks(
  sessions: AsyncIterable<Session>,
  verdicts: object,
): AsyncIterable<string> {
  const writer = new EntryWriter();
  const pages = [];
  yield `{"log":{"version":"1.2","creator":${CREATOR},"entries":[`;
  for await (const session of sessions) {
    const { startedAt, title = session.id } = session.state.header;
    pages.push({
      id: session.id,
      title,
      startedDateTime: new Date(startedAt).toISOString(),
      pageTimings: {},
    });
    yield* writer.write(session, { includeBodies: false, pageref: session.id });
  }
  yield `\n],"pages":${JSON.stringify(pages)},"_retryscope":${JSON.stringify(verdicts)}}}\n`;
}
