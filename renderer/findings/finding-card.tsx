import type { ReactNode } from "react";
import { ToneIcon, type Tone } from "../controls/tone-icon";
import "./findings.css";

interface Props {
  tone: Tone;
  title: string;
  tag?: string;
  evidence: string;
  cause?: string;
  fix?: string;
}

export function Remedy({ cause, fix }: Pick<Props, "cause" | "fix">): ReactNode {
  const parts = [
    ["Likely cause", cause],
    ["Fix", fix],
  ].filter(([, text]) => text);
  if (parts.length === 0) return null;
  return (
    <dl className="remedy">
      {parts.map(([name, text]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

export function FindingCard({ tone, title, tag, evidence, cause, fix }: Props): ReactNode {
  return (
    <article className={`finding-card finding-${tone}`}>
      <h3 className={`tone-${tone}`}>
        <ToneIcon tone={tone} />
        {title}
      </h3>
      <p>{evidence}</p>
      <Remedy cause={cause} fix={fix} />
      {tag && <code className="muted">{tag}</code>}
    </article>
  );
}
