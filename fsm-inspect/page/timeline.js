// A lane for each region, a bar for each visit and a mark for each event, on a canvas.

/** @import { Kind } from "./protocol.js" */
/** @import { Session } from "./session.js" */
/** @import { Moment, Track } from "./track.js" */
import { byId, clamp, countWhile, setText } from "./dom.js";
import { summary } from "./events.js";
import { hueOf, laneOf, outwards } from "./kind.js";

const GUTTER = 76;
const RIGHT_MARGIN = 10;
const RULER = 20;
const MARKS = 16;
const LEVEL = 15;
const LANE_GAP = 3;
/** The narrowest that a visit is drawn, so that one shorter than a frame can be seen. */
const SLIVER = 3;

/** @typedef {{ lanes: { name: string, top: number }[], tops: number[], hues: number[], height: number }} Plan */

/**
 * Gives each state a level in its region's lane, below its parent's.
 *
 * @param {Kind} kind
 * @returns {Plan}
 */
function planLanes(kind) {
  const places = [...kind.states.keys()].map((state) => {
    const around = outwards(kind, state);
    const region = around.findIndex((outer) => kind.states[outer].isRegion);
    return { lane: laneOf(kind, state), level: (region < 0 ? around.length : region) - 1 };
  });
  const names = [kind.name, ...kind.states.filter((state) => state.isRegion).map((state) => state.name)];
  let height = RULER + MARKS;
  const lanes = names.map((name, lane) => {
    const levels = Math.max(0, ...places.filter((place) => place.lane === lane).map((place) => place.level + 1));
    const top = height;
    if (levels > 0) height += levels * LEVEL + LANE_GAP;
    return { name: levels > 0 ? name : "", top };
  });
  const tops = places.map(({ lane, level }) => lanes[lane].top + level * LEVEL);
  return { lanes, tops, hues: [...kind.states.keys()].map((state) => hueOf(kind, state)), height };
}

