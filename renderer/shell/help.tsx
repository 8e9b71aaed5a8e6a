import type { ReactNode } from "react";
import { MENU_ACTIONS, type MenuAction } from "../../electron/core/menu-actions";
import { STATE_NAMES } from "../traffic/filter";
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

const FILTER_TERMS = [
  ["chat", "Text in the URL, a method or a status"],
  ["status:4xx,503", "Also 429 or >=500; a comma means “or”"],
  ["host: path: method:", "Text in that part; also preset: fault: rule:"],
  ["is:violation", `One of ${STATE_NAMES.join(", ")}`],
  ["-path:models", "A minus leaves out what matches"],
];

export function Help(): ReactNode {
  const commands = (Object.keys(MENU_ACTIONS) as MenuAction[]).map((action) => [
    MENU_ACTIONS[action].label,
    shortcutOf(action),
  ]);
  return (
    <>
      <h3 className="eyebrow">Keys</h3>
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
      <h3 className="eyebrow">Filter</h3>
      <dl className="filter-help">
        {FILTER_TERMS.map(([term, meaning]) => (
          <div key={term}>
            <dt>
              <code>{term}</code>
            </dt>
            <dd className="muted">{meaning}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
