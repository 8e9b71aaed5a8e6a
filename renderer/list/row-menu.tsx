import { ContextMenu } from "radix-ui";
import type { ReactNode } from "react";
import { splitUrl } from "../../electron/core/url";
import { copyAsCurl, makePreset } from "../detail/exchange-actions";
import { copyText } from "../state/toasts";
import { addFilter, useView } from "../state/view-store";
import { useTraffic } from "../traffic/traffic-store";

function Items(): ReactNode {
  const exchange = useView((view) => view.selection?.exchange ?? -1);
  const row = useTraffic((traffic) => traffic.snapshot.mirror.rows[exchange]);
  if (!row) return <ContextMenu.Item disabled>Select a request first</ContextMenu.Item>;
  const { host } = splitUrl(row.url);
  return (
    <>
      <ContextMenu.Item onSelect={() => copyText(row.url)}>Copy URL</ContextMenu.Item>
      <ContextMenu.Item onSelect={() => copyAsCurl(row.id, false)}>Copy as cURL</ContextMenu.Item>
      <ContextMenu.Separator />
      <ContextMenu.Item onSelect={() => addFilter(`host:${host}`)}>Show only {host}</ContextMenu.Item>
      <ContextMenu.Item onSelect={() => addFilter(`-host:${host}`)}>Hide {host}</ContextMenu.Item>
      {row.throttled && row.source === "upstream" && (
        <>
          <ContextMenu.Separator />
          <ContextMenu.Item onSelect={() => makePreset(row.id)}>
            Make a preset from this response
          </ContextMenu.Item>
        </>
      )}
    </>
  );
}

/** The right-click menu of the selected row. */
export function RowMenu({ children }: { children: ReactNode }): ReactNode {
  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger asChild>
        <div className="list-frame">{children}</div>
      </ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu" collisionPadding={8}>
          <Items />
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}