export class TimelineView {
  #canvas = /** @type {HTMLCanvasElement} */ (byId("lanes"));
  #pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  /** How many frames are in sight. */
  #span = 600;
  /** The time at the left edge. */
  #left = 0;
  #shownFrame = -1;
  #isScrubbing = false;
  /** @type {{ kind: Kind, plan: Plan } | undefined} */
  #planned;
  /** @type {WeakMap<Moment, string>} */
  #tones = new WeakMap();

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const canvas = this.#canvas;
    new ResizeObserver(() => session.onChange()).observe(canvas);
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#isScrubbing = true;
      const moment = this.#momentAt(event);
      if (moment) session.goToMoment(moment);
      else session.goTo(Math.floor(this.#timeAt(event.offsetX)));
    });
    canvas.addEventListener("lostpointercapture", () => {
      this.#isScrubbing = false;
    });
    canvas.addEventListener("pointermove", (event) => {
      if (this.#isScrubbing && event.movementX !== 0) session.goTo(Math.floor(this.#timeAt(event.offsetX)));
      this.#showTip(event);
    });
    canvas.addEventListener("pointerleave", () => setText(byId("tip"), ""));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        session.goTo(session.frame);
        this.#left += (event.deltaX || event.deltaY) / this.#pixelsPerFrame();
      } else this.zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 300), this.#timeAt(event.offsetX));
    });
  }

  /** @param {number} factor */
  zoom(factor, around = this.session.frame) {
    const span = clamp(this.#inSight() / factor, 6, Math.max(this.#recorded(), 600));
    this.#left = around - ((around - this.#left) * span) / this.#inSight();
    this.#span = span;
    this.session.onChange();
  }

  render() {
    const { track, frame, start, last, cursor } = this.session;
    const canvas = this.#canvas;
    if (track && track.kind !== this.#planned?.kind) this.#planned = { kind: track.kind, plan: planLanes(track.kind) };
    const plan = track && this.#planned?.plan;
    const height = plan?.height ?? RULER + MARKS;
    canvas.style.height = `${height}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    this.#pen.scale(devicePixelRatio, devicePixelRatio);
    const range = { min: start, max: last, now: frame };
    for (const [name, value] of Object.entries(range)) canvas.setAttribute(`aria-value${name}`, `${value}`);
    if (!track || !plan) return;

    const span = this.#inSight();
    const isOutOfSight = frame < this.#left || frame + 1 > this.#left + span;
    if (cursor === null) this.#left = last + 1 - span;
    else if (frame !== this.#shownFrame && isOutOfSight) {
      this.#left = this.#isScrubbing ? clamp(this.#left, frame + 1 - span, frame) : frame - span / 2;
    }
    this.#left = clamp(this.#left, start, last + 1 - span);
    this.#shownFrame = frame;

    const style = getComputedStyle(canvas);
    const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
    const pen = this.#pen;
    pen.font = `11px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    pen.fillStyle = colour("dim");
    for (const { name, top } of [{ name: "events", top: RULER }, ...plan.lanes])
      pen.fillText(name, 10, top + 8, GUTTER - 16);
    pen.beginPath();
    pen.rect(GUTTER, 0, canvas.clientWidth - GUTTER, height);
    pen.clip();
    this.#drawRuler(colour, height);
    this.#drawVisits(track, plan, colour);
    this.#drawMarks(track, colour);
    this.#drawCursor(colour, height);
  }

  #recorded() {
    return this.session.last + 1 - this.session.start;
  }

  #inSight() {
    return Math.min(this.#span, Math.max(this.#recorded(), this.session.link === "live" ? 120 : 6));
  }

  #pixelsPerFrame() {
    return (this.#canvas.clientWidth - GUTTER - RIGHT_MARGIN) / this.#inSight();
  }

  /** @param {number} x */
  #timeAt(x) {
    return this.#left + (x - GUTTER) / this.#pixelsPerFrame();
  }

  /** Turns times into pixels. */
  #scale() {
    const pixels = this.#pixelsPerFrame();
    return (/** @type {number} */ time) => GUTTER + (time - this.#left) * pixels;
  }

  /**
   * @param {(name: string) => string} colour
   * @param {number} height
   */
  #drawRuler(colour, height) {
    const pen = this.#pen;
    const xOf = this.#scale();
    const least = Math.max(1, 70 / this.#pixelsPerFrame());
    const power = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least) ?? power;
    for (let frame = Math.floor(this.#left / step) * step; frame < this.#left + this.#inSight(); frame += step) {
      pen.fillStyle = colour("line");
      pen.fillRect(Math.round(xOf(frame)), 4, 1, height);
      pen.fillStyle = colour("dim");
      const isWhole = xOf(frame) >= GUTTER && xOf(frame) + 7 * `${frame} `.length < this.#canvas.clientWidth;
      if (isWhole) pen.fillText(`${frame}`, xOf(frame) + 4, 11);
    }
    pen.fillStyle = colour("taken");
    for (const [frame] of this.session.captions) pen.fillRect(xOf(frame), RULER - 4, 5, 3);
  }

  /**
   * @param {Track} track
   * @param {Plan} plan
   * @param {(name: string) => string} colour
   */
  #drawVisits({ kind, visits }, { tops, hues }, colour) {
    const pen = this.#pen;
    const xOf = this.#scale();
    const now = this.session.last + 1;
    const right = this.#left + this.#inSight();
    /** @type {{ x: number, y: number, width: number, state: number, isSuspended: boolean }[]} */
    const bars = [];
    for (const [state, own] of visits.entries()) {
      if (kind.states[state].isRegion) continue;
      const first = countWhile(own, (visit) => visit.end < this.#left);
      const end = countWhile(own, (visit) => visit.start < right);
      let drawnTo = -Infinity;
      for (const visit of own.slice(first, end)) {
        const x = Math.max(xOf(visit.start), GUTTER - 4);
        const width = xOf(Math.min(visit.end, now, right + 1)) - x - 1;
        if (x + width < drawnTo) continue;
        drawnTo = x + Math.max(width, SLIVER);
        bars.push({ x, y: tops[state], width, state, isSuspended: visit.isSuspended });
      }
    }
    // Slivers and suspended states lie on top of the others.
    const layerOf = (/** @type {(typeof bars)[0]} */ bar) => (bar.isSuspended ? 2 : Number(bar.width < SLIVER));
    const lightness = Number(colour("bar-lightness"));
    for (const { x, y, width, state, isSuspended } of bars.sort((a, b) => layerOf(a) - layerOf(b))) {
      const { name, hasChildren } = kind.states[state];
      const hue = hues[state] + ((state % 3) - 1) * 9;
      const isSliver = width < SLIVER;
      pen.fillStyle = `oklch(${isSliver ? 0.68 : lightness + (state % 3) * 0.03} ${hasChildren ? 0.035 : 0.085} ${hue})`;
      if (isSuspended) pen.fillStyle = colour("suspended");
      pen.beginPath();
      pen.roundRect(x, isSuspended ? y + LEVEL - 3 : y, Math.max(width, SLIVER), isSuspended ? 2 : LEVEL - 1, 3);
      pen.fill();
      const start = Math.max(x, GUTTER) + 4;
      const letters = Math.floor((x + width - start - 1) / 6.2);
      if (isSuspended || letters < Math.min(3, name.length)) continue;
      pen.fillStyle = colour("text");
      pen.fillText(name.length > letters ? `${name.slice(0, letters - 1)}…` : name, start, y + 7.5, x + width - start);
    }
  }

  /**
   * @param {Track} track
   * @param {(name: string) => string} colour
   */
  #drawMarks(track, colour) {
    const pen = this.#pen;
    const xOf = this.#scale();
    const moments = track.momentsIn(Math.floor(this.#left), this.#left + this.#inSight());
    /** @type {Map<string, Set<number>>} What went wrong is drawn last. */
    const columns = new Map(
      ["wait", "remark", "handled", "moved", "ignored", "refused"].map((tone) => [tone, new Set()]),
    );
    for (const moment of moments) {
      const tone = this.#tones.get(moment) ?? summary(track.kind, moment).tone;
      this.#tones.set(moment, tone);
      columns.get(tone)?.add(Math.round(xOf(moment.time)));
    }
    const y = RULER + 7;
    for (const [tone, places] of columns) {
      const isNothing = tone === "refused" || tone === "ignored";
      pen.fillStyle = pen.strokeStyle = colour(
        { moved: "taken", refused: "refused", handled: "accent" }[tone] ?? "dim",
      );
      pen.lineWidth = 1.6;
      pen.beginPath();
      for (const x of places) {
        if (tone === "wait") pen.rect(x - 0.5, y + 5, 1, 2);
        else if (isNothing) {
          for (const side of [-3, 3]) {
            pen.moveTo(x - 3, y - side);
            pen.lineTo(x + 3, y + side);
          }
        } else pen.roundRect(x - 1.5, y - 4.5, 3, 9, 1.5);
      }
      if (isNothing) pen.stroke();
      else pen.fill();
    }
  }

  /**
   * @param {(name: string) => string} colour
   * @param {number} height
   */
  #drawCursor(colour, height) {
    const { frame, moment } = this.session;
    const pen = this.#pen;
    const xOf = this.#scale();
    const x = xOf(moment?.time ?? frame + 1);
    pen.fillStyle = colour("text");
    pen.globalAlpha = 0.12;
    pen.fillRect(xOf(frame), 0, xOf(frame + 1) - xOf(frame), height);
    pen.globalAlpha = 1;
    pen.fillRect(x - 0.75, RULER + MARKS - 2, 1.5, height);
    pen.beginPath();
    for (const side of [-5, 5]) pen.lineTo(x + side, RULER - 7);
    pen.lineTo(x, RULER);
    pen.fill();
  }

  /** @param {PointerEvent} event */
  #momentAt({ offsetX, offsetY }) {
    if (offsetY < RULER - 4 || offsetY > RULER + MARKS) return undefined;
    const time = this.#timeAt(offsetX);
    const reach = 6 / this.#pixelsPerFrame();
    const near = this.session.track?.momentsIn(Math.floor(time - reach), time + reach) ?? [];
    const distance = (/** @type {Moment} */ moment) =>
      Math.abs(moment.time - time) + (moment.note.type === "ran" ? reach : 0);
    return near.sort((a, b) => distance(a) - distance(b))[0];
  }

  /** @param {PointerEvent} event */
  #showTip(event) {
    const { track, last } = this.session;
    const tip = byId("tip");
    const moment = this.#momentAt(event);
    const time = this.#timeAt(event.offsetX);
    const reach = SLIVER / this.#pixelsPerFrame();
    const texts = [];
    if (track && moment) {
      const { cause, effect } = summary(track.kind, moment);
      texts.push(`${cause.slice(0, 80)} ${effect}, in frame ${moment.frame}`);
    }
    for (const [state, top] of this.#planned?.plan.tops.entries() ?? []) {
      if (!track || event.offsetY < top || event.offsetY >= top + LEVEL || track.kind.states[state].isRegion) continue;
      const visit = track.visits[state].findLast(({ start }) => start <= time);
      if (!visit || time > Math.max(Math.min(visit.end, last + 1), visit.start + reach)) continue;
      const frames = Math.floor(Math.min(visit.end, last)) - Math.floor(visit.start);
      const length = frames === 0 ? "less than a frame" : `${frames} frame${frames === 1 ? "" : "s"}`;
      const name = `${track.kind.states[state].name}${visit.isSuspended ? " (suspended)" : ""}`;
      texts.push(`${name}: ${length} from frame ${Math.floor(visit.start)}`);
    }
    setText(tip, texts.join("\n"));
    tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${event.clientY - tip.offsetHeight - 8}px`;
  }
}
