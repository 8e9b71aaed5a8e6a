import { Check, CircleDashed, CircleX, Hourglass, Info, TriangleAlert } from "lucide-react";
import { memo, type ReactNode } from "react";

const TONES = {
  violation: { Icon: CircleX, label: "Violation" },
  warning: { Icon: TriangleAlert, label: "Warning" },
  note: { Icon: Info, label: "Note" },
  waiting: { Icon: Hourglass, label: "Waiting" },
  kept: { Icon: Check, label: "Correct" },
  unknown: { Icon: CircleDashed, label: "Unknown" },
};

export type Tone = keyof typeof TONES | "plain";

/** Each tone has a shape and a name as well as a colour. */
export const ToneIcon = memo(({ tone, name }: { tone: Tone; name?: string }): ReactNode => {
  if (tone === "plain") return <span className="tone-icon" />;
  const { Icon, label } = TONES[tone];
  return <Icon className={`tone-icon icon-${tone}`} role="img" aria-label={name ?? label} />;
});
