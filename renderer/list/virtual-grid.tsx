import { ArrowDownToLine, ChevronDown, ChevronRight } from "lucide-react";
import {
  useEffectEvent,
  useId,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from "react";
import { formatCount } from "../../electron/core/format";
import { useApp } from "../state/app-store";
import { useLayout } from "../state/layout-store";
import { select, useView, type Selection } from "../state/view-store";
import { useTraffic } from "../traffic/traffic-store";
import { Group, type Entry } from "./groups";
import "./list.css";
import { HEADER_HEIGHT, ROW_HEIGHT, useScroll } from "./use-scroll";

export interface GridProps<Item> {
  label: string;
  header: ReactNode;
  cells: (item: Item) => ReactNode;
  /** `clientX` is given for a click. */
  selectionOf: (item: Item, clientX?: number) => Selection;
  holds: (selection: Selection) => (item: Item) => boolean;
  /** Enter or a double click. */
  onActivate?: (item: Item) => void;
  overlay?: (visible: { item: Item; top: number }[]) => ReactNode;
  /** New items do not come at the end, so there is nothing to follow. */
  reordered?: boolean;
}

interface Props<Item> extends GridProps<Item> {
  entries: readonly Entry<Item>[];
  closed: readonly string[];
  onToggle: (endpoint: string) => void;
}

function stepFor(key: string, page: number): number | undefined {
  const steps = {
    ArrowDown: 1,
    j: 1,
    ArrowUp: -1,
    k: -1,
    PageDown: page,
    PageUp: -page,
    End: Infinity,
    Home: -Infinity,
  };
  return (steps as Record<string, number>)[key];
}

export function VirtualGrid<Item>(props: Props<Item>): ReactNode {
  const { entries, closed, selectionOf, onActivate, onToggle } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const selection = useView((view) => view.selection);
  const filter = useView((view) => view.filter);
  const range = useView((view) => view.range);
  const sort = useLayout((layout) => layout.sort);
  const catchingUp = useTraffic((traffic) => traffic.catchingUp);
  const canFollow = useApp((app) => app.shown?.live ?? false) && !props.reordered && !range;
  const { height, extent, offset, atEnd, onScroll, scrollTo } = useScroll(
    scroller,
    entries.length,
    canFollow,
  );
  /** The heading that the keys are on; it holds until something else is selected. */
  const [heading, setHeading] = useState<{ endpoint: string; selection: Selection | null }>();

  const holds = selection && props.holds(selection);
  const activeEndpoint = heading?.selection === selection ? heading?.endpoint : undefined;
  const isActive = (entry: Entry<Item>): boolean =>
    entry instanceof Group ? entry.endpoint === activeEndpoint : !activeEndpoint && (holds?.(entry) ?? false);

  const bodyHeight = Math.max(0, height - HEADER_HEIGHT);
  const first = Math.floor(offset / ROW_HEIGHT);
  const visible = entries
    .slice(first, Math.ceil((offset + bodyHeight) / ROW_HEIGHT))
    .map((entry, slot) => ({ entry, slot, top: HEADER_HEIGHT + (first + slot) * ROW_HEIGHT - offset }));
  const activeSlot = visible.find(({ entry }) => isActive(entry))?.slot;

  const revealActive = useEffectEvent((orTop: boolean): void => {
    if (height === 0) return;
    const top = (selection || heading ? entries.findIndex(isActive) : -1) * ROW_HEIGHT;
    const near = top > offset - 2 * ROW_HEIGHT && top < offset + bodyHeight + ROW_HEIGHT;
    if (top < 0) return orTop ? scrollTo(0) : undefined;
    scrollTo(near ? Math.min(top, Math.max(offset, top + ROW_HEIGHT - bodyHeight)) : top - bodyHeight / 2);
  });
  const measured = height > 0;
  useLayoutEffect(() => revealActive(false), [selection, heading, measured, props.reordered]);
  useLayoutEffect(() => revealActive(true), [filter, range, sort]);

  function moveTo(entry: Entry<Item> | undefined, clientX?: number): void {
    if (entry instanceof Group) setHeading({ endpoint: entry.endpoint, selection });
    else if (entry !== undefined) select(selectionOf(entry, clientX));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey) return;
    const step = stepFor(event.key, Math.floor(bodyHeight / ROW_HEIGHT) - 1);
    if (step === undefined && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    const index = entries.findIndex(isActive);
    const active = entries[index];
    if (step !== undefined) {
      const from = index >= 0 ? index : step > 0 ? first - 1 : first + visible.length;
      moveTo(entries[Math.max(0, Math.min(entries.length - 1, from + step))]);
    } else if (active instanceof Group) onToggle(active.endpoint);
    else if (active !== undefined) onActivate?.(active);
  }

  return (
    <>
      <div
        ref={scroller}
        className="list"
        role="grid"
        tabIndex={0}
        aria-label={props.label}
        aria-busy={catchingUp}
        aria-rowcount={entries.length + 1}
        aria-activedescendant={activeSlot === undefined ? undefined : `${id}-${first + activeSlot}`}
        onScroll={onScroll}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: extent }}>
          <div className="list-window" style={{ height }}>
            <div role="row" aria-rowindex={1} className="list-header" style={{ height: HEADER_HEIGHT }}>
              {props.header}
            </div>
            <div role="rowgroup" style={{ marginTop: -(offset % ROW_HEIGHT), lineHeight: `${ROW_HEIGHT}px` }}>
              {visible.map(({ entry, slot }) => {
                const row = {
                  id: `${id}-${first + slot}`,
                  "aria-rowindex": first + slot + 2,
                  "aria-selected": slot === activeSlot,
                };
                return entry instanceof Group ? (
                  <div
                    key={slot}
                    role="row"
                    {...row}
                    className="list-group"
                    onClick={() => onToggle(entry.endpoint)}
                  >
                    <div role="gridcell" aria-expanded={!closed.includes(entry.endpoint)}>
                      {closed.includes(entry.endpoint) ? <ChevronRight /> : <ChevronDown />}
                      {entry.endpoint} <span className="count">{formatCount(entry.items.length)}</span>
                    </div>
                  </div>
                ) : (
                  <div
                    key={slot}
                    role="row"
                    {...row}
                    onClick={({ clientX, detail }) => detail < 2 && moveTo(entry, clientX)}
                    onContextMenu={({ clientX }) => moveTo(entry, clientX)}
                    onDoubleClick={() => onActivate?.(entry)}
                  >
                    {props.cells(entry)}
                  </div>
                );
              })}
            </div>
            {props.overlay?.(
              visible.flatMap(({ entry, top }) => (entry instanceof Group ? [] : { item: entry, top })),
            )}
          </div>
        </div>
      </div>
      {canFollow && !atEnd && (
        <button className="follow" onClick={() => useView.setState({ following: true, zoom: null })}>
          <ArrowDownToLine /> Follow live
        </button>
      )}
    </>
  );
}
