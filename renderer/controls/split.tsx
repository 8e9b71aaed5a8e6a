import type { ReactNode } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";

interface Props {
  /** Names the separator, and the size that is remembered. */
  name: string;
  orientation: "horizontal" | "vertical";
  /** After the children, when there is one. */
  pane: ReactNode;
  paneSize: string;
  /** In pixels: of the children, and of the pane. */
  smallest: [number, number];
  children: ReactNode;
}

export function Split({ name, orientation, pane, paneSize, smallest, children }: Props): ReactNode {
  const [mainId, paneId] = [`beside-${name}`, name];
  const layout = useDefaultLayout({
    id: name,
    panelIds: pane ? [mainId, paneId] : [mainId],
    onlySaveAfterUserInteractions: true,
  });
  return (
    <Group
      className="panes"
      orientation={orientation}
      defaultLayout={layout.defaultLayout}
      onLayoutChanged={layout.onLayoutChanged}
    >
      <Panel id={mainId} minSize={smallest[0]}>
        {children}
      </Panel>
      {pane && (
        <>
          <Separator className="pane-separator" aria-label={`Size of the ${name}`} />
          <Panel id={paneId} defaultSize={paneSize} minSize={smallest[1]}>
            {pane}
          </Panel>
        </>
      )}
    </Group>
  );
}
