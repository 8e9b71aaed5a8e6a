import type { AppEvent, Bridge } from "../../electron/core/contract";
import { messageOf } from "../../electron/core/user-error";
import { readReply } from "./reply";

const RECONNECT_MS = 1000;
const UNREACHABLE = "Retryscope is not answering. Is “retryscope web” still running?";
const REFUSED = "This page needs its token. Open the whole link that “retryscope web” printed.";

/** Moves the token out of the address bar and history, to where a reload of this tab still finds it. */
function takeToken(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  sessionStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname);
}

async function request(path: string, init?: RequestInit): Promise<Response> {
  takeToken();
  const authorization = `Bearer ${sessionStorage.getItem("token") ?? ""}`;
  const type = init?.body instanceof File ? "application/octet-stream" : "application/json";
  const headers = { authorization, "content-type": type };
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.status === 401) throw new Error(REFUSED);
  return response.ok ? response : readReply<never>(await response.text());
}

function post(path: string, body: string | File): Promise<Response> {
  return request(path, { method: "POST", body });
}

async function readEvents(listener: (event: AppEvent) => void, onOpen: () => void): Promise<void> {
  const { body } = await request("events");
  if (!body) return;
  onOpen();
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (line) listener(JSON.parse(line) as AppEvent);
  }
}

export function browserBridge(): Bridge {
  return {
    call: async (name, ...[input]) =>
      readReply(await (await post(`call/${name}`, JSON.stringify(input ?? {}))).text()),

    async open(file) {
      await post(`open?name=${encodeURIComponent(file.name)}`, file);
    },

    async save(download) {
      const response = await post("download", JSON.stringify(download));
      const link = document.createElement("a");
      link.download =
        /filename="?([^";]+)/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? "";
      link.href = URL.createObjectURL(await response.blob());
      link.click();
      URL.revokeObjectURL(link.href);
      return link.download;
    },

    subscribe(listener, onLost) {
      const connect = async (): Promise<void> => {
        onLost(await readEvents(listener, () => onLost(null)).then(() => UNREACHABLE, messageOf));
        setTimeout(connect, RECONNECT_MS);
      };
      void connect();
    },
  };
}
