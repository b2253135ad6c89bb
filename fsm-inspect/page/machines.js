// The list of machines. Only the rows in sight are elements, so it can hold any number.

/** @import { Row } from "./protocol.js" */
/** @import { Session } from "./session.js" */
import { button, byId, clamp, html, inputById, list, setText } from "./dom.js";
import { leavesText } from "./kind.js";
import { idOf } from "./session.js";
import { statesOf } from "./snapshot.js";

const ROW_HEIGHT = 24;

export class MachinesView {
  /** @type {Row[]} */
  #found = [];
  #version = "";

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    byId("machine-scroller").addEventListener("scroll", () => session.onChange());
    byId("search").addEventListener("input", () => session.onChange());
    byId("search").addEventListener("keydown", (event) => {
      if (event.key === "ArrowDown" || event.key === "ArrowUp") this.move(event.key === "ArrowDown" ? 1 : -1);
      if (event.key === "Enter") this.move(0);
    });
  }

  /**
   * Chooses the machine that many rows further down.
   *
   * @param {number} steps
   */
  move(steps) {
    this.#search();
    const current = this.#found.findIndex((row) => this.#isChosen(row));
    const position = clamp(current < 0 ? 0 : current + steps, 0, this.#found.length - 1);
    if (!this.#found[position]) return;
    this.session.choose(this.#found[position].key);
    const scroller = byId("machine-scroller");
    const top = position * ROW_HEIGHT;
    scroller.scrollTop = clamp(scroller.scrollTop, top + ROW_HEIGHT - scroller.clientHeight, top);
  }

  render() {
    const { session } = this;
    this.#search();
    const total = session.rows.size.toLocaleString("en");
    const isAll = this.#found.length === session.rows.size;
    setText(byId("machine-count"), isAll ? total : `${this.#found.length.toLocaleString("en")} of ${total}`);
    const scroller = byId("machine-scroller");
    const rows = byId("machine-rows");
    rows.style.height = `${this.#found.length * ROW_HEIGHT}px`;
    const first = Math.max(0, Math.floor(scroller.scrollTop / ROW_HEIGHT) - 2);
    rows.style.paddingTop = `${first * ROW_HEIGHT}px`;
    list(
      rows,
      this.#found.slice(first, first + Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 5),
      ({ key }) => `${session.run} ${idOf(key)}`,
      ({ key }) =>
        button(
          { class: "machine", title: key.name },
          () => session.choose(key),
          html("b", {}, key.name),
          html("span", "kind", session.kinds.get(key.kind)?.name),
          html("span", "states"),
        ),
      (element, row) => {
        const active = this.#activeOf(row);
        const kind = session.kinds.get(row.key.kind);
        setText(element.children[2], kind && active.length > 0 ? leavesText(kind, active) : "gone");
        element.classList.toggle("gone", active.length === 0);
        element.setAttribute("aria-current", String(this.#isChosen(row)));
      },
    );
  }

  /** @param {Row} row */
  #isChosen({ key }) {
    const { track } = this.session;
    return key.name === track?.key.name && key.kind === track.key.kind;
  }

  /**
   * The states in the frame that is shown, if the page has that machine's past, and otherwise the latest.
   *
   * @param {Row} row
   */
  #activeOf(row) {
    const track = this.session.tracks.get(idOf(row.key));
    return track && !track.hasMore
      ? statesOf(track.entryAt(this.session.frame)?.snapshot ?? null, "active")
      : row.active;
  }

  #search() {
    const { rows, rowsVersion, kinds } = this.session;
    const words = inputById("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const version = `${rowsVersion} ${words}`;
    if (version === this.#version) return;
    this.#version = version;
    const matches = (/** @type {Row} */ { key, active }) => {
      const kind = kinds.get(key.kind);
      const text = [key.name, kind?.name, ...active.map((state) => kind?.states[state].name)].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    };
    this.#found = [...rows.values()].filter((row) => words.length === 0 || matches(row));
    this.#found.sort((a, b) => Number(a.goneAt !== null) - Number(b.goneAt !== null) || a.order - b.order);
  }
}
