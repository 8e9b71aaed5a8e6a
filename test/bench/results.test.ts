import { expect, test } from "vitest";
import { Results } from "./results.js";
import { frameMessages } from "./rig/framing.js";

test.each([
  ["forward-cpu", 4.1, 5, "goal met"],
  ["forward-cpu", 5, 3.5, "floor met, goal missed"],
  ["forward-cpu", 2.9, 5, "**missed**"],
  ["memory", 290, 501, "**missed**"],
  ["memory", 290, 300, "goal met"],
])("%s of %d and %d: the worse runtime gives %s", (id, node, electron, verdict) => {
  const results = new Results({ quick: false });
  results.target(id, "Node", node);
  results.target(id, "Electron", electron);
  expect(results.toMarkdown({ everyTarget: false })).toContain(`| ${verdict} |`);
});

test("the load generator finds the same messages wherever the bytes are split", () => {
  const heads = [
    "HTTP/1.1 200 OK\r\nContent-Length: 5",
    "HTTP/1.1 429 No\r\nTransfer-Encoding: chunked",
    "GET / HTTP/1.1",
  ];
  const bodies = ["hello", "5\r\nhello\r\n0\r\n\r\n", ""];
  for (let size = 1; size < 80; size++) {
    const seen: string[] = [];
    const feed = frameMessages((head) => seen.push(head));
    heads.forEach((head, index) => {
      const message = Buffer.from(`${head}\r\n\r\n${bodies[index]}`);
      for (let at = 0; at < message.length; at += size) {
        expect(seen).toHaveLength(index);
        feed(message.subarray(at, at + size));
      }
    });
    expect(seen).toEqual(heads);
  }
});
