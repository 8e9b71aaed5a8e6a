import { expect, test } from "vitest";
import { RecentExchanges } from "../../../electron/engine/sessions/recent-exchanges";

const exchangeOf = (id) => ({
  url: `https://api.test/é/${id}`,
  secrets: ["key"],
  requestHeaders: ["x-id", `${id}`],
  responseHeaders: [],
  requestSize: id,
  responseSize: 0,
  requestBody: Buffer.alloc((id * 7919) % 250_000, id),
  responseBody: Buffer.from(`answer ${id}`),
});
const readable = ({ requestBody, responseBody, ...facts }) => ({
  ...facts,
  bodies: requestBody.toString("latin1") + responseBody.toString(),
});

test("the latest exchanges come back whole, older ones are gone, and an unfinished one stays", () => {
  const recent = new RecentExchanges();
  recent.begin(0, exchangeOf(0));
  for (let id = 1; id <= 700; id++) recent.finish(id, exchangeOf(id));
  const kept = Array.from({ length: 701 }, (_, id) => id).filter((id) => recent.get(id));
  for (const id of kept) expect(readable(recent.get(id))).toEqual(readable(exchangeOf(id)));
  expect(kept).toEqual([0, ...Array.from({ length: 701 - kept[1] }, (_, i) => kept[1] + i)]);
  expect(kept.length).toBeGreaterThan(240);
  expect(kept.length).toBeLessThan(300);
});
