import { contextBridge, ipcRenderer, webUtils } from "electron";
import type { AppEvent, WindowPort } from "../core/contract";
import type { MenuAction } from "../core/menu-actions";
import { CHANNELS } from "../main/channels";

const port: WindowPort = {
  call: (name, input) => ipcRenderer.invoke(CHANNELS.call, name, input),
  save: (download) => ipcRenderer.invoke(CHANNELS.save, download),
  open: (file) => ipcRenderer.invoke(CHANNELS.open, webUtils.getPathForFile(file)),
  chooseFolder: () => ipcRenderer.invoke(CHANNELS.chooseFolder),
  subscribe(listener) {
    ipcRenderer.on(CHANNELS.event, (_event, event: AppEvent) => listener(event));
    void ipcRenderer.invoke(CHANNELS.subscribe);
  },
  onMenu(listener) {
    ipcRenderer.on(CHANNELS.menu, (_event, action: MenuAction) => listener(action));
  },
};

contextBridge.exposeInMainWorld("retryscope", port);
