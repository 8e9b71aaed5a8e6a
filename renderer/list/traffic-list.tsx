import { useMemo, useState, type ReactNode } from "react";
import { toggled } from "../controls/fields";
import { useLayout } from "../state/layout-store";
import type { Mirror } from "../traffic/mirror";
import { useSnapshot } from "../traffic/traffic-store";
import { groupByEndpoint } from "./groups";
import { RowMenu } from "./row-menu";
import { VirtualGrid, type GridProps } from "./virtual-grid";

interface Props<Item> extends GridProps<Item> {
  items: readonly Item[];
  /** The same function at each render, so that panning and zooming do not group again. */
  exchangeOf: (item: Item, mirror: Mirror) => number;
}

/** What the timeline, the requests and the findings share: grouping, selection, keys and the row menu. */
export function TrafficList<Item>({ items, exchangeOf, ...grid }: Props<Item>): ReactNode {
  const snapshot = useSnapshot();
  const grouped = useLayout((layout) => layout.grouped);
  const [closed, setClosed] = useState<string[]>([]);
  const entries = useMemo(
    () => (grouped ? groupByEndpoint(items, snapshot.mirror, exchangeOf, closed) : items),
    [grouped, items, snapshot, exchangeOf, closed],
  );
  return (
    <RowMenu>
      <VirtualGrid
        {...grid}
        entries={entries}
        reordered={grouped || grid.reordered}
        closed={closed}
        onToggle={(endpoint) => setClosed(toggled(closed, endpoint, !closed.includes(endpoint)))}
      />
    </RowMenu>
  );
}
