/** What the native menus offer. `key` is pressed with Ctrl, or Cmd on macOS, in the window and the browser alike. */
export const MENU_ACTIONS = {
  open: { label: "Open…", key: "O" },
  export: { label: "Export Report…", key: "S" },
  settings: { label: "Settings…", key: "," },
  find: { label: "Filter", key: "F" },
  "toggle-capture": { label: "Start or Stop Capture", key: "E" },
  "toggle-pause": { label: "Pause or Resume the View", key: "." },
  clear: { label: "Clear", key: "K" },
  "run-demo": { label: "Run Demo", key: "D" },
  "next-violation": { label: "Next Violation", key: "G" },
  "previous-violation": { label: "Previous Violation", key: "Shift+G" },
  "show-timeline": { label: "Timeline", key: "1" },
  "show-requests": { label: "Requests", key: "2" },
  "show-findings": { label: "Findings", key: "3" },
  "show-audit": { label: "Audit", key: "4" },
  "show-sessions": { label: "Sessions", key: "5" },
  shortcuts: { label: "Keyboard Shortcuts", key: "/" },
} as const;

export type MenuAction = keyof typeof MENU_ACTIONS;
