export const MIB = 1024 * 1024;
const BLOCK = Buffer.alloc(MIB / 16, "x");

export function* megabytes(count) {
  for (let sent = 0; sent < count * MIB; sent += BLOCK.length) yield BLOCK;
}

export function chatRequest(bytes) {
  const message = { role: "user", content: "Tell me more. ".repeat(69) };
  const messages = Array.from({ length: Math.round(bytes / 1000) }, () => message);
  return Buffer.from(JSON.stringify({ model: "gpt-4o-mini", max_tokens: 16, messages }));
}
