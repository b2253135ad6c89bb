// The fields, timers, waits and locals of the frame that is shown.

/** @import { Kind } from "./protocol.js" */
/** @import { Session } from "./session.js" */
/** @import { Item, Scope } from "./snapshot.js" */
import { button, byId, html, list, refill, setText } from "./dom.js";
import { hueOf, nameOf } from "./kind.js";
import { scopesOf, shareLeft, shortTime } from "./snapshot.js";

/** A change stays marked for this many frames, more faintly, so that it can be seen at full speed. */
const MARKED_FRAMES = 30;

/** A longer value gets the panel's whole width, and a struct a line for each of its fields. */
const SHORT_VALUE = 32;

/**
 * A value's words, and what is between them.
 *
 * @param {string} value
 */
function wordsOf(value) {
  let depth = 0;
  const isLongStruct = value.length > SHORT_VALUE && /^[\w:]+ \{/.test(value);
  return (value.match(/"(?:\\.|[^"\\])*"|, | ?\}|\{ |[^\s,(){}[\]]+|./gs) ?? []).map((word) => {
    depth += Number(["{ ", "(", "["].includes(word)) - Number([" }", ")", "]"].includes(word));
    return isLongStruct && depth === 1 && (word === "{ " || word === ", ") ? `${word}\n  ` : word;
  });
}

/**
 * `value`, with the words that differ from `earlier` marked.
 *
 * @param {string} value
 * @param {string | undefined} earlier
 */
function withChanges(value, earlier) {
  const old = wordsOf(earlier ?? value);
  const isSame = (/** @type {string} */ word, /** @type {number} */ at) => word.trim() === old[at]?.trim();
  const words = wordsOf(value).map((word, position) => (isSame(word, position) ? word : html("mark", {}, word)));
  return [
    html("span", {}, ...words),
    earlier !== undefined && earlier.length <= 12 && html("span", "was", `was ${earlier}`),
  ];
}

export class ValuesView {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  render() {
    const { track, scopes, frame, run } = this.session;
    setText(byId("values-moment"), track && this.session.cursor !== null ? `at the end of frame ${frame}` : "");
    /** @type {(frame: number) => Map<string, string>} */
    const valuesAt = (frame) => {
      const snapshot = track?.entryAt(frame)?.snapshot;
      const items = track && snapshot ? scopesOf(track.kind, snapshot).flatMap((scope) => scope.items) : [];
      return new Map(items.map(({ id, value }) => [id, value]));
    };
    const before = valuesAt(frame - 1);
    const earlier = valuesAt(Math.max(frame - MARKED_FRAMES, track?.entries[0]?.frame ?? 0));
    const isShown = (/** @type {Scope} */ { items, status, state }) =>
      items.length > 0 || (status === "suspended" && state !== null && !track?.kind.states[state].isRegion);
    list(
      byId("values"),
      scopes.filter(isShown),
      (scope) => `${run} ${track?.kind.number} ${scope.id}`,
      (scope) => html("section", `scope ${scope.status}`, track && this.#heading(track.kind, scope), html("div", {})),
      (element, { items }) =>
        list(
          element.children[1],
          items,
          (item) => `${item.id} ${item.site?.line}`,
          (item) => this.#line(item),
          (line, item) => showValue(line, item, before.get(item.id), earlier.get(item.id)),
        ),
    );
  }

  /**
   * @param {Kind} kind
   * @param {Scope} scope
   */
  #heading(kind, { state, status, height }) {
    const name = status === "buffered" ? "Buffered events" : nameOf(kind, state);
    const tag = {
      active: "",
      buffered: "",
      inactive: "not active",
      suspended: `suspended, ${height + 1} from the bottom`,
    };
    const heading = html("h3", {}, name, tag[status] && html("span", "tag", tag[status]));
    if (state !== null) heading.style.setProperty("--hue", String(hueOf(kind, state)));
    return heading;
  }

  /** @param {Item} item */
  #line({ role, name, depth, site }) {
    const label = site
      ? button("name site", () => this.session.showView("source", site), name)
      : html("span", "name", name);
    label.style.paddingLeft = `${depth * 10}px`;
    return html("div", `item ${role}`, label, html("code", "value"));
  }
}

/**
 * @param {HTMLElement} line
 * @param {Item} item
 * @param {string | undefined} before Its value in the frame before.
 * @param {string | undefined} earlier Its value some frames ago.
 */
function showValue(line, { name, role, value, progress }, before, earlier) {
  // A clock that stood out would hide what matters.
  const canStandOut = (role === "field" || role === "local") && name !== "state_time";
  const old = canStandOut ? [before, earlier].find((other) => other !== undefined && other !== value) : undefined;
  const left = progress && `${shortTime(progress.left)} of ${shortTime(progress.delay)} left`;
  line.classList.toggle("changed", old !== undefined && old === before);
  line.classList.toggle("wide", role !== "wait" && value.length > SHORT_VALUE);
  line.style.setProperty("--left", `${progress ? shareLeft(progress) * 100 : 0}%`);
  refill(line.children[1], `${value}\n${old}\n${left}`, () => [
    ...withChanges(value, old),
    left && html("span", "left", left),
  ]);
}
