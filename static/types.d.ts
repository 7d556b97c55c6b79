// The pictures that Python sends: see pictures/charts/chart.py and pictures/charts/packing.py. Coordinates are positions along the axes.

type Numbers = Float64Array | Float32Array;
type Point = [number, number];
type Box = [left: number, right: number, bottom: number, top: number];
type Packed = { text: string; block: ArrayBuffer };

interface Axis {
  label: string;
  low: number;
  high: number;
  ticks: [number, string][];
}

interface Chart {
  shapes: Shape[];
  fade: number;
  /** The picture's shape that Python assumed, if the shapes would differ in another. */
  aspect: number | null;
  x: Axis;
  y: Axis;
  description: string;
  equalScales: boolean;
  isCurve: boolean;
  pickable: boolean;
}

type Background =
  | { kind: "Contours"; xs: Numbers[]; ys: Numbers[]; heights: number[]; covers: Box }
  | { kind: "Raster"; pixels: Uint8Array; shape: [number, number]; covers: Box };

interface Run {
  /** Their names. With only one, `y` is the loss. */
  variables: string[];
  /** Their values, on a slice: there `x` and `y` are only the run's places in the picture. */
  columns?: Numbers[];
  x: Numbers;
  y: Numbers;
  /** The loss's name, such as f. */
  letter: string;
  loss: Numbers;
  gradientNorm: Numbers;
  /** With its sign, if there is only one variable. */
  slope: Numbers | null;
}

type Relief = { chart: Chart; heights: Numbers[]; runHeights: Numbers };
type Mesh = { heights: Numbers; shades: Numbers; side: number; covers: Box; ticks: [number, string][]; caption: string } &
  { tall: number; spin: number; tilt: number; tilts: [number, number]; undersideAlpha: number };

/** Colours by role, the font, and how much larger than usual to draw. */
interface Style {
  color(role: string): string;
  font: string;
  zoom: number;
}

declare const Bokeh: any;
