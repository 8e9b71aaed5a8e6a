import type { CSSProperties, ReactNode } from "react";

const MARKS = {
  violation: "violation",
  warning: "warning",
  throttle: "throttled",
  wait: "asked to wait",
  deadline: "deadline",
  exchange: "answered",
};

export function Legend(): ReactNode {
  return (
    <div className="legend" aria-hidden>
      {Object.entries(MARKS).map(([mark, label]) => (
        <span key={mark} data-mark={mark} style={{ "--mark": `var(--${mark})` } as CSSProperties}>
          {label}
        </span>
      ))}
    </div>
  );
}
