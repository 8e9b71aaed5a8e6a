import { compileGlob } from "./glob";
import type { Message, SeenResponse } from "./message";
import type { RequestMatch, ResponseMatch } from "./schema";
import type { SeenRequest } from "./seen-request";
import { UrlPatterns } from "./url-patterns";

/** `options` are the preset options that are on. */
export type RequestTest = (request: SeenRequest, options?: readonly string[]) => boolean;
export type ResponseTest = (response: SeenResponse) => boolean;

/** Cheap tests come first, so a body is read only when all else matches. */
export function compileRequestMatch(match: RequestMatch = {}): RequestTest {
  const { urls, within, methods, headers, bodyContains, bodyFields, anonymous, option } = match;
  const tests: RequestTest[] = [];
  if (option !== undefined) tests.push((_, options) => options?.includes(option) === true);
  if (anonymous !== undefined) tests.push((request) => (request.credential === undefined) === anonymous);
  if (methods) {
    const names = methods.map((method) => method.toUpperCase());
    tests.push((request) => names.includes(request.method));
  }
  for (const globs of [urls, within]) {
    if (!globs) continue;
    const patterns = new UrlPatterns(globs);
    tests.push((request) => patterns.matches(request.url));
  }
  tests.push(...headerTests(headers));
  if (bodyContains !== undefined) tests.push((request) => request.contains(bodyContains.toLowerCase()));
  for (const [field, value] of Object.entries(bodyFields ?? {})) {
    const path = field.split(".");
    const expected = JSON.stringify(value);
    tests.push((request) => JSON.stringify(request.field(path)) === expected);
  }
  return (request, options) => tests.every((test) => test(request, options));
}

export function compileResponseMatch({ status, headers, bodyContains }: ResponseMatch = {}): ResponseTest {
  const tests: ResponseTest[] = [];
  if (status) tests.push((response) => status.includes(response.status));
  tests.push(...headerTests(headers));
  if (bodyContains) {
    const texts = bodyContains.map((text) => text.toLowerCase());
    tests.push((response) => texts.some((text) => response.contains(text)));
  }
  return (response) => tests.every((test) => test(response));
}

function headerTests(headers: Record<string, string> = {}): ((message: Message) => boolean)[] {
  return Object.entries(headers).map(([typedName, glob]) => {
    const name = typedName.toLowerCase();
    const matches = compileGlob(glob);
    return (message) => {
      const value = message.header(name);
      return value !== undefined && matches(value.toLowerCase());
    };
  });
}
