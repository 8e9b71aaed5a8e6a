import type { ReactNode } from "react";
import { formatDuration } from "../../electron/core/format";
import type { Row } from "../../electron/core/session/types";
import { splitUrl } from "../../electron/core/url";
import { formatBytes, SourceLabel, StatusLabel } from "../controls/labels";
import { ToneIcon, type Tone } from "../controls/tone-icon";
import { formatMoment, fractionAt, type Span } from "../timeline/span";
import { MARK, type Mark } from "../traffic/histogram";

interface Context {
  mark: Mark;
  span: Span;
  now: number;
}

export interface Column {
  id: string;
  title: string;
  /** In pixels, until the user drags it. Columns with `grow` also share what is left. */
  width: number;
  grow?: number;
  numeric?: boolean;
  /** Left out when the list is narrow. */
  minor?: true;
  sortKey?: (row: Row) => number | string;
  cell: (row: Row, context: Context) => ReactNode;
}

const TONES: Partial<Record<Mark, Tone>> = { [MARK.violation]: "violation", [MARK.warning]: "warning" };

function pathOf(row: Row): string {
  const { path, query } = splitUrl(row.url);
  return path + query;
}

function waterfall(row: Row, { span, now }: Context): ReactNode {
  const percent = (at: number): number => Math.max(0, Math.min(1, fractionAt(span, at))) * 100;
  const left = percent(row.at);
  const style = { marginLeft: `min(${left}%, 100% - 4px)`, width: `${percent(row.endedAt ?? now) - left}%` };
  return <div className="waterfall" data-throttled={row.throttled} style={style} />;
}

export const COLUMNS: Column[] = [
  {
    id: "status",
    title: "Status",
    width: 108,
    sortKey: (row) => row.status ?? -1,
    cell: (row, { mark }) => (
      <>
        <ToneIcon tone={TONES[mark] ?? "plain"} />
        <StatusLabel status={row.status} throttled={row.throttled} />
      </>
    ),
  },
  { id: "method", title: "Method", width: 74, sortKey: (row) => row.method, cell: (row) => row.method },
  {
    id: "host",
    title: "Host",
    width: 140,
    minor: true,
    sortKey: (row) => splitUrl(row.url).host,
    cell: (row) => <span className="muted">{splitUrl(row.url).host}</span>,
  },
  {
    id: "path",
    title: "Path",
    width: 70,
    grow: 4,
    sortKey: pathOf,
    cell: (row) => <span title={row.url}>{pathOf(row)}</span>,
  },
  {
    id: "source",
    title: "Source",
    width: 86,
    sortKey: (row) => row.source ?? "",
    cell: (row) => <SourceLabel source={row.source} />,
  },
  {
    id: "start",
    title: "Start",
    width: 84,
    numeric: true,
    sortKey: (row) => row.at,
    cell: (row) => formatMoment(row.at),
  },
  {
    id: "time",
    title: "Time",
    width: 72,
    numeric: true,
    sortKey: (row) => (row.endedAt ?? Infinity) - row.at,
    cell: (row) => (row.endedAt === undefined ? "…" : formatDuration(row.endedAt - row.at)),
  },
  {
    id: "size",
    title: "Size",
    minor: true,
    width: 72,
    numeric: true,
    sortKey: (row) => row.size ?? -1,
    cell: (row) => (row.size === undefined ? "" : formatBytes(row.size)),
  },
  { id: "waterfall", title: "Waterfall", width: 60, grow: 2, minor: true, cell: waterfall },
];
