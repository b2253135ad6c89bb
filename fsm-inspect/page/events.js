// The list of what happened, newest first. The chosen line opens to explain itself.

/** @import { Kind } from "./protocol.js" */
/** @import { Session } from "./session.js" */
/** @import { Fold, Moment } from "./track.js" */
import { button, byId, countWhile, html, inputById, list, refill, setText } from "./dom.js";
import { leavesText, nameOf } from "./kind.js";
import { waitText } from "./snapshot.js";
import { explain, wasRefused } from "./why.js";

/** How many lines there are before and after the frame that is shown. */
const OLDER_LINES = 150;
const NEWER_LINES = 30;

/** @typedef {"moved" | "handled" | "refused" | "ignored" | "wait" | "remark"} Tone */

/**
 * A moment in a few words.
 *
 * @param {Kind} kind
 * @param {Moment} moment
 * @returns {{ cause: string, effect: string, tone: Tone }}
 */
export function summary(kind, moment) {
  const { note, rows, changes, after } = moment;
  const arrived = changes.filter(({ type }) => type === "entered" || type === "resumed").map(({ state }) => state);
  const isKept = rows.some((row) => kind.transitions[row].cause === "buffer");
  /** @type {{ effect: string, tone: Tone }} */
  const outcome =
    arrived.length > 0
      ? { effect: `→ ${leavesText(kind, arrived)}`, tone: "moved" }
      : { effect: isKept ? "buffered" : "handled", tone: "handled" };
  const now = leavesText(kind, after);
  switch (note.type) {
    case "event":
      if (note.taken) return { cause: note.text, ...outcome };
      if (wasRefused(kind, note.guards)) return { cause: note.text, effect: "refused", tone: "refused" };
      return { cause: note.text, effect: "ignored", tone: "ignored" };
    case "taken": {
      if (note.row === null) return { cause: "goto", ...outcome };
      const { cause, trigger, manner, written } = kind.transitions[note.row];
      const condition = written.guard?.operands.join(" && ").replaceAll("self.", "");
      const call = cause === "goto" ? `${manner || "goto"} ${trigger}` : trigger;
      return { cause: cause === "when" ? `when ${condition}` : call, ...outcome };
    }
    case "refused":
      return { cause: kind.transitions[note.row].trigger, effect: "refused", tone: "refused" };
    case "ran":
      return { cause: waitText(note.wait ?? "sequence ended"), effect: nameOf(kind, note.state), tone: "wait" };
    case "expired":
      return { cause: note.text, effect: "expired in the buffer", tone: "ignored" };
    case "came":
      return { cause: "first seen", effect: now, tone: "remark" };
    case "went":
      return { cause: "no longer watched", effect: "", tone: "remark" };
    case "replaced":
      return { cause: "replaced", effect: now, tone: "remark" };
    case "jumped":
      return { cause: "changed unseen", effect: `→ ${now}`, tone: "remark" };
    case "overflowed":
      return { cause: "more than could be recorded", effect: "", tone: "remark" };
    default:
      return { cause: "started", ...outcome };
  }
}

export class EventsView {
  /** @type {(Fold | [number, string])[]} Folds and captions. */
  #lines = [];
  /** @type {Moment | null} */
  #revealed = null;
  #isPointedAt = false;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    byId("filter").addEventListener("input", () => session.onChange());
    for (const type of ["pointerenter", "pointerleave"]) {
      byId("events").addEventListener(type, () => {
        this.#isPointedAt = type === "pointerenter";
        session.onChange();
      });
    }
  }

  render() {
    const { track, moment, cursor, link, status } = this.session;
    const panel = byId("events");
    // Lines that move cannot be clicked.
    const isHeld = this.#isPointedAt && cursor === null && link === "live" && !status.isPaused;
    if (!isHeld || panel.children.length === 0) this.#lines = this.#pick();
    panel.classList.toggle("explaining", moment !== null);
    list(
      panel,
      this.#lines.filter((line) => Array.isArray(line) || line.moments.length > 0),
      (line) => line,
      (line) => (Array.isArray(line) ? this.#caption(line) : this.#line(line)),
      (element, line) => !Array.isArray(line) && track && this.#update(element, track.kind, line),
    );
    if (moment !== this.#revealed) {
      const chosen = panel.querySelector(".chosen");
      chosen?.scrollIntoView({ block: chosen.clientHeight > panel.clientHeight ? "start" : "nearest" });
    }
    this.#revealed = moment;
  }

  #pick() {
    const { track, frame, captions, moment } = this.session;
    if (!track) return [];
    const words = inputById("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
    const isFound = (/** @type {Fold} */ fold) =>
      matches(Object.values(summary(track.kind, fold.moments[0])).join(" "));
    const folds = words.length > 0 ? track.folds.filter(isFound) : track.folds;
    const passed = countWhile(folds, (fold) => fold.moments[0].time < (moment?.time ?? frame + 1));
    const near = folds.slice(Math.max(0, passed - OLDER_LINES), passed + NEWER_LINES);
    const said = captions.filter(([, text]) => matches(text));
    const passedCaptions = countWhile(said, ([number]) => number <= frame);
    const nearCaptions = said.slice(Math.max(0, passedCaptions - OLDER_LINES), passedCaptions + NEWER_LINES);
    const timeOf = (/** @type {Fold | [number, string]} */ line) =>
      Array.isArray(line) ? line[0] : line.moments[0].time;
    return [...near, ...nearCaptions].sort((a, b) => timeOf(b) - timeOf(a));
  }

  /** @param {[number, string]} caption */
  #caption([frame, text]) {
    const parts = [html("span", "frame", `${frame}`), html("span", "cause", text)];
    return html(
      "li",
      "caption",
      button("moment", () => this.session.goTo(frame), ...parts),
    );
  }

  /** @param {Fold} fold */
  #line(fold) {
    const choose = () => {
      const moment = this.#nearest(fold);
      if (moment === this.session.moment) this.session.goTo(moment.frame);
      else this.session.goToMoment(moment);
    };
    const parts = ["frame", "cause", "count", "effect"].map((name) => html("span", name));
    return html("li", {}, button("moment", choose, ...parts), html("div", "why"));
  }

  /**
   * The repeat that stands for a fold: the last one up to the moment that is shown.
   *
   * @param {Fold} fold
   */
  #nearest({ moments }) {
    const now = this.session.moment?.time ?? this.session.frame + 1;
    return moments[Math.max(0, countWhile(moments, ({ time }) => time <= now) - 1)];
  }

  /**
   * @param {HTMLElement} element
   * @param {Kind} kind
   * @param {Fold} fold
   */
  #update(element, kind, fold) {
    const { session } = this;
    const moment = this.#nearest(fold);
    const isChosen = moment === session.moment;
    const { cause, effect, tone } = summary(kind, moment);
    const [line, why] = element.children;
    const count = fold.moments.length > 1 ? `×${fold.moments.length}` : "";
    const texts = [`${isChosen ? moment.frame : fold.moments[0].frame}`, cause, count, effect];
    for (const [position, text] of texts.entries()) setText(line.children[position], text);
    const classes = `${tone}${isChosen ? " chosen" : ""}${moment.frame > session.frame ? " later" : ""}`;
    if (element.className !== classes) {
      element.className = classes;
      line.setAttribute("aria-expanded", String(isChosen));
    }
    refill(why, isChosen ? `${moment.time}` : "", () => (isChosen ? explain(session, kind, moment) : []));
  }
}
