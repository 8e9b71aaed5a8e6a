import type { ReactNode } from "react";
import { MENU_ACTIONS, type MenuAction } from "../../electron/core/menu-actions";
import { IS_MAC, shortcutOf } from "./actions";

const IN_LISTS = [
  ["Move in a list", "↑ ↓ j k"],
  ["Move further", "Home End PgUp PgDn"],
  ["Zoom to the call, or back", "Enter"],
  ["Zoom the timeline or range", "+ − 0"],
  ["Zoom with the wheel", IS_MAC ? "⌘ wheel" : "Ctrl wheel"],
  ["Pan, or size a column", "← →"],
  ["Close the details", "Esc"],
];

export function Shortcuts(): ReactNode {
  const commands = (Object.keys(MENU_ACTIONS) as MenuAction[]).map((action) => [
    MENU_ACTIONS[action].label,
    shortcutOf(action),
  ]);
  return (
    <dl className="shortcuts">
      {[...commands, ...IN_LISTS].map(([label, keys]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            <kbd>{keys}</kbd>
          </dd>
        </div>
      ))}
    </dl>
  );
}
