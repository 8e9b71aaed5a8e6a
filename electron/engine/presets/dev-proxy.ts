import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import path from "node:path";
import { convertDevProxy } from "../../core/presets/dev-proxy/convert";
import type { ConfigFiles } from "../../core/presets/dev-proxy/draft";
import type { ConfigFile } from "../../core/presets/config-file";
import { idFromName } from "../../core/presets/parse";
import type { Preset, PresetInput } from "../../core/presets/schema";
import { UrlPatterns } from "../../core/presets/url-patterns";
import { splitUrl } from "../../core/url";
import { builtInPresets } from "./built-in";
import { MEGABYTE, readConfigFile, readSmallFile } from "./read-file";
import { stemOf } from "./user-folder";

const MAX_BODY_MEGABYTES = 32;
const CONFIG_FOLDERS = [".", ".devproxy"];
const CONFIG_EXTENSIONS = ["jsonc", "json", "yaml", "yml"];

export interface ImportedPreset {
  input: PresetInput;
  /** The configuration and every file that it names. */
  files: string[];
  warnings: string[];
}

/** For a project's folder, the configuration that Dev Proxy would find there. Any other path stays as it is. */
export function configAt(place: string): string {
  const candidates = CONFIG_FOLDERS.flatMap((folder) =>
    CONFIG_EXTENSIONS.map((extension) => path.join(place, folder, `devproxyrc.${extension}`)),
  );
  return candidates.find((file) => existsSync(file)) ?? place;
}

export async function importDevProxy(config: ConfigFile): Promise<ImportedPreset> {
  const folder = path.dirname(config.name);
  const files = new Set([config.name]);
  let bodyBytes = 0;

  const reader: ConfigFiles = {
    async json(reference) {
      const file = locate(reference, folder);
      files.add(file);
      return existsSync(file) ? readConfigFile(file) : undefined;
    },
    async body(reference, namedIn) {
      const file = locate(reference, path.dirname(namedIn.name));
      // A downloaded sample must not be able to serve ~/.ssh, by its path or through a link.
      const exists = existsSync(file);
      if (!isInside(folder, file) || (exists && !isInside(await realpath(folder), await realpath(file))))
        throw new Error(`expected a file inside ${folder}`);
      files.add(file);
      if (!exists) return undefined;
      const bytes = await readSmallFile(file);
      bodyBytes += bytes.length;
      if (bodyBytes > MAX_BODY_MEGABYTES * MEGABYTE)
        throw new Error(`the bodies add up to more than ${MAX_BODY_MEGABYTES} MB`);
      return bytes.toString("base64");
    },
  };
  const { fields, warnings } = await convertDevProxy(config, reader);
  const name = nameOf(config.name);
  const offline = [...knownAnswers(fields.urls), ...(fields.offline ?? [])];
  return {
    input: { id: idFromName(name), name, ...fields, ...(offline.length > 0 && { offline }) },
    files: [...files],
    warnings,
  };
}

/** Dev Proxy has no offline answers. An API that has a built-in preset gets that one's, which its SDK can parse. */
function knownAnswers(urls: string[]): Preset["offline"] {
  const watched = new UrlPatterns(urls);
  return builtInPresets()
    .filter(
      ({ example, urls: own }) =>
        own.length > 0 && example && watched.matchesHost("https", splitUrl(example.url).host, 443),
    )
    .flatMap((preset) =>
      preset.offline.map((answer) => ({ ...answer, when: { ...answer.when, within: preset.urls } })),
    );
}

/** `~appFolder` and `~dataFolder` are Dev Proxy's own; a sample that was copied out of them has its files beside it. */
function locate(reference: string, folder: string): string {
  const portable = reference.replaceAll("\\", "/");
  return path.resolve(folder, /^~(?:app|data)Folder/i.test(portable) ? path.basename(portable) : portable);
}

function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

/** Most are called devproxyrc.json, so their project's folder names them. */
function nameOf(file: string): string {
  const names = [stemOf(file), ...path.dirname(file).split(path.sep).reverse()];
  return names.map((name) => name.replace(/\.?devproxy(?:rc)?$/i, "")).find(Boolean) ?? "Dev Proxy";
}
