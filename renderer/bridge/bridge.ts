import type { Bridge, WindowPort } from "../../electron/core/contract";
import { browserBridge } from "./browser-bridge";
import { readReply } from "./reply";

declare global {
  interface Window {
    retryscope?: WindowPort;
  }
}

function windowBridge(port: WindowPort): Bridge {
  return {
    call: async (name, ...[input]) => readReply(await port.call(name, input)),
    save: async (download) => readReply(await port.save(download)),
    open: async (file) => readReply(await port.open(file)),
    chooseFolder: async () => readReply(await port.chooseFolder()),
    subscribe: (listener) => port.subscribe(listener),
    onMenu: (listener) => port.onMenu(listener),
  };
}

export const bridge: Bridge = window.retryscope ? windowBridge(window.retryscope) : browserBridge();
