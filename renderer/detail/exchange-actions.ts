import { call } from "../state/app-store";
import { tryAction, copyText, showToast } from "../state/toasts";
import { curlCommand } from "./curl";

export function copyAsCurl(id: number, reveal: boolean): void {
  const confirmation = reveal ? "Copied, with its secrets" : "Copied, with secrets masked";
  copyText(call("getExchange", { id, reveal }).then(curlCommand), confirmation);
}

export function makePreset(id: number): void {
  void tryAction(async () => {
    const { name, reference } = await call("createPresetFromExchange", { id });
    showToast("done", `Now using “${name}”, saved as ${reference}`);
  });
}
