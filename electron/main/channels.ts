/** The IPC channels between the main process and the preload script. */
export const CHANNELS = {
  call: "retryscope:call",
  subscribe: "retryscope:subscribe",
  event: "retryscope:event",
  menu: "retryscope:menu",
  save: "retryscope:save",
  open: "retryscope:open",
  chooseFolder: "retryscope:choose-folder",
} as const;
