import { ChevronDown, Download } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { FORMAT_LABELS } from "../../electron/core/report/format-labels";
import { REPORT_FORMATS, type ReportFormat } from "../../electron/core/report/types";
import { IconButton } from "./icon-button";

interface Props {
  label: string;
  menuLabel: string;
  disabled?: boolean;
  onSave: (format: ReportFormat) => void;
  /** More menu items. */
  children?: ReactNode;
}

/** Saves HTML at once; the other formats are in the menu beside it. */
export function SaveButton({ label, menuLabel, disabled, onSave, children }: Props): ReactNode {
  return (
    <div className="split-button">
      <button disabled={disabled} onClick={() => onSave("html")}>
        <Download /> {label}
      </button>
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger asChild disabled={disabled}>
          <IconButton icon={ChevronDown} label={menuLabel} className="" />
        </DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content className="menu" align="end" sideOffset={6}>
            {REPORT_FORMATS.map((format) => (
              <DropdownMenu.Item key={format} onSelect={() => onSave(format)}>
                {FORMAT_LABELS[format]} <span className="muted">.{format}</span>
              </DropdownMenu.Item>
            ))}
            {children}
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
    </div>
  );
}
