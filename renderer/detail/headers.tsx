import type { ReactNode } from "react";
import type { RawHeaders } from "../../electron/core/session/events";
import { headerPairs } from "../../electron/core/session/headers";
import { explainHeader } from "./explain-header";

interface Props {
  title: string;
  headers: RawHeaders;
  /** Of a response; its rate-limit headers are then explained. */
  sentAt?: number;
  explainedOnly?: boolean;
}

export function Headers({ title, headers, sentAt, explainedOnly }: Props): ReactNode {
  const lines = headerPairs(headers)
    .map(([name, value]) => ({
      name,
      value,
      words: sentAt === undefined ? undefined : explainHeader(name, value, sentAt),
    }))
    .filter(({ words }) => words ?? !explainedOnly);
  if (lines.length === 0) return null;
  return (
    <section>
      <h3 className="eyebrow">{title}</h3>
      <ul className="headers">
        {lines.map(({ name, value, words }, index) => (
          <li key={index}>
            <code>
              <span className="muted">{name}:</span> {value}
            </code>
            {words && <p>{words}</p>}
          </li>
        ))}
      </ul>
    </section>
  );
}
