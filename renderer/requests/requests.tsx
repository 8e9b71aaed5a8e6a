import { ArrowDown, ArrowUp } from "lucide-react";
import { useMemo, type CSSProperties, type KeyboardEvent, type PointerEvent, type ReactNode } from "react";
import { trackDrag } from "../controls/pointer";
import { TrafficList } from "../list/traffic-list";
import { useLayout } from "../state/layout-store";
import { useView } from "../state/view-store";
import { useSnapshot, useTraffic } from "../traffic/traffic-store";
import { COLUMNS, type Column } from "./columns";
import "./requests.css";
import { SortedRows } from "./sorted-rows";

const NARROWEST = 48;

const itself = (exchange: number): number => exchange;

function resize({ id }: Column, width: number): void {
  useLayout.setState(({ columnWidths }) => ({
    columnWidths: { ...columnWidths, [id]: Math.max(NARROWEST, width) },
  }));
}

function Heading({ column }: { column: Column }): ReactNode {
  const sort = useLayout((layout) => (layout.sort?.column === column.id ? layout.sort : null));
  const widthOf = (element: Element): number => element.parentElement?.clientWidth ?? column.width;
  const nextSort = sort?.descending ? null : { column: column.id, descending: sort !== null };

  function onPointerDown(event: PointerEvent): void {
    const width = widthOf(event.currentTarget);
    trackDrag(event, (moved) => resize(column, width + moved));
  }

  function onKeyDown({ key, currentTarget }: KeyboardEvent): void {
    if (key === "ArrowLeft" || key === "ArrowRight")
      resize(column, widthOf(currentTarget) + (key === "ArrowLeft" ? -16 : 16));
  }

  if (!column.sortKey)
    return (
      <div role="columnheader" data-minor={column.minor}>
        {column.title}
      </div>
    );
  return (
    <div
      role="columnheader"
      data-numeric={column.numeric}
      data-minor={column.minor}
      aria-sort={sort ? (sort.descending ? "descending" : "ascending") : undefined}
    >
      <button className="bare" onClick={() => useLayout.setState({ sort: nextSort })} onKeyDown={onKeyDown}>
        {column.title}
        {sort && (sort.descending ? <ArrowDown /> : <ArrowUp />)}
      </button>
      <span className="column-grip" onPointerDown={onPointerDown} />
    </div>
  );
}

function Cells({ id }: { id: number }): ReactNode {
  const { mirror } = useSnapshot();
  const now = useTraffic((traffic) => traffic.now);
  const span = useView((view) => view.range) ?? mirror.span;
  const row = mirror.rows[id];
  if (!row) return null;
  return COLUMNS.map((column) => (
    <div key={column.id} role="gridcell" data-numeric={column.numeric} data-minor={column.minor}>
      {column.cell(row, { mark: mirror.markOf(id), span, now })}
    </div>
  ));
}

export function Requests(): ReactNode {
  const snapshot = useSnapshot();
  const { mirror } = snapshot;
  const sort = useLayout((layout) => layout.sort);
  const widths = useLayout((layout) => layout.columnWidths);
  const sortKey = COLUMNS.find(({ id }) => id === sort?.column)?.sortKey;
  const sorted = useMemo(() => sortKey && new SortedRows(mirror.rows, sortKey), [sortKey, mirror]);

  const ids = useMemo(() => {
    const { matches } = snapshot;
    if (!sorted) return matches.rows;
    const ascending = sorted.ids().filter((id) => matches.has(id));
    return sort?.descending ? ascending.reverse() : ascending;
  }, [snapshot, sorted, sort]);
  const tracks = (columns: Column[]): string =>
    columns
      .map(({ id, width, grow }) =>
        widths[id] || !grow ? `${widths[id] ?? width}px` : `minmax(${width}px, ${grow}fr)`,
      )
      .join(" ");
  const style = {
    "--columns": tracks(COLUMNS),
    "--main-columns": tracks(COLUMNS.filter(({ minor }) => !minor)),
  };

  return (
    <div className="requests" style={style as CSSProperties}>
      <TrafficList
        label="Requests"
        items={ids}
        reordered={sorted !== undefined}
        exchangeOf={itself}
        selectionOf={(exchange) => ({ exchange })}
        holds={({ exchange }) =>
          (id) =>
            id === exchange
          }
        header={COLUMNS.map((column) => (
          <Heading key={column.id} column={column} />
        ))}
        cells={(id) => <Cells id={id} />}
      />
    </div>
  );
}
