import { create } from "zustand";
import { useLayout } from "../state/layout-store";

const COLORS = [
  "surface",
  "text",
  "muted",
  "grid",
  "link",
  "accent",
  "exchange",
  "throttle",
  "wait",
  "waitAhead",
  "deadline",
  "violation",
] as const;

export type Palette = Record<(typeof COLORS)[number], string>;

/** The colours of theme.css, for canvases. */
export const usePalette = create<Palette>(readPalette);

function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  const variableOf = (name: string): string => `--${name.replace(/[A-Z]/, "-$&").toLowerCase()}`;
  return Object.fromEntries(
    COLORS.map((name) => [name, style.getPropertyValue(variableOf(name))]),
  ) as Palette;
}

export function followTheme(): void {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  function apply(): void {
    const { theme } = useLayout.getState();
    document.documentElement.dataset["theme"] =
      theme === "system" ? (prefersDark.matches ? "dark" : "light") : theme;
    usePalette.setState(readPalette());
  }
  apply();
  prefersDark.addEventListener("change", apply);
  // A canvas does not redraw by itself when its font arrives.
  document.fonts.addEventListener("loadingdone", apply);
  useLayout.subscribe(({ theme }, previous) => theme !== previous.theme && apply());
}
