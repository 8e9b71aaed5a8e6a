import { messageOf, UserError } from "../../user-error";
import type { ConfigFile } from "../config-file";
import { validate } from "../parse";
import type { Draft, FaultInput, Plugin } from "./draft";
import { type DevProxyResponse, errorsFile, genericErrorOptions, graphErrorOptions } from "./format";
import { faultOf, GRAPH_HOSTS, graphError } from "./response";

export async function genericRandomError(plugin: Plugin, draft: Draft): Promise<void> {
  const options = plugin.options(genericErrorOptions);
  const file = await plugin.files.json(options.errorsFile);
  if (!file) throw new UserError(plugin.describe(["errorsFile"], `no such file: ${options.errorsFile}`));
  const { errors, responses: forAnyUrl } = validate(errorsFile, file.value, file);
  const defaults = { status: 400, waitHeader: "Retry-After", seconds: options.retryAfterInSeconds };

  const withBodyFile = async ({ body }: DevProxyResponse, fault: FaultInput): Promise<FaultInput> => {
    if (typeof body !== "string" || !body.startsWith("@")) return fault;
    const base64 = await readBody(body.slice(1), file, plugin);
    if (base64 !== undefined) return { ...fault, body: undefined, base64 };
    draft.warnings.push(`${body} names no file, so that text itself is the body`);
    return fault;
  };

  for (const { request, responses } of [...errors, { request: undefined, responses: forAnyUrl }]) {
    const { url, method, bodyFragment } = request ?? {};
    const when = plugin.when({
      ...(url && { urls: [url] }),
      ...(method && { methods: [method.toUpperCase()] }),
      ...(bodyFragment && method?.toUpperCase() !== "GET" && { bodyContains: bodyFragment }),
    });
    const group = draft.uniqueId("errors");
    for (const response of responses) {
      const fault = await withBodyFile(response, faultOf(response, defaults));
      if (Number(fault.status) < 200 || Number(fault.status) > 599)
        draft.warnings.push(`the response with status ${fault.status} is skipped: expected 200 to 599`);
      else
        draft.addFault(`error-${fault.status}`, {
          ...fault,
          ...when,
          group,
          rate: options.rate ?? plugin.rate,
        });
    }
  }
}

async function readBody(reference: string, file: ConfigFile, { files }: Plugin): Promise<string | undefined> {
  try {
    return await files.body(reference, file);
  } catch (error) {
    throw new UserError(`${file.name}: body "@${reference}": ${messageOf(error)}`);
  }
}

const GRAPH_ERRORS = [
  [429, "Too Many Requests"],
  [500, "Internal Server Error"],
  [502, "Bad Gateway"],
  [503, "Service Unavailable"],
  [504, "Gateway Timeout"],
  [507, "Insufficient Storage"],
] as const;

export function graphRandomError(plugin: Plugin, draft: Draft): void {
  const { rate = plugin.rate, retryAfterInSeconds, allowedErrors } = plugin.options(graphErrorOptions);
  const group = draft.uniqueId("errors");
  for (const [status, code] of GRAPH_ERRORS) {
    if (allowedErrors.length > 0 && !allowedErrors.includes(status)) continue;
    draft.addFault(`error-${status}`, {
      status,
      ...(status === 429 && {
        headers: { "Retry-After": "{{retryAfter}}" },
        retryAfter: retryAfterInSeconds,
        blocksScope: true,
      }),
      body: graphError(code, "Retryscope injected this error."),
      ...plugin.when(status === 507 ? { methods: ["POST", "PUT", "DELETE"] } : {}),
      perItem: true,
      group,
      rate,
    });
  }
  draft.scopes.push({ when: { urls: GRAPH_HOSTS }, scope: "{{host}} {{path.2}}" });
  draft.batch = {
    urls: ["*/$batch"],
    failedDependency: graphError("Failed Dependency", "A request that this one depends on failed."),
  };
}
