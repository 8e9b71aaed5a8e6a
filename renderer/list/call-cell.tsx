import { memo, type ReactNode } from "react";
import { splitUrl } from "../../electron/core/url";

interface Props {
  method: string;
  url: string;
  withHost: boolean;
  /** Of a batch. */
  item?: string;
}

/** Paths differ at their ends, so a long one loses its start. */
export const CallCell = memo(({ method, url, withHost, item }: Props): ReactNode => {
  const { host, path, query } = splitUrl(url);
  return (
    <div role="gridcell" className="call-cell" title={url}>
      <span className="method">{method}</span>
      <span className="call-path">
        <span dir="ltr">
          {withHost && <span className="muted">{host}</span>}
          {path}
        </span>
      </span>
      <span className="muted">{item ? `\u00a0item ${item}` : query}</span>
    </div>
  );
});
