import { useLayoutEffect, useRef, type ReactNode } from "react";
import { usePalette, type Palette } from "../shell/theme";
import { useSize } from "./use-size";

export interface Surface {
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
  colors: Palette;
}

/** Fills its box, sharp at any pixel density, and is drawn again on every render. */
export function Canvas({
  draw,
  className = "",
}: {
  draw: (surface: Surface) => void;
  className?: string;
}): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height } = useSize(box);
  const colors = usePalette();
  const [pixelWidth, pixelHeight] = [
    Math.round(width * devicePixelRatio),
    Math.round(height * devicePixelRatio),
  ];

  // Setting the font is slow, and it lasts until the canvas is resized.
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    context.font = '500 11px "Inter Variable", system-ui, sans-serif';
    context.textBaseline = "middle";
  }, [pixelWidth, pixelHeight]);

  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context || width === 0) return;
    context.save();
    context.clearRect(0, 0, pixelWidth, pixelHeight);
    context.scale(pixelWidth / width, pixelHeight / height);
    draw({ context, width, height, colors });
    context.restore();
  });

  return (
    <div ref={box} className={`canvas ${className}`} aria-hidden>
      <canvas ref={canvas} width={pixelWidth} height={pixelHeight} />
    </div>
  );
}
