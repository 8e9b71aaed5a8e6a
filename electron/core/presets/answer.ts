import type { RawHeaders } from "../session/events";
import { addMissingHeaders } from "../session/headers";
import type { AnswerData } from "./schema";
import { compileHeaders, compileJsonTemplate, compileTemplate, type Template } from "./template";
import type { TemplateContext } from "./variables";

/** A response that Retryscope makes itself. */
export interface Answer {
  status: number;
  headers: RawHeaders;
  /** Several pieces are a stream of events. */
  body: string[];
  base64?: string;
}

export type AnswerTemplate = (context: TemplateContext) => Answer;

export function compileAnswer(data: AnswerData): AnswerTemplate {
  const headers = compileHeaders(data.headers);
  const { type, pieces } = compileBody(data);
  const contentType = type === undefined ? [] : ["content-type", type];
  return (context) => ({
    status: data.status,
    headers: addMissingHeaders(headers(context), contentType),
    body: pieces.map((piece) => piece(context)),
    base64: data.base64,
  });
}

function compileBody({ body, text, events }: AnswerData): { type?: string; pieces: Template[] } {
  if (events) {
    const pieces = events.map(({ event, data }): Template => {
      const fill = typeof data === "string" ? compileTemplate(data) : compileJsonTemplate(data);
      return (context) => `${event === undefined ? "" : `event: ${event}\n`}data: ${fill(context)}\n\n`;
    });
    return { type: "text/event-stream; charset=utf-8", pieces };
  }
  if (text !== undefined) return { type: "text/plain; charset=utf-8", pieces: [compileTemplate(text)] };
  return body === undefined
    ? { pieces: [] }
    : { type: "application/json", pieces: [compileJsonTemplate(body)] };
}
