import { flushSync } from "react-dom";
import { MENU_ACTIONS, type MenuAction } from "../../electron/core/menu-actions";
import { bridge } from "../bridge/bridge";
import { jumpToViolation } from "../findings/jump";
import { run, useApp } from "../state/app-store";
import { showTraffic, useLayout, type Tab } from "../state/layout-store";
import { clearFilters, select, showDialog, useView } from "../state/view-store";
import { chooseFile, exportReport } from "./files";

export const IS_MAC = navigator.platform.startsWith("Mac");

const show = (tab: Tab) => (): void => void useLayout.setState({ tab });

/** What buttons, keys and the native menus do. */
export const ACTIONS: Record<MenuAction, () => void> = {
  open: chooseFile,
  export: () => exportReport("html"),
  settings: () => showDialog("settings"),
  shortcuts: () => showDialog("shortcuts"),
  find() {
    flushSync(showTraffic);
    document.querySelector<HTMLInputElement>("#filter")?.select();
  },
  "toggle-capture"() {
    if (useApp.getState().capture) return run("stopCapture");
    showTraffic();
    run("startCapture");
  },
  "toggle-pause": () =>
    useView.setState(({ paused }) => ({ paused: !paused && useApp.getState().shown?.live === true })),
  clear: () => run("clear"),
  "run-demo"() {
    clearFilters();
    show("timeline")();
    run("runDemo");
  },
  "next-violation": () => jumpToViolation(1),
  "previous-violation": () => jumpToViolation(-1),
  "show-timeline": show("timeline"),
  "show-requests": show("requests"),
  "show-findings": show("findings"),
  "show-audit": show("audit"),
  "show-sessions": show("sessions"),
};

export function shortcutOf(action: MenuAction): string {
  return `${IS_MAC ? "⌘" : "Ctrl+"}${MENU_ACTIONS[action].key}`;
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") return select(null);
  if (!(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey) return;
  const isLetter = /^[a-z]$/i.test(event.key);
  const key = (event.shiftKey && isLetter ? "Shift+" : "") + event.key.toUpperCase();
  const action = (Object.keys(MENU_ACTIONS) as MenuAction[]).find((name) => MENU_ACTIONS[name].key === key);
  if (!action) return;
  event.preventDefault();
  ACTIONS[action]();
}

export function listenForActions(): void {
  addEventListener("keydown", onKeyDown);
  bridge.onMenu?.((action) => ACTIONS[action]());
}
