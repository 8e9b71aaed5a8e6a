import { createHash, randomBytes, type Hash } from "node:crypto";
import type { SaltedHash } from "../../core/session/secrets";

export interface StreamingHash extends SaltedHash {
  begin(): Hash;
}

export const finishHash = (hash: Hash): string => hash.digest("hex").slice(0, 20);

/** The salt lives only in memory, so a stored hash cannot be tested against a guess. */
export function saltedHash(): StreamingHash {
  const salt = randomBytes(16);
  const begin = (): Hash => createHash("sha256").update(salt);
  return Object.assign((data: string | Uint8Array) => finishHash(begin().update(data)), { begin });
}
