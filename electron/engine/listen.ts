import { once } from "node:events";
import type { Server } from "node:net";
import { UserError } from "../core/user-error";

/** A burst of clients must wait in the kernel's queue, not be dropped from it. */
const BACKLOG = 4096;

export async function listenOnLoopback(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen({ port, host: "127.0.0.1", backlog: BACKLOG }), "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "EADDRINUSE" && code !== "EACCES") throw error;
    const problem = code === "EACCES" ? "needs admin rights" : "is already in use";
    throw new UserError(`Port ${port} ${problem}. Choose another, or 0 for any free port.`, { cause: error });
  }
}
