import type { RawHeaders } from "../session/events";
import { findVariable, type TemplateContext } from "./variables";

export type Template = (context: TemplateContext) => string;
export type HeadersTemplate = (context: TemplateContext) => RawHeaders;

const PLACEHOLDER =
  /"\{\{#([\w.*-]{1,200})(?:\|([^{}]{0,200}))?\}\}"|\{\{([\w.*-]{1,200})(?:\|([^{}]{0,200}))?\}\}/g;

/** Values come from captured requests, so `escape` keeps them text. An unknown name stays as it was written. */
export function compileTemplate(text: string, escape: (value: string) => string = String): Template {
  const pieces: { before: string; fill: Template }[] = [];
  let position = 0;
  for (const match of text.matchAll(PLACEHOLDER)) {
    const [whole, numberName, numberFallback, textName, textFallback = ""] = match;
    const variable = findVariable(numberName ?? textName!);
    if (!variable) continue;
    const fill: Template = (context) => {
      const value = variable(context);
      if (numberName !== undefined) return JSON.stringify(Number(value ?? numberFallback ?? 0));
      if (value === undefined) return textFallback;
      return typeof value === "number" ? String(value) : escape(value);
    };
    pieces.push({ before: text.slice(position, match.index), fill });
    position = match.index + whole.length;
  }
  const end = text.slice(position);
  return (context) => {
    let result = "";
    for (const { before, fill } of pieces) result += before + fill(context);
    return result + end;
  };
}

/** The template that gives exactly this text. */
export function literal(text: string): string {
  return text.replaceAll("{{", "{{braces}}");
}

export function unknownNames(text: string): string[] {
  const names = [...text.matchAll(/\{\{#?([^{}|]{1,200})(?:\|[^{}]{0,200})?\}\}/g)].map(
    ([, name = ""]) => name,
  );
  return names.filter((name) => !findVariable(name));
}

export function compileJsonTemplate(value: unknown): Template {
  return compileTemplate(JSON.stringify(value), (text) => JSON.stringify(text).slice(1, -1));
}

const headerText = (value: string): string => value.replace(/[^\x20-\x7e]/g, "?");

/** The server frames each message itself, whatever a sample response once said. */
export const FRAMING_HEADER =
  /^(?:content-length|transfer-encoding|content-encoding|connection|keep-alive)$/i;

export function compileHeaders(headers: Record<string, string> = {}): HeadersTemplate {
  const templates = Object.entries(headers)
    .filter(([name]) => !FRAMING_HEADER.test(name))
    .map(([name, value]) => ({ name, fill: compileTemplate(headerText(value), headerText) }));
  return (context) => {
    const filled: RawHeaders = [];
    for (const { name, fill } of templates) filled.push(name, fill(context));
    return filled;
  };
}
