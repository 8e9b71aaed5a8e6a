import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { SaveButton } from "../controls/save-button";
import { exportReport } from "../shell/files";
import { useApp } from "../state/app-store";

export function ExportButton(): ReactNode {
  const empty = useApp((app) => app.shown === null);
  return (
    <SaveButton label="Export report" menuLabel="Other formats" disabled={empty} onSave={exportReport}>
      <DropdownMenu.Separator />
      <DropdownMenu.Item onSelect={() => exportReport("har", true)}>
        HAR with bodies <span className="muted">.har</span>
      </DropdownMenu.Item>
    </SaveButton>
  );
}
