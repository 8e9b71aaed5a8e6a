import { isNode, parseDocument } from "yaml";
import { messageOf, UserError } from "../user-error";
import { ConfigFile } from "./config-file";
import { lineAt, parseJsonc } from "./jsonc";

export function parseYaml(name: string, text: string): ConfigFile {
  const document = parseDocument(text, { prettyErrors: false, merge: true, uniqueKeys: false });
  const [first] = document.errors;
  if (first?.code === "RESOURCE_EXHAUSTION") throw new UserError(`${name}: nested too deep`);
  if (first) throw new UserError(`${name}:${lineAt(text, first.pos[0])}: not valid YAML: ${first.message}`);
  let json: string;
  try {
    json = JSON.stringify(document);
  } catch (error) {
    throw new UserError(`${name}: not valid YAML: ${messageOf(error).split("\n")[0]}`);
  }
  // As JSON it has no cycles, and gets the same limits.
  return new ConfigFile(name, parseJsonc(name, json).value, (path) => {
    const node = document.getIn(path, true);
    return isNode(node) && node.range ? lineAt(text, node.range[0]) : undefined;
  });
}
