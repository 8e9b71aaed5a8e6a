import { useState, type ReactNode } from "react";
import { toggled } from "../controls/fields";
import { useLayout } from "../state/layout-store";
import { useSnapshot } from "../traffic/traffic-store";
import { groupByEndpoint } from "./groups";
import { RowMenu } from "./row-menu";
import { VirtualGrid, type GridProps } from "./virtual-grid";

interface Props<Item> extends GridProps<Item> {
  items: readonly Item[];
  exchangeOf: (item: Item) => number;
}

/** What the timeline, the requests and the findings share: grouping, selection, keys and the row menu. */
export function TrafficList<Item>({ items, exchangeOf, ...grid }: Props<Item>): ReactNode {
  const { mirror } = useSnapshot();
  const grouped = useLayout((layout) => layout.grouped);
  const [closed, setClosed] = useState<string[]>([]);
  return (
    <RowMenu>
      <VirtualGrid
        {...grid}
        entries={grouped ? groupByEndpoint(items, mirror, exchangeOf, closed) : items}
        reordered={grouped || grid.reordered}
        closed={closed}
        onToggle={(endpoint) => setClosed(toggled(closed, endpoint, !closed.includes(endpoint)))}
      />
    </RowMenu>
  );
}
