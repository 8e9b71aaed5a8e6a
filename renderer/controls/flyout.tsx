import { ChevronDown } from "lucide-react";
import { Popover } from "radix-ui";
import { useState, type ReactNode } from "react";

interface Props {
  name: string;
  /** What the panel is set to, shown on the button. */
  value?: string;
  children: (close: () => void) => ReactNode;
}

/** A button that opens a panel of controls. */
export function Flyout({ name, value, children }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger className={value && "quiet"}>
        {name} {value && <b>{value}</b>}
        <ChevronDown className="chevron" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className="flyout stack" aria-label={name} sideOffset={6} collisionPadding={10}>
          {children(() => setOpen(false))}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
