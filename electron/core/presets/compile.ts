import { compileAnswer, type AnswerTemplate } from "./answer";
import { compileRequestMatch, type RequestTest } from "./match";
import { ResponseReader } from "./response-reader";
import type { Fault, Preset, RequestMatch } from "./schema";
import type { SeenRequest } from "./seen-request";
import { compileHeaders, compileTemplate, type HeadersTemplate } from "./template";
import { UrlPatterns } from "./url-patterns";

/** Finds the first of several alternatives whose `when` matches. */
export type Choice<Value> = (request: SeenRequest, options?: readonly string[]) => Value | undefined;

export interface CompiledFault {
  id: string;
  data: Fault;
  applies: RequestTest;
  answerFor(request: SeenRequest, options: readonly string[]): AnswerTemplate;
}

/** A preset with its globs, matches and templates turned into functions, once. */
export interface CompiledPreset {
  data: Preset;
  urls: UrlPatterns;
  batchUrls?: UrlPatterns;
  secretPaths: string[][];
  scopeOf(request: SeenRequest): string;
  headers: HeadersTemplate;
  faults: Map<string, CompiledFault>;
  offline: Choice<AnswerTemplate>;
  delay: Choice<{ minMs: number; maxMs: number }>;
  reader: ResponseReader;
}

export function compilePreset(data: Preset): CompiledPreset {
  const defaultScope = compileTemplate(data.scope);
  const scope = compileChoice(data.scopes, (entry) => compileTemplate(entry.scope));
  return {
    data,
    urls: new UrlPatterns(data.urls),
    batchUrls: data.batch && new UrlPatterns(data.batch.urls),
    secretPaths: data.secretPaths.map((path) => path.toLowerCase().split("/")),
    scopeOf: (request) => (scope(request) ?? defaultScope)({ request }),
    headers: compileHeaders(data.headers),
    faults: new Map(Object.entries(data.faults).map(([id, fault]) => [id, compileFault(id, fault)])),
    offline: compileChoice(data.offline, compileAnswer),
    delay: compileChoice(data.delays, (delay) => delay),
    reader: new ResponseReader(data),
  };
}

export function isDefaultFault(id: string, fault: Fault): boolean {
  return fault.default ?? id === "rate-limit";
}

function compileFault(id: string, data: Fault): CompiledFault {
  const answer = compileAnswer(data);
  const variant = compileChoice(data.variants ?? [], (override) => {
    const hasBody = [override.body, override.text, override.base64, override.events].some(
      (part) => part !== undefined,
    );
    const base = hasBody ? { headers: data.headers } : data;
    return compileAnswer({ ...base, ...override, status: override.status ?? data.status });
  });
  return {
    id,
    data,
    applies: compileRequestMatch(data.when),
    answerFor: (request, options) => variant(request, options) ?? answer,
  };
}

function compileChoice<Entry extends { when?: RequestMatch }, Value>(
  entries: Entry[],
  compile: (entry: Entry) => Value,
): Choice<Value> {
  const choices = entries.map((entry) => ({
    applies: compileRequestMatch(entry.when),
    value: compile(entry),
  }));
  return (request, options) => choices.find(({ applies }) => applies(request, options))?.value;
}
