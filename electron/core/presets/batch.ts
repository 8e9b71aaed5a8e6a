import { z } from "zod";
import { SeenResponse, type Message } from "./message";

const itemId = z.union([z.string(), z.number()]).transform(String);

const requests = z.array(
  z.object({
    id: itemId,
    method: z.string(),
    url: z.string(),
    body: z.unknown().optional(),
    dependsOn: z.array(itemId).default([]),
  }),
);

const responses = z.array(
  z.object({
    id: itemId,
    status: z.int(),
    headers: z.record(z.string(), z.coerce.string()).nullish(),
    body: z.unknown().optional(),
  }),
);

export interface BatchItem {
  id: string;
  method: string;
  /** Absolute, so that an item sent again by itself is the same request. */
  url: string;
  body: string;
  dependsOn: string[];
}

/** A malformed batch has no items: the API is left to refuse it. */
export function readBatchItems(batch: Message & { url: string }): BatchItem[] {
  const base = batch.url.split("?", 1)[0]!.replace(/[^/]*$/, "");
  return (requests.safeParse(batch.field(["requests"])).data ?? []).map((item) => ({
    id: item.id,
    method: item.method.toUpperCase(),
    url: base + item.url.replace(/^\//, ""),
    body: item.body === undefined ? "" : JSON.stringify(item.body),
    dependsOn: item.dependsOn,
  }));
}

export function readBatchResponses(batch: Message): Map<string, SeenResponse> {
  const items = responses.safeParse(batch.field(["responses"])).data ?? [];
  return new Map(
    items.map(({ id, status, headers, body }) => [
      id,
      new SeenResponse(status, Object.entries(headers ?? {}).flat(), () => JSON.stringify(body ?? null)),
    ]),
  );
}
