// Steps a second at step k. The pace grows with k, so the eye can follow the first steps and 10,000 take nine seconds.
const FIRST_PACE = 3.5;
const PACE_GROWTH = 0.9;

/** The playhead, shared by every picture. While playing it lies between steps. */
export class Player {
  position = 0;
  last = 0;
  speed = 1;
  playing = false;
  growing = false; // the runs are still being made, so `last` is only how far they have got
  #held = false; // at the end, wherever that moves to
  #awaited = 0; // a step to pause at, once they reach it
  #frame = 0;
  #time = 0;
  #calm = matchMedia("(prefers-reduced-motion: reduce)");

  /** @param {() => void} draw */
  constructor(draw) {
    this.draw = draw;
  }

  get step() {
    return Math.floor(this.position);
  }

  /** Where pictures put their moving parts: gliding between steps, unless the visitor asked for less motion. */
  get shown() {
    return this.#calm.matches ? this.step : this.position;
  }

  /**
   * New runs have arrived.
   * @param {number} last
   * @param {Cue} [cue]
   * @param {boolean} [growing]
   */
  load(last, cue, growing = false) {
    const wanted = this.playing ? this.position : Math.max(this.position, this.#awaited);
    this.last = last;
    this.growing = growing;
    this.position = this.#held ? last : Math.min(wanted, last);
    this.#awaited = growing ? wanted : 0;
    if (cue === "end" || (cue === "play" && this.#calm.matches)) this.seek(Infinity);
    else if (cue !== undefined) this.seek(cue === "play" ? 0 : cue);
    if (cue === "play" && !this.#calm.matches) this.play();
  }

  /** @param {number} step */
  seek(step) {
    this.playing = false;
    this.#held = this.growing ? step === Infinity : step > 0 && step >= this.last;
    this.#awaited = this.growing && !this.#held ? step : 0;
    this.position = Math.max(0, Math.min(step, this.last));
    this.redraw();
  }

  play() {
    if (this.position >= this.last && (this.#held || !this.growing)) this.position = 0;
    this.playing = true;
    this.#held = false;
    this.#time = performance.now();
    this.redraw();
  }

  toggle() {
    if (this.playing) this.seek(this.step);
    else this.play();
  }

  /** Draws once in the next frame, however often it is asked. */
  redraw() {
    this.#frame ||= requestAnimationFrame((time) => this.#tick(time));
  }

  /** @param {number} time */
  #tick(time) {
    this.#frame = 0;
    if (this.playing) {
      const seconds = Math.max(0, Math.min(time - this.#time, 250)) / 1000;
      const lead = FIRST_PACE / PACE_GROWTH;
      this.#time = time;
      this.position += (this.position + lead) * Math.expm1(PACE_GROWTH * this.speed * seconds);
      if (this.growing) this.position = Math.min(this.position, this.last);
      else if (this.position >= this.last) this.seek(this.last);
      this.redraw();
    }
    this.draw();
  }
}
