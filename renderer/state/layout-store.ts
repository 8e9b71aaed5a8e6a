import { create } from "zustand";
import { persist } from "zustand/middleware";

export type Tab = "timeline" | "requests" | "findings" | "audit" | "sessions";
export type Theme = "system" | "light" | "dark";

export interface Sort {
  column: string;
  descending: boolean;
}

interface Layout {
  tab: Tab;
  theme: Theme;
  grouped: boolean;
  sort: Sort | null;
  columnWidths: Record<string, number>;
  detailTab: string;
  prettyBodies: boolean;
  outputOpen: boolean;
}

/** How the user arranged the window. It outlives a restart. */
export const useLayout = create<Layout>()(
  persist(
    (): Layout => ({
      tab: "timeline",
      theme: "system",
      grouped: false,
      sort: null,
      columnWidths: {},
      detailTab: "summary",
      prettyBodies: true,
      outputOpen: false,
    }),
    { name: "layout", version: 1 },
  ),
);

export function isTrafficTab(tab: Tab): boolean {
  return tab !== "audit" && tab !== "sessions";
}

export function showTraffic(): void {
  if (!isTrafficTab(useLayout.getState().tab)) useLayout.setState({ tab: "timeline" });
}
