import type { ReactNode } from "react";
import { DEFAULT_SETTINGS, patchSettings, type Settings } from "../../electron/core/settings";
import { Field } from "../controls/fields";
import { changeSettings, useApp } from "../state/app-store";

interface Props {
  name: { [Name in keyof Settings]: Settings[Name] extends number | null ? Name : never }[keyof Settings];
  label: string;
  placeholder?: string;
  hint?: string;
}

/** Emptying it brings back the default. */
export function NumberSetting({ name, ...field }: Props): ReactNode {
  const value = useApp((app) => app.settings[name]);
  function onCommit(text: string): void {
    const patch = { [name]: text === "" ? DEFAULT_SETTINGS[name] : Number(text) };
    if (Number.isNaN(patch[name])) throw new Error("Expected a number, such as 2 or 0.5.");
    patchSettings(DEFAULT_SETTINGS, patch);
    changeSettings(patch);
  }
  return <Field {...field} value={String(value ?? "")} onCommit={onCommit} />;
}
