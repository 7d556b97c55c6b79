import { between, distance } from "descentlab/drawing/frame.js";

/** @typedef {import("descentlab/drawing/painter.js").Painter} Painter */

const SIDES = [[1, 0], [-1, 0], [1, -1], [-1, -1], [1, 1], [-1, 1], [0, -1], [0, 1]];
const FURTHER = [0, 14, 30, 50]; // pixels
const CLEARANCE = 8; // a line is known by points up to 10 pixels apart, and must not slip between them

/** Finds each label a place beside its mark, inside the frame, clear of other labels and if possible of lines. */
export class Labels {
  /** @type {{text: string, role: string, box: Box, leader?: Point[]}[]} */
  #placed = [];
  /** @type {Box[]} */
  #taken = [];
  /** @type {{at: Point, role: string}[]} */
  #drawn = [];

  /** @param {Painter} painter */
  constructor(painter) {
    this.painter = painter;
  }

  /** @param {Box} box in pixels: least and greatest x, then y */
  reserve(box) {
    this.#taken.push(box);
  }

  /**
   * A label whose place is fixed.
   * @param {string} text
   * @param {string} role
   * @param {Point} at halfway up
   * @param {"left" | "right"} end which end of the text is there
   */
  pin(text, role, [x, y], end) {
    const { style, context } = this.painter.font(13, 600);
    const width = context.measureText(text).width;
    const left = end === "left" ? x : x - width;
    /** @type {Box} */
    const box = [left, left + width, y - 8 * style.zoom, y + 8 * style.zoom];
    this.#placed.push({ text, role, box });
    this.reserve(box);
  }

  /**
   * @param {Point[]} points
   * @param {string} role their colour
   */
  avoid(points, role) {
    this.#drawn.push(...points.map((at) => ({ at, role })));
  }

  /**
   * Whether a line or a mark lies there.
   * @param {Box} box
   */
  meets(box) {
    return this.#drawn.some(({ at: [x, y] }) => overlap(box, [x, x, y, y]));
  }

  /**
   * @param {string} text
   * @param {string} role
   * @param {Point[]} anchors the most fitting first
   * @param {number} gap
   */
  add(text, role, anchors, gap = 7) {
    const { frame, style, context } = this.painter.font(13, 600);
    const [width, height] = [context.measureText(text).width, 16 * style.zoom];
    let best = null;
    // A label with only one anchor cannot move along a line, so it may stand further off instead.
    const spots = (anchors.length === 1 && !role.startsWith("run") ? FURTHER : [0]).flatMap((more) => anchors.map((at) => ({ at, away: gap + more })));
    search: for (const [rank, { at: [x, y], away }] of spots.entries()) {
      for (const [across, down] of SIDES) {
        const reach = away * style.zoom * (across && down ? 0.6 : 1);
        const left = x + across * reach + ((across - 1) * width) / 2;
        const top = y + down * reach + ((down - 1) * height) / 2;
        /** @type {Box} */
        const box = [left, left + width, top, top + height];
        if (!frame.holds([left, top], -2) || !frame.holds([box[1], box[3]], -2)) continue;
        if (this.#taken.some((other) => overlap(box, other))) continue;
        // A name close to another run's line would be taken for that run's.
        const crossed = this.#drawn.filter(({ at: [u, v], role: other }) => {
          const margin = other !== role && other.startsWith("run") && role.startsWith("run") ? 12 : spots.length > anchors.length ? CLEARANCE : 1;
          return u > left - margin && u < box[1] + margin && v > top - margin && v < box[3] + margin;
        }).length;
        if (!best || crossed + rank / 4 < best.cost) best = { box, cost: crossed + rank / 4, away };
        if (!crossed) break search;
      }
    }
    if (!best) return;
    // From afar, a name would be taken for that of whatever is nearest.
    const leader = best.away > gap + FURTHER[1] ? leaderTo(anchors[0], best.box, 0.7 * gap * style.zoom + 3) : undefined;
    this.#placed.push({ text, role, box: best.box, leader });
    this.reserve(best.box);
  }

  /** @param {Painter} painter */
  draw(painter) {
    painter.font(13, 600);
    for (const { text, role, box, leader } of this.#placed) {
      if (leader) painter.use(role, { width: 1, alpha: 0.6 }).line(leader);
      painter.text(text, [box[0], (box[2] + box[3]) / 2], role);
    }
  }
}

/**
 * A line from a label's edge that stops short of its mark.
 * @param {Point} mark
 * @param {Box} box
 * @param {number} short in pixels
 * @returns {Point[]}
 */
function leaderTo(mark, [left, right, top, bottom], short) {
  /** @type {Point} */
  const edge = [Math.max(left - 2, Math.min(mark[0], right + 2)), Math.max(top, Math.min(mark[1], bottom))];
  return [edge, between(mark, edge, short / distance(mark, edge))];
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  return a[0] < b[1] && b[0] < a[1] && a[2] < b[3] && b[2] < a[3];
}
