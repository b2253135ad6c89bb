// One machine's past: its entries, and the visits and moments that follow from them.

/** @import { Coverage, Key, Kind, Note, Piece, Snapshot, Verdict } from "./protocol.js" */
import { countWhile } from "./dom.js";
import { bufferedIn, statesOf } from "./snapshot.js";

/**
 * @typedef {{ frame: number, snapshot: Snapshot | null, conditions: Verdict[] }} Entry
 *
 * A stay in a state. The frame `n` lasts from the time `n` to `n + 1`.
 * @typedef {{ start: number, end: number, isSuspended: boolean }} Visit
 *
 * @typedef {object} Moment One thing that happened, with all that it set off at once.
 * @property {Note | { type: "came" | "went" | "jumped" } | { type: "expired", text: string }} note
 * @property {number} frame
 * @property {number} time
 * @property {number[]} rows The transitions that were taken.
 * @property {number[]} before The active states.
 * @property {number[]} after
 * @property {{ state: number, type: string }[]} changes
 *
 * A moment and its repeats, while no state changes.
 * @typedef {{ signature: string, moments: Moment[] }} Fold
 */

/** How many different moments can take turns and still be folded. */
const FOLDS_IN_TURN = 8;

export class Track {
  /** @type {Entry[]} */
  entries = [];
  /** @type {Moment[]} */
  moments = [];
  /** @type {Fold[]} */
  folds = [];
  /** @type {Coverage} */
  reached = { states: [], transitions: [] };
  hasMore = true;
  /** @type {number[]} */
  #active = [];
  /** @type {Fold[]} */
  #openFolds = [];

  /**
   * @param {Key} key
   * @param {Kind} kind
   * @param {number} first The oldest frame that it knows of.
   */
  constructor(key, kind, first) {
    this.key = key;
    this.kind = kind;
    this.first = first;
    /** @type {Visit[][]} For each state, in order. */
    this.visits = kind.states.map(() => []);
  }

  /** @param {Piece} piece */
  extend({ entries, reached, hasMore }) {
    this.reached = reached;
    this.hasMore = hasMore;
    for (const { frame, shape, values, conditions, notes } of entries) {
      const previous = this.entries.at(-1);
      if (previous && previous.frame >= frame) continue;
      const snapshot = values === null ? null : { shape: shape ?? previous?.snapshot?.shape ?? [], values };
      this.entries.push({ frame, snapshot, conditions: conditions ?? previous?.conditions ?? [] });
      if (notes || shape || !snapshot) this.#follow(frame, notes ?? [], snapshot, previous?.snapshot ?? null);
    }
  }

  /** @param {number} frame */
  entryAt(frame) {
    return this.entries[countWhile(this.entries, (entry) => entry.frame <= frame) - 1];
  }

  /**
   * The moments from the start of the frame `first` to the end of `last`.
   *
   * @param {number} first
   * @param {number} last
   */
  momentsIn(first, last) {
    const start = countWhile(this.moments, (moment) => moment.frame < first);
    const end = countWhile(this.moments, (moment) => moment.frame <= last);
    return this.moments.slice(start, end);
  }

  /** @param {number} first */
  dropBefore(first) {
    this.first = first;
    this.entries.splice(0, countWhile(this.entries, (entry) => entry.frame <= first) - 1);
    for (const moments of [this.moments, ...this.folds.map((fold) => fold.moments)]) {
      const old = countWhile(moments, (moment) => moment.frame < first);
      moments.splice(0, old);
    }
    this.folds = this.folds.filter((fold) => fold.moments.length > 0);
    this.#openFolds = this.#openFolds.filter((fold) => fold.moments.length > 0);
    this.visits = this.visits.map((visits) => visits.filter((visit) => visit.end > first));
  }

  /**
   * @param {number} frame
   * @param {Note[]} notes
   * @param {Snapshot | null} snapshot
   * @param {Snapshot | null} previous
   */
  #follow(frame, notes, snapshot, previous) {
    const moments = this.#group(frame, notes);
    if (snapshot) moments.push(...this.#expired(notes, snapshot, previous).map((note) => newMoment(note, frame)));
    const final = statesOf(snapshot, "active");
    if (!snapshot) moments.push(newMoment({ type: "went" }, frame));
    else if (!previous) moments.unshift(newMoment({ type: "came" }, frame));

    let active = this.#active;
    for (const [position, moment] of moments.entries()) {
      moment.before = active;
      if (moment.note.type === "came" || moment.note.type === "replaced") {
        active = moments.slice(position).reduceRight((later, next) => applied(later, next, false), final);
      }
      active = moment.note.type === "went" ? [] : applied(active, moment, true);
      moment.after = active;
    }
    if (active.join() !== final.join()) {
      moments.push({ ...newMoment({ type: "jumped" }, frame), before: active, after: final });
    }
    this.#active = final;

    for (const [position, moment] of moments.entries()) {
      moment.time = frame + (position + 0.5) / moments.length;
      this.moments.push(moment);
      this.#visit(moment);
      this.#fold(moment);
    }
    this.#settleSuspended(statesOf(snapshot, "suspended"), moments.at(-1)?.time ?? frame);
  }

