import { useId, useState, type ReactNode } from "react";
import { messageOf } from "../../electron/core/user-error";

interface CheckboxProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
  role?: "switch";
  disabled?: boolean;
  title?: string;
}

export function Checkbox({ onChange, children, title, ...input }: CheckboxProps): ReactNode {
  return (
    <label className="checkbox" title={title}>
      <input type="checkbox" {...input} onChange={(event) => onChange(event.target.checked)} />
      <span>{children}</span>
    </label>
  );
}

export function toggled<Item>(items: readonly Item[], item: Item, on: boolean): Item[] {
  const others = items.filter((other) => other !== item);
  return on ? [...others, item] : others;
}

interface FieldProps {
  label: string;
  value: string;
  /** Called on Enter or leaving the field. What it throws is shown under the field. */
  onCommit: (text: string) => void;
  placeholder?: string;
  hint?: string;
  multiline?: boolean;
}

/** A text field whose value is used only once it is whole. */
export function Field({ label, value, onCommit, placeholder, hint, multiline }: FieldProps): ReactNode {
  const id = useId();
  const [draft, setDraft] = useState<string>();
  const [error, setError] = useState<string>();
  const Input = multiline ? "textarea" : "input";

  function commit(): void {
    if (draft === undefined) return;
    try {
      onCommit(draft.trim());
      setDraft(undefined);
      setError(undefined);
    } catch (thrown) {
      setError(messageOf(thrown));
    }
  }

  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <Input
        id={id}
        value={draft ?? value}
        placeholder={placeholder}
        aria-invalid={error !== undefined}
        aria-describedby={`${id}-hint`}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={commit}
        onKeyDown={(event) => event.key === "Enter" && !multiline && commit()}
      />
      <small id={`${id}-hint`} className={error ? "tone-warning" : "muted"}>
        {error ?? hint}
      </small>
    </div>
  );
}

export function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}
