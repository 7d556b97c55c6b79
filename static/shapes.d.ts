// What there is to paint: see pictures/charts/shapes.py.

interface Brush {
  form: "line" | "area" | "dot" | "ring" | "cross" | "arrow" | "arrowhead" | "shading" | "counter";
  color: string;
  layer: "under" | "played" | "over" | "head";
  alpha: number;
  width: number;
  dash: number[];
  size: number;
  only: Numbers | null;
}

interface ShapeLabel {
  text: string;
  color: string;
  gap: number;
  along: number[];
  only: Numbers | null;
}

interface Shape {
  x: Numbers;
  y: Numbers;
  brushes: Brush[];
  labels: ShapeLabel[];
  obstacle: "line" | "points" | "none";
  steps: Numbers | null;
  hasRows: boolean;
  whole: boolean;
  cells: Numbers | null;
  words: string;
}

type Contours = Background & { kind: "Contours"; line: Brush };
