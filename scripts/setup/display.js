import { runsQuietly } from "./project.js";

export function hasDisplay() {
  return process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** The command as it must be run to open windows, or `undefined` if it cannot open any. */
export function withDisplay(command) {
  if (hasDisplay()) return command;
  if (!runsQuietly(["xvfb-run", "--help"])) return undefined;
  return ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24", ...command];
}
