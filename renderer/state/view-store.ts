import { create } from "zustand";
import type { Span } from "../timeline/span";

export interface Selection {
  exchange: number;
  /** Tells apart the items of a batch. */
  attempt?: number;
  /** Tells apart the findings of an attempt. */
  rule?: string;
}

export type DialogName = "settings" | "shortcuts" | "presets" | "new-preset" | "doctor";

interface View {
  selection: Selection | null;
  filter: string;
  /** Picked on the overview: only requests within it are listed. */
  range: Span | null;
  /** What the timeline shows, when not the range or the lanes in view. */
  zoom: Span | null;
  following: boolean;
  paused: boolean;
  dialog: DialogName | null;
}

/** What the user is looking at just now. */
export const useView = create<View>(() => ({
  selection: null,
  filter: "",
  range: null,
  zoom: null,
  following: true,
  paused: false,
  dialog: null,
}));

export function select(selection: Selection | null): void {
  useView.setState(selection ? { selection, following: false } : { selection });
}

export function pickRange(range: Span | null): void {
  useView.setState({ range, zoom: null });
}

export function addFilter(term: string): void {
  useView.setState(({ filter }) => ({ filter: `${filter} ${term}`.trim() }));
}

export function clearFilters(): void {
  useView.setState({ filter: "", range: null, zoom: null });
}

export function showDialog(dialog: DialogName | null): void {
  useView.setState({ dialog });
}
