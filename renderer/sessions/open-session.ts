import { call } from "../state/app-store";
import { showTraffic } from "../state/layout-store";
import { attempt } from "../state/toasts";

export function openSession(id: string): void {
  void attempt(() => call("openSession", { id }).then(showTraffic));
}
