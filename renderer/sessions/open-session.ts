import { call } from "../state/app-store";
import { showTraffic } from "../state/layout-store";
import { tryAction } from "../state/toasts";

export function openSession(id: string): void {
  void tryAction(() => call("openSession", { id }).then(showTraffic));
}
