// What Python sends: see pictures/charts/chart.py and pictures/charts/packing.py. Coordinates are positions along the axes.

type Numbers = Float64Array | Float32Array;
type Point = [number, number];
type Box = [left: number, right: number, bottom: number, top: number];
type Cue = "play" | "end" | number;
type Action = { do: string; cue?: Cue | null; [argument: string]: unknown };
type Parts = Record<string, any>;
type Packed = { text: string; block: ArrayBuffer };
type Margins = { left: number; right: number; top: number; bottom: number };

interface Axis {
  label: string;
  low: number;
  high: number;
  ticks: [number, string][];
}

interface Chart {
  x: Axis;
  y: Axis;
  description: string;
  equalScales: boolean;
  pickable: boolean;
}

type Background =
  | { kind: "Contours"; xs: Numbers[]; ys: Numbers[]; heights: number[]; covers: Box }
  | { kind: "Raster"; pixels: Uint8Array; shape: [number, number]; covers: Box };

interface Run {
  x: Numbers;
  y: Numbers;
  loss: Numbers;
  gradientNorm: Numbers;
}

/** Colours by role, the font, and how much larger than usual to draw. */
interface Style {
  color(role: string): string;
  font: string;
  zoom: number;
}

declare const Bokeh: any;
