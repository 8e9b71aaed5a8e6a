import type { Reply } from "../../electron/core/contract";
import { measured } from "../traffic/frame";

export function readReply<Result>(text: string): Result {
  const reply = measured("decode", () => JSON.parse(text) as Reply);
  if ("error" in reply) throw new Error(reply.error);
  return reply.result as Result;
}
