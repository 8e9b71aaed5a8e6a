import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import type { Settings } from "../core/settings";
import { UserError } from "../core/user-error";
import { formatOfFile, reportChunks } from "../engine/reports/write";
import type { Session } from "../engine/sessions/session";
import { readJson, type Routes } from "./server";

/** What the documented control API drives: a capture, or an inspector's current one. */
export interface Controlled {
  readonly settingsInEffect: Settings;
  readonly session: Session;
  update(patch: unknown): Promise<unknown>;
  throttleNext(count: number): unknown;
  resetLimits(): unknown;
}

const MEDIA_TYPES: Record<string, string> = {
  json: "application/json",
  har: "application/json",
  html: "text/html",
  md: "text/markdown",
  xml: "application/xml",
};

const throttleInput = z.strictObject({ count: z.int().nonnegative().default(1) });

export async function sendFile(
  response: ServerResponse,
  name: string,
  chunks: AsyncIterable<string>,
): Promise<void> {
  response.setHeader(
    "content-type",
    `${MEDIA_TYPES[name.split(".").at(-1)!] ?? "text/plain"}; charset=utf-8`,
  );
  response.setHeader("content-disposition", `attachment; filename="${name.replace(/[^\w.-]/g, "_")}"`);
  await pipeline(chunks, response);
}

export function controlRoutes(controlled: Controlled): Routes {
  return {
    "GET /api/settings": () => controlled.settingsInEffect,
    "PATCH /api/settings": async ({ request }) => {
      await controlled.update(await readJson(request));
      return controlled.settingsInEffect;
    },
    "POST /api/throttle": async ({ request }) => {
      const { data } = throttleInput.safeParse((await readJson(request)) ?? {});
      if (!data) throw new UserError('Expected {"count": N}, with N a whole number.');
      await controlled.throttleNext(data.count);
      return data;
    },
    "POST /api/limits/reset": async () => {
      await controlled.resetLimits();
      return {};
    },
    "GET /api/summary": () => controlled.session.state.summary(),
    "GET /api/report": ({ url, response }) => {
      const name = `report.${url.searchParams.get("format") ?? "json"}`;
      const { session } = controlled;
      const includeBodies = session.state.settings.storeBodies;
      return sendFile(response, name, reportChunks(session, formatOfFile(name), { includeBodies }));
    },
  };
}
