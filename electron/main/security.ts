import path from "node:path";
import { pathToFileURL } from "node:url";
import { app, net, protocol, session } from "electron";
import { CONTENT_SECURITY_POLICY } from "../core/content-security-policy";

const SCHEME = "retryscope";
const RENDERER_FOLDER = path.join(import.meta.dirname, "../renderer");
const developmentUrl = app.isPackaged ? undefined : process.env["ELECTRON_RENDERER_URL"];

/** The only page that the window ever shows, and the only one that may use IPC. */
export const PAGE_URL = developmentUrl ? new URL(developmentUrl).href : `${SCHEME}://app/index.html`;

/** Must run before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

async function serveRenderer(request: Request): Promise<Response> {
  // URL parsing has already resolved every `..`, and the path is never decoded.
  const file = path.join(RENDERER_FOLDER, new URL(request.url).pathname);
  const response = await net.fetch(pathToFileURL(file).href).catch(() => undefined);
  if (!response) return new Response(null, { status: 404 });
  const headers = new Headers(response.headers);
  headers.set("content-security-policy", CONTENT_SECURITY_POLICY);
  return new Response(response.body, { headers });
}

export function lockDown(): void {
  protocol.handle(SCHEME, serveRenderer);
  // Even with spell checking off, Chromium would download a dictionary from Google at each start.
  session.defaultSession.setSpellCheckerLanguages([]);
  const allowed = (permission: string): boolean => permission === "clipboard-sanitized-write";
  session.defaultSession.setPermissionCheckHandler((_contents, permission) => allowed(permission));
  session.defaultSession.setPermissionRequestHandler((_contents, permission, answer) =>
    answer(allowed(permission)),
  );
  app.on("web-contents-created", (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: "deny" }));
    contents.on("will-attach-webview", (event) => event.preventDefault());
    contents.on("will-frame-navigate", (event) => {
      if (event.url !== PAGE_URL) event.preventDefault();
    });
  });
}
