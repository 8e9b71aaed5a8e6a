import type { RawHeaders } from "../session/events";
import { splitUrl, type UrlParts } from "../url";
import { readBatchItems, type BatchItem } from "./batch";
import type { CompiledPreset } from "./compile";
import { Message } from "./message";

export interface RequestParts {
  method: string;
  url: string;
  headers: RawHeaders;
  body?: () => string;
  inBatch?: boolean;
}

/** A watched request, unmasked, with the preset that answers for it. It lives only as long as its exchange. */
export class SeenRequest extends Message {
  readonly preset: CompiledPreset;
  readonly method: string;
  readonly url: string;
  readonly inBatch: boolean;
  /** The recorder fills these in. */
  credential: string | undefined;
  secrets: readonly string[] = [];
  bodyHash: string | undefined;
  bodySize = 0;
  #parts: UrlParts | undefined;
  #items: SeenItem[] | undefined;

  constructor(preset: CompiledPreset, { method, url, headers, body, inBatch = false }: RequestParts) {
    super(headers, body);
    this.preset = preset;
    this.method = method;
    this.url = url;
    this.inBatch = inBatch;
  }

  get parts(): UrlParts {
    return (this.#parts ??= splitUrl(this.url));
  }

  /** The requests inside, if this is a batch. */
  get items(): SeenItem[] | undefined {
    if (this.method !== "POST" || !this.preset.batchUrls?.matches(this.url)) return undefined;
    this.#items ??= readBatchItems(this).map((item) => ({
      ...item,
      request: new SeenRequest(this.preset, {
        ...item,
        headers: this.headers,
        body: () => item.body,
        inBatch: true,
      }),
    }));
    return this.#items.length > 0 ? this.#items : undefined;
  }
}

export interface SeenItem extends BatchItem {
  request: SeenRequest;
}
