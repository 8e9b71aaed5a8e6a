/** A problem that the user can fix. Shells show its message as it is, without a stack; the CLI exits with 2. */
export class UserError extends Error {
  override name = "UserError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
