import { Copy } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import type { Body as BodyData } from "../../electron/core/session/events";
import { Checkbox } from "../controls/fields";
import { IconButton } from "../controls/icon-button";
import { formatBytes } from "../controls/labels";
import { useApp } from "../state/app-store";
import { useLayout } from "../state/layout-store";
import { copyText } from "../state/toasts";
import { indentJson } from "./indent-json";

const NOT_KEPT =
  "Not kept. A capture holds recent bodies in memory, and stores them only under “Store bodies” in Settings.";
const NOT_IMPORTED = "Not imported. Only the bodies of throttles are read from a HAR file.";

/** Laying out more text than this takes long enough to feel. */
const SHOWN_AT_FIRST = 30_000;
const TOKEN = /("(?:[^"\\\n]|\\.)*"(?::(?= ))?)/;

function coloured(json: string): ReactNode {
  return json.split(TOKEN).map((part, index) =>
    index % 2 ? (
      <span key={index} className={part.endsWith(":") ? "json-key" : "json-string"}>
        {part}
      </span>
    ) : (
      part
    ),
  );
}

export function Body({ body, size }: { body?: BodyData; size?: number }): ReactNode {
  const pretty = useLayout((layout) => layout.prettyBodies);
  const imported = useApp((app) => app.shown?.header.origin === "har");
  const text = body?.text ?? "";
  const isJson = !body?.binary && /^\s*[{[]/.test(text);
  const indented = pretty && isJson;
  const whole = useMemo(() => (indented ? indentJson(text) : text), [indented, text]);
  const [expanded, setExpanded] = useState<string>();
  const start = whole.slice(0, SHOWN_AT_FIRST);
  const rest = whole.slice(SHOWN_AT_FIRST);
  return (
    <section>
      <div className="row">
        <h3 className="eyebrow grow">
          Body {size ? <span className="as-written">· {formatBytes(size)}</span> : null}
        </h3>
        {isJson && (
          <Checkbox checked={pretty} onChange={(prettyBodies) => useLayout.setState({ prettyBodies })}>
            Pretty
          </Checkbox>
        )}
        {text && <IconButton icon={Copy} label="Copy body" onClick={() => copyText(text)} />}
      </div>
      {body?.binary && <p className="muted">Binary, or too large to decompress; shown as Base64.</p>}
      {text && (
        <pre className="code-block">
          {indented ? coloured(start) : start}
          {expanded === text && rest}
        </pre>
      )}
      {rest && expanded !== text && (
        <button className="link" onClick={() => setExpanded(text)}>
          Show the rest
        </button>
      )}
      {body?.truncated && <p className="muted">Only the start was kept.</p>}
      {!text && <p className="muted">{size ? (imported ? NOT_IMPORTED : NOT_KEPT) : "None."}</p>}
    </section>
  );
}
