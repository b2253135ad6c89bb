// Draws the chart once for each type of machine, and then marks it for the frame that is shown.

/** @import { Kind, Label, Layout, Rect } from "./protocol.js" */
/** @import { Part, Session } from "./session.js" */
/** @import { Item } from "./snapshot.js" */
/** @import { Track } from "./track.js" */
import { byId, setText, svg } from "./dom.js";
import { hueOf, siteText, transitionText } from "./kind.js";
import { shareLeft, shortTime } from "./snapshot.js";
import { Viewport } from "./viewport.js";
import { refusedRows } from "./why.js";

/** A transition stays lit for this many frames, so that it can be seen at full speed. */
const LIT_FRAMES = 30;
const COUNTDOWN_ROOM = 26;
/** That of a box with nothing but its title. */
const PLAIN_HEIGHT = 26;
const HEAD_LENGTH = 6;

/** @typedef {{ label: Label, element: SVGElement, text: SVGElement, bar: SVGElement, time: SVGElement }} DrawnLabel */

export class ChartView {
  #content = svg("g", {});
  /** @type {Layout | undefined} */
  #layout;
  /** @type {{ state: number, element: SVGElement }[]} */
  #states = [];
  /** @type {{ rows: number[], element: SVGElement }[]} */
  #arrows = [];
  /** @type {DrawnLabel[]} */
  #labels = [];

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const picture = svg("svg", { role: "group", "aria-label": "Chart" }, this.#content);
    picture.addEventListener("click", (event) => event.target === picture && session.showPart(null));
    byId("chart").append(picture);
    this.viewport = new Viewport(byId("chart"), this.#content);
  }

  render() {
    const { track, layouts, view } = this.session;
    if (view !== "chart") return;
    const layout = track && layouts.get(track.kind.number);
    if (layout !== this.#layout) {
      this.#layout = layout;
      this.#content.replaceChildren();
      if (track && layout) this.#draw(track.kind, layout);
    }
    if (track && layout) this.#mark(track);
  }

  /**
   * @param {Kind} kind
   * @param {Layout} layout
   */
  #draw(kind, layout) {
    this.#states = layout.boxes.map((box) => ({ state: box.state, element: this.#drawState(kind, box) }));
    this.#arrows = layout.arrows.map(({ rows, points }) => ({ rows, element: drawArrow(points) }));
    this.#labels = layout.labels.map((label) => this.#drawLabel(kind, label));
    for (const { element } of [...this.#states, ...this.#arrows, ...this.#labels]) this.#content.append(element);
    for (const { rows, element } of this.#arrows)
      element.addEventListener("click", () => this.session.showPart({ rows }));
    const texts = [...this.#content.querySelectorAll("text")];
    const tooWide = texts.filter((text) => text.getComputedTextLength() > Number(text.dataset.room));
    for (const text of tooWide) text.setAttribute("textLength", text.dataset.room ?? "");
    this.viewport.fit(layout);
  }

  /**
   * @param {Kind} kind
   * @param {Rect & { state: number }} box
   */
  #drawState(kind, box) {
    const { name, isRegion, isInitial, isFinal, hasChildren, site } = kind.states[box.state];
    const { x, y, width, height } = box;
    const indent = isInitial ? 18 : height > PLAIN_HEIGHT ? 8 : 14;
    const title = { x: x + indent, y: y + 18, "data-room": width - indent - 4, lengthAdjust: "spacingAndGlyphs" };
    const element = svg(
      "g",
      { class: `state ${isRegion ? "region" : hasChildren ? "parent" : "leaf"}`, "data-state": name },
      svg("title", {}, `${name}\n${siteText(site)}`),
      svg("rect", { x, y, width, height, rx: 7 }),
      isFinal && svg("rect", { class: "final", x: x + 2.5, y: y + 2.5, width: width - 5, height: height - 5, rx: 5 }),
      isInitial && svg("circle", { cx: x + 10, cy: y + 13, r: 3 }),
      svg("text", title, name),
    );
    element.style.setProperty("--hue", String(hueOf(kind, box.state)));
    this.#makeButton(element, name, box, { state: box.state });
    return element;
  }

  /**
   * @param {Kind} kind
   * @param {Label} label
   * @returns {DrawnLabel}
   */
  #drawLabel(kind, label) {
    const { x, y, width, height, rows, role } = label;
    const isTimer = role === "wait" || ["after", "every"].includes(kind.transitions[rows[0]].cause);
    const isCentred = !isTimer && (role === "arrow" || role === "anywhere");
    const place = {
      x: x + (isCentred ? width / 2 : 4),
      y: y + 12.5,
      "text-anchor": isCentred ? "middle" : "start",
      "data-room": width - 6 - (isTimer ? COUNTDOWN_ROOM : 0),
      lengthAdjust: "spacingAndGlyphs",
    };
    const description = rows.map((row) => transitionText(kind, row)).join("\n") || "sequence";
    const text = svg("text", place, label.text);
    const bar = svg("rect", { class: "bar", x, y, width: 0, height, rx: 4 });
    const time = svg("text", { class: "time", x: x + width - 3, y: y + 12.5, "text-anchor": "end" });
    const back = svg("rect", { class: "back", x, y, width, height, rx: 4 });
    const element = svg("g", `label ${role}`, svg("title", {}, description), back, bar, text, time);
    if (isTimer) element.classList.add("timer");
    if (role !== "wait") this.#makeButton(element, description, label, { rows });
    else element.addEventListener("click", () => this.session.showView("source", this.#waitOf(label)?.site));
    return { label, element, text, bar, time };
  }

  /**
   * @param {SVGElement} element
   * @param {string} name
   * @param {Rect} rect
   * @param {Part} part
   */
  #makeButton(element, name, rect, part) {
    element.setAttribute("role", "button");
    element.setAttribute("tabindex", "0");
    element.setAttribute("aria-label", name);
    element.addEventListener("click", () => this.session.showPart(part));
    element.addEventListener("focus", () => element.matches(":focus-visible") && this.viewport.reveal(rect));
    element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      this.session.showPart(part);
      requestAnimationFrame(() => byId("details").focus());
    });
  }

  /** @param {Label} label */
  #waitOf(label, scopes = this.session.scopes) {
    const own = scopes.filter((scope) => scope.state === label.state && scope.status !== "buffered");
    const scope = own.find((scope) => scope.status === "active") ?? own.at(-1);
    return scope?.items.findLast((item) => item.role === "wait");
  }

