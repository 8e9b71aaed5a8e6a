import type { ReactNode, SubmitEvent } from "react";
import { linesOf } from "../controls/fields";
import { call } from "../state/app-store";
import { tryAction, showToast } from "../state/toasts";
import { showDialog } from "../state/view-store";

function save(event: SubmitEvent<HTMLFormElement>): void {
  event.preventDefault();
  const form = new FormData(event.currentTarget);
  const text = (name: string): string => form.get(name) as string;
  void tryAction(async () => {
    const { name, reference } = await call("createPreset", {
      name: text("name"),
      urls: linesOf(text("urls")),
      status: Number(text("status")),
      retryAfter: Number(text("wait")),
      limit: text("limit"),
    });
    showDialog(null);
    showToast("done", `Now using “${name}”, saved as ${reference}`);
  });
}

export function NewPresetForm(): ReactNode {
  return (
    <form className="stack" onSubmit={save}>
      <label className="field">
        Name
        <input name="name" required placeholder="Billing API" data-autofocus />
      </label>
      <label className="field">
        URLs, one a line
        <textarea name="urls" required placeholder="https://api.example.com/*" />
      </label>
      <div className="field-grid">
        <label className="field">
          Status
          <input name="status" type="number" required min={400} max={599} defaultValue={429} />
        </label>
        <label className="field">
          Wait, in seconds
          <input name="wait" type="number" required min={0} step="any" defaultValue={2} />
        </label>
        <label className="field">
          Limit, if any
          <input name="limit" placeholder="5/10s" />
        </label>
      </div>
      <div className="row">
        <small className="muted grow">
          It becomes a file that you can edit. Changes apply as you save it.
        </small>
        <button className="primary">Save and use</button>
      </div>
    </form>
  );
}
