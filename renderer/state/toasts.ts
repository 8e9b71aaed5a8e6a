import { create } from "zustand";
import { messageOf } from "../../electron/core/user-error";

export interface Toast {
  kind: "done" | "busy" | "error";
  message: string;
}

const DONE_MS = 3000;

export const useToast = create<{ toast: Toast | null }>(() => ({ toast: null }));

export function hideToast(): void {
  useToast.setState({ toast: null });
}

/** An error stays until it is dismissed or the user does something else. */
export function showToast(kind: Toast["kind"], message: string): void {
  const toast = { kind, message };
  useToast.setState({ toast });
  if (kind === "done") setTimeout(() => useToast.getState().toast === toast && hideToast(), DONE_MS);
}

/** Does something for the user, and tells them if it fails. Resolves to whether it worked. */
export async function tryAction(action: () => Promise<unknown>): Promise<boolean> {
  if (useToast.getState().toast?.kind === "error") hideToast();
  try {
    await action();
    return true;
  } catch (error) {
    showToast("error", messageOf(error));
    return false;
  }
}

export function copyText(text: string | Promise<string>, confirmation = "Copied"): void {
  void tryAction(async () => {
    await navigator.clipboard.writeText(await text);
    showToast("done", confirmation);
  });
}