  /**
   * The buffered events that are gone without having been offered, which is what running out of time looks like.
   *
   * @param {Note[]} notes
   * @param {Snapshot} snapshot
   * @param {Snapshot | null} previous
   * @returns {Moment["note"][]}
   */
  #expired(notes, snapshot, previous) {
    if (notes.some((note) => note.type === "replaced")) return [];
    const offered = notes.flatMap((note) => (note.type === "event" ? [note.text] : []));
    const known = [...offered, ...bufferedIn(this.kind, snapshot)];
    // Without `Debug`, any event that was offered may be the one.
    const isKnown = (/** @type {string} */ text) => known.includes(text) || (text.startsWith("<") && known.length > 0);
    return bufferedIn(this.kind, previous).flatMap((text) => (isKnown(text) ? [] : [{ type: "expired", text }]));
  }

  /**
   * @param {number} frame
   * @param {Note[]} notes
   */
  #group(frame, notes) {
    /** @type {Moment[]} */
    const moments = [];
    for (const note of notes) {
      let moment = moments.at(-1);
      if (!moment || !this.#belongsTo(moment, note)) {
        moment = newMoment(note, frame);
        moments.push(moment);
      }
      if (note.type === "taken" && note.row !== null) moment.rows.push(note.row);
      if (note.type !== "ran" && "state" in note) moment.changes.push(note);
    }
    return moments;
  }

  /**
   * @param {Moment} moment
   * @param {Note} note
   */
  #belongsTo({ note: cause, rows, changes }, note) {
    if (note.type !== "taken") return note.type !== "ran" && "state" in note && cause.type !== "replaced";
    if (note.row === null || changes.length > 0) return false;
    const { transitions } = this.kind;
    if (cause.type === "event") return cause.taken && ["on", "buffer"].includes(transitions[note.row].cause);
    // Regions that move together report all their transitions first.
    return rows.some((row) => transitions[row].target !== null);
  }

  /** @param {Moment} moment */
  #visit({ time, before, after, changes }) {
    const changed = new Set([...changes.map((change) => change.state), ...before, ...after]);
    for (const state of changed) {
      const types = changes.filter((change) => change.state === state).map((change) => change.type);
      if (types.length === 0 && before.includes(state) === after.includes(state)) continue;
      const visits = this.visits[state];
      const isSuspended = !after.includes(state);
      const last = visits.at(-1);
      if (last?.end === Infinity) last.end = time;
      if (!isSuspended || types.includes("suspended")) visits.push({ start: time, end: Infinity, isSuspended });
    }
  }

  /**
   * A stack can be dropped or loaded as a whole.
   *
   * @param {number[]} suspended
   * @param {number} time
   */
  #settleSuspended(suspended, time) {
    for (const [state, visits] of this.visits.entries()) {
      const last = visits.at(-1);
      const isOpen = last?.end === Infinity;
      if (isOpen && last.isSuspended && !suspended.includes(state)) last.end = time;
      if (!isOpen && suspended.includes(state)) visits.push({ start: time, end: Infinity, isSuspended: true });
    }
  }

  /** @param {Moment} moment */
  #fold(moment) {
    const { note, rows, before, after } = moment;
    if (before.join() !== after.join()) {
      this.#openFolds = [];
      this.folds.push({ signature: "", moments: [moment] });
      return;
    }
    const detail = note.type === "event" ? [note.name, note.taken, note.guards] : note;
    const signature = JSON.stringify([note.type === "refused" ? [note.row, note.guards] : detail, rows]);
    const open = this.#openFolds.find((fold) => fold.signature === signature);
    const fold = open ?? { signature, moments: [] };
    fold.moments.push(moment);
    if (!open) this.folds.push(fold);
    this.#openFolds = [...this.#openFolds.filter((other) => other !== fold), fold].slice(-FOLDS_IN_TURN);
  }
}

/**
 * @param {Moment["note"]} note
 * @param {number} frame
 * @returns {Moment}
 */
function newMoment(note, frame) {
  return { note, frame, time: frame, rows: [], before: [], after: [], changes: [] };
}

/**
 * The active states after `moment`, from those before it, or else the other way round.
 *
 * @param {number[]} states
 * @param {Moment} moment
 * @param {boolean} isForwards
 */
function applied(states, { changes }, isForwards) {
  if (changes.length === 0) return states;
  const result = new Set(states);
  for (const { state, type } of isForwards ? changes : changes.toReversed()) {
    if ((type === "entered" || type === "resumed") === isForwards) result.add(state);
    else result.delete(state);
  }
  return [...result].sort((a, b) => a - b);
}
