const HEAD_END = "\r\n\r\n";
const LAST_CHUNK = "0\r\n\r\n";

/**
 * Gives a `data` listener that calls back with the head of each complete HTTP/1.1 message. Node's own client and
 * server cost as much as the proxies under test, and would take CPU from them. This is enough for the benchmark's
 * traffic: one message at a time, and no body that holds the end of a chunked one.
 */
export function frameMessages(onMessage) {
  let text = "";
  let head;
  let remaining;
  return (bytes) => {
    if (head === undefined) {
      text += bytes.toString("latin1");
      const end = text.indexOf(HEAD_END);
      if (end < 0) return;
      head = text.slice(0, end);
      text = text.slice(end + HEAD_END.length);
      const length = /\ncontent-length: *(\d+)/i.exec(head)?.[1];
      remaining =
        !length && /\ntransfer-encoding:/i.test(head) ? undefined : Number(length ?? 0) - text.length;
    } else if (remaining === undefined) {
      text = text.slice(-LAST_CHUNK.length) + bytes.toString("latin1");
    } else {
      remaining -= bytes.length;
    }
    if (remaining === undefined ? !text.endsWith(LAST_CHUNK) : remaining > 0) return;
    const complete = head;
    [head, text] = [undefined, ""];
    onMessage(complete);
  };
}
