// The card for the state or transition that was chosen in the chart, and the list of breakpoints.

/** @import { Breakpoint, Kind } from "./protocol.js" */
/** @import { Part, Session } from "./session.js" */
/** @import { Track } from "./track.js" */
import { send } from "./connection.js";
import { button, byId, html, list, refill } from "./dom.js";
import { nameOf, rowsOf } from "./kind.js";
import { siteLink, transitionCode } from "./why.js";

/**
 * @param {Kind} kind
 * @param {Breakpoint} breakpoint
 */
export function breakpointText(kind, { on, positions: [position] }) {
  if (on !== "take") return `${on === "enter" ? "entering" : "leaving"} ${nameOf(kind, position)}`;
  const { trigger, source } = kind.transitions[position];
  return `${trigger} in ${nameOf(kind, source)}`;
}

/** @param {Breakpoint} breakpoint */
function breakpointId({ kind, name, on, positions }) {
  return JSON.stringify([kind, name, on, positions]);
}

export class DetailsView {
  /** Whether new breakpoints are for every machine of the type. */
  #isForAll = false;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  render() {
    const { track, part, view, status, link, entry, active, kinds } = this.session;
    const card = byId("details");
    card.hidden = !track || !part || view !== "chart";
    if (track && part) {
      refill(card, JSON.stringify([track.key, track.reached, part, link, this.#isForAll]), () =>
        this.#card(track, part),
      );
      for (const line of card.querySelectorAll("[data-row]")) {
        const row = Number(line.getAttribute("data-row"));
        const { source, cause } = track.kind.transitions[row];
        const isPolled = (cause === "when" || cause === "done") && (source === null || active.includes(source));
        const verdicts = isPolled ? (entry?.conditions ?? []) : [];
        refill(line, verdicts.join(), () => [transitionCode(track.kind, row, verdicts)]);
      }
      const set = status.breakpoints.map(breakpointId);
      for (const toggle of card.querySelectorAll("[data-breakpoint]")) {
        toggle.setAttribute("aria-pressed", String(set.includes(toggle.getAttribute("data-breakpoint") ?? "")));
      }
    }
    list(byId("breakpoints"), link === "live" ? status.breakpoints : [], breakpointId, (breakpoint) => {
      const kind = kinds.get(breakpoint.kind);
      const text = kind ? `${breakpoint.name ?? `any ${kind.name}`}: ${breakpointText(kind, breakpoint)}` : "";
      return button({ class: "chip", title: "Remove this breakpoint" }, () => this.#toggle(breakpoint), text, " ×");
    });
  }

  /** @param {Breakpoint} breakpoint */
  #toggle(breakpoint) {
    const { status } = this.session;
    const others = status.breakpoints.filter((other) => breakpointId(other) !== breakpointId(breakpoint));
    status.breakpoints = others.length < status.breakpoints.length ? others : [...others, breakpoint];
    send({ command: "setBreakpoints", breakpoints: status.breakpoints });
    this.session.onChange();
  }

  /**
   * @param {Track} track
   * @param {Part} part
   */
  #card({ kind, key, reached }, part) {
    const { session } = this;
    /** @type {(text: string, on: Breakpoint["on"], positions: number[]) => HTMLElement} */
    const toggle = (text, on, positions) => {
      const breakpoint = { kind: key.kind, name: this.#isForAll ? null : key.name, on, positions };
      return button({ "data-breakpoint": breakpointId(breakpoint) }, () => this.#toggle(breakpoint), text);
    };
    const isState = "state" in part;
    const state = isState ? part.state : kind.transitions[part.rows[0]].source;
    const rows = isState ? rowsOf(kind, state) : part.rows;
    const toggles = isState
      ? [toggle("Break on entry", "enter", [part.state]), toggle("Break on exit", "leave", [part.state])]
      : [toggle("Break when taken", "take", part.rows)];
    const widen = () => {
      this.#isForAll = !this.#isForAll;
      session.onChange();
    };
    const scope = button({ class: "quiet", "aria-pressed": String(this.#isForAll) }, widen, `in any ${kind.name}`);
    const lines = rows.map((row) =>
      html(
        "div",
        "transition",
        html("span", { "data-row": row }),
        !reached.transitions[row] && html("span", "tag", "never taken"),
        siteLink(session, kind.transitions[row].written.site),
      ),
    );
    return [
      html(
        "div",
        "heading",
        html("b", {}, isState ? nameOf(kind, state) : `From ${state === null ? "any state" : nameOf(kind, state)}`),
        isState && !reached.states[part.state] && html("span", "tag", "never entered"),
        isState && siteLink(session, kind.states[part.state].site),
        button({ class: "close quiet", "aria-label": "Close" }, () => session.showPart(null), "×"),
      ),
      html("div", "transitions", ...lines),
      session.link === "live" && html("div", "toggles", ...toggles, scope),
    ];
  }
}