  /** @param {Track} track */
  #mark(track) {
    const { active, scopes, moment, frame, part, status } = this.session;
    const breakpoints = status.breakpoints.filter(
      ({ kind, name }) => kind === track.key.kind && (name ?? track.key.name) === track.key.name,
    );
    /** @type {(position: number, isRow: boolean) => boolean} */
    const breaksAt = (position, isRow) =>
      breakpoints.some(({ on, positions }) => (on === "take") === isRow && positions.includes(position));
    const suspended = scopes.filter((scope) => scope.status === "suspended").map((scope) => scope.state);
    for (const { state, element } of this.#states) {
      setClasses(element, {
        active: active.includes(state),
        suspended: suspended.includes(state) && !active.includes(state),
        never: !track.reached.states[state],
        chosen: part !== null && "state" in part && part.state === state,
        breaks: breaksAt(state, false),
      });
    }

    const recent = moment ? [moment] : track.momentsIn(frame - LIT_FRAMES, frame);
    const moves = recent.filter((other) => other.rows.length > 0);
    const taken = moves.filter((other) => other.frame === moves.at(-1)?.frame).flatMap((other) => other.rows);
    const refused = moment ? refusedRows(track.kind, moment) : [];
    /** @type {(element: SVGElement, rows: number[]) => void} */
    const markRows = (element, rows) => {
      const source = track.kind.transitions[rows[0]].source;
      setClasses(element, {
        armed: source === null || active.includes(source),
        taken: rows.some((row) => taken.includes(row)),
        refused: rows.some((row) => refused.includes(row)),
        never: !rows.some((row) => track.reached.transitions[row]),
        chosen: part !== null && "rows" in part && rows.some((row) => part.rows.includes(row)),
        breaks: rows.some((row) => breaksAt(row, true)),
      });
    };
    for (const { element, rows } of this.#arrows) markRows(element, rows);

    const timers = scopes.flatMap((scope) => scope.items).filter((item) => item.role === "timer");
    for (const drawn of this.#labels) {
      const { label, element, text } = drawn;
      const item =
        label.role === "wait" ? this.#waitOf(label, scopes) : timers.find(({ row }) => row === label.rows[0]);
      showProgress(drawn, item);
      if (label.role === "wait") {
        const wait = item?.value.replaceAll("self.", "") ?? label.text;
        const room = item?.progress ? 17 : 22;
        setText(text, wait.length > room ? `${wait.slice(0, room - 1)}…` : wait);
        setClasses(element, { armed: item !== undefined });
      } else markRows(element, label.rows);
    }
  }
}

/**
 * @param {Element} element
 * @param {Record<string, boolean>} classes
 */
function setClasses(element, classes) {
  for (const [name, isSet] of Object.entries(classes)) element.classList.toggle(name, isSet);
}

/**
 * @param {DrawnLabel} drawn
 * @param {Item | undefined} item
 */
function showProgress({ label, bar, time }, item) {
  const width = String(item?.progress ? shareLeft(item.progress) * label.width : 0);
  if (bar.getAttribute("width") !== width) bar.setAttribute("width", width);
  setText(time, item?.progress ? shortTime(item.progress.left) : "");
}

/**
 * A line with round corners, and its head.
 *
 * @param {[number, number][]} route
 */
function drawArrow(route) {
  /** @typedef {[number, number]} Point */
  /** @type {(from: Point, to: Point) => number} */
  const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);
  /** @type {(from: Point, to: Point, length: number) => Point} */
  const towards = (from, to, length) => {
    const share = length / distance(from, to);
    return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
  };
  const points = route.filter((point, position) => position === 0 || distance(route[position - 1], point) > 0.01);
  let line = `M${points[0]}`;
  for (let position = 1; position < points.length - 1; position++) {
    const [previous, corner, next] = points.slice(position - 1, position + 2);
    const radius = Math.min(7, distance(previous, corner) / 2, distance(corner, next) / 2);
    line += `L${towards(corner, previous, radius)}Q${corner} ${towards(corner, next, radius)}`;
  }
  const [last, tip] = points.slice(-2);
  const [x, y] = towards(tip, last, HEAD_LENGTH);
  const sideX = (y - tip[1]) * 0.58;
  const sideY = (tip[0] - x) * 0.58;
  const head = `M${tip}L${x + sideX} ${y + sideY}L${x - sideX} ${y - sideY}Z`;
  const path = `${line}L${towards(tip, last, 2)}`;
  return svg("g", "link", svg("path", { class: "line", d: path }), svg("path", { class: "head", d: head }));
}
