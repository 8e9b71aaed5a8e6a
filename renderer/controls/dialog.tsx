import { X } from "lucide-react";
import { useId, type ReactNode } from "react";
import { IconButton } from "./icon-button";

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

function showModal(dialog: HTMLDialogElement | null): void {
  if (!dialog || dialog.open) return;
  dialog.showModal();
  dialog.querySelector<HTMLElement>("[data-autofocus]")?.focus();
}

export function Dialog({ title, onClose, children }: Props): ReactNode {
  const titleId = useId();
  return (
    <dialog ref={showModal} aria-labelledby={titleId} onClose={onClose} closedby="any">
      <header>
        <h2 id={titleId}>{title}</h2>
        <IconButton
          icon={X}
          label="Close"
          onClick={(event) => event.currentTarget.closest("dialog")?.close()}
        />
      </header>
      <div className="stack">{children}</div>
    </dialog>
  );
}
