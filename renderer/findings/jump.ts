import { showTraffic, useLayout } from "../state/layout-store";
import { showToast } from "../state/toasts";
import { select, useView } from "../state/view-store";
import { useTraffic } from "../traffic/traffic-store";

/** Selects the next or the previous violation that is listed, going round at the ends. */
export function jumpToViolation(direction: 1 | -1): void {
  const violation = useTraffic.getState().snapshot.matches.findings("violation");
  const { exchange: current = -1, attempt: currentAttempt } = useView.getState().selection ?? {};
  const isAhead = ({ exchange, attempt }: { exchange: number; attempt: number }): boolean =>
    (exchange - current || attempt - (currentAttempt ?? attempt)) * direction > 0;
  const next =
    direction > 0
      ? (violation.find(isAhead) ?? violation[0])
      : (violation.findLast(isAhead) ?? violation.at(-1));
  if (!next) return showToast("done", "There is no violation to go to");
  showTraffic();
  useLayout.setState({ detailTab: "summary" });
  useView.setState({ zoom: null });
  select({ exchange: next.exchange, attempt: next.attempt, rule: next.finding.rule });
}
