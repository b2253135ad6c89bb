// All that the page knows, and what the user has chosen to look at.

/** @import { Key, Kind, Layout, Row, Site, Status, Update } from "./protocol.js" */
/** @import { Moment } from "./track.js" */
import { clamp, countWhile } from "./dom.js";
import { scopesOf, statesOf } from "./snapshot.js";
import { Track } from "./track.js";

/** How many machines the page follows, so that it still has them when the game has gone. */
const FOLLOWED = 12;
/** The page keeps frames that the game has dropped while the user looks back, up to this many. */
const MOST_DROPPED_FRAMES = 20000;

/** @typedef {{ state: number } | { rows: number[] }} Part A part of the chart. */

/** @param {Key} key */
export function idOf({ name, kind }) {
  return `${kind} ${name}`;
}

export class Session {
  /** @type {"connecting" | "live" | "lost" | "restarted" | "file"} */
  link = "connecting";
  /** @type {string | null} */
  run = null;
  /** @type {Status} */
  status = { isPaused: false, canPause: false, breakpoints: [], hit: null };
  first = 1;
  last = 0;
  /** @type {Map<number, Kind>} */
  kinds = new Map();
  /** @type {Map<number, Layout>} */
  layouts = new Map();
  /** @type {Map<string, Row>} */
  rows = new Map();
  /** Counts the changes of `rows`. */
  rowsVersion = 0;
  /** @type {Map<string, Track>} The one that was chosen last comes last. */
  tracks = new Map();
  /** @type {[number, string][]} */
  captions = [];

  /** @type {Track | undefined} */
  track;
  /** @type {number | null} `null` follows the game. */
  cursor = null;
  /** @type {Moment | null} */
  moment = null;
  /** @type {Part | null} */
  part = null;
  /** @type {"chart" | "source"} */
  view = "chart";
  /** @type {Site | null} The line that the source was opened at. */
  site = null;

  /** Called when something has changed that the page shows. */
  onChange = () => {};
  /** Called when the page needs a machine that it has not asked for. */
  onNeed = () => {};

  get frame() {
    return this.cursor ?? this.last;
  }

  /** The oldest frame that can be shown. */
  get start() {
    return Math.min(this.first, this.track?.first ?? this.first);
  }

  get entry() {
    return this.track?.entryAt(this.frame);
  }

  /** The values that the chosen moment's guards saw. */
  get seen() {
    return this.moment && "seen" in this.moment.note ? this.moment.note.seen : null;
  }

  get scopes() {
    const snapshot = this.entry?.snapshot;
    return this.track && snapshot ? scopesOf(this.track.kind, snapshot) : [];
  }

  get active() {
    return this.moment?.after ?? statesOf(this.entry?.snapshot ?? null, "active");
  }

  /** @param {Update} update */
  apply(update) {
    const lastHit = JSON.stringify(this.status.hit);
    this.link = update.live ? "live" : "file";
    this.run = update.live?.run ?? null;
    this.status = update.live?.status ?? this.status;
    this.captions = [...this.captions, ...update.captions.filter(([frame]) => frame > this.last)];
    if (this.last < update.first) this.rows.clear();
    this.first = update.first;
    this.last = update.last;
    for (const kind of update.kinds) this.kinds.set(kind.number, kind);
    for (const [kind, layout] of update.layouts) this.layouts.set(kind, layout);
    for (const row of update.rows) this.rows.set(idOf(row.key), row);
    if (update.rows.length > 0) this.rowsVersion += 1;
    for (const piece of update.tracks) {
      const track = update.live ? this.tracks.get(idOf(piece.key)) : this.#follow(piece.key);
      track?.extend(piece);
    }
    this.#forget();
    if (this.tracks.size < Math.min(FOLLOWED, this.rows.size)) {
      const rows = [...this.rows.values()].sort((a, b) => a.order - b.order);
      for (const { key } of rows) if (this.tracks.size < FOLLOWED) this.#follow(key);
    }
    this.track ??= this.tracks.values().next().value;
    const { hit } = this.status;
    if (hit && JSON.stringify(hit) !== lastHit) {
      this.choose({ name: hit.name, kind: hit.breakpoint.kind });
      this.goTo(null);
    }
    this.onChange();
  }

  /** What to ask the game for. */
  query() {
    const tracks = [...this.tracks.values()];
    return {
      run: this.run,
      since: this.last,
      canWait: this.run !== null && !tracks.some((track) => track.hasMore),
      kinds: [...this.kinds.keys()],
      layouts: [...this.layouts.keys()],
      tracks: tracks.map((track) => ({ key: track.key, since: track.entries.at(-1)?.frame ?? 0 })),
    };
  }

  /** @param {Key} key */
  choose(key) {
    const track = this.#follow(key);
    if (!track || track === this.track) return;
    if (track.kind !== this.track?.kind) this.part = this.site = null;
    this.track = track;
    this.moment = null;
    if (this.link !== "file") {
      this.tracks.delete(idOf(key));
      this.tracks.set(idOf(key), track);
      for (const id of [...this.tracks.keys()].slice(0, -FOLLOWED)) this.tracks.delete(id);
    }
    if (track.hasMore) this.onNeed();
    this.onChange();
  }

  /** @param {number | null} frame `null` follows the game. */
  goTo(frame) {
    this.cursor = frame === null ? null : clamp(frame, this.start, this.last);
    this.moment = null;
    this.onChange();
  }

  /** @param {Moment} moment */
  goToMoment(moment) {
    this.goTo(moment.frame);
    this.moment = moment;
  }

  /**
   * Goes to the next or the previous line among the events.
   *
   * @param {1 | -1} direction
   */
  goToNeighbour(direction) {
    const folds = this.track?.folds ?? [];
    const now = this.moment?.time ?? this.frame + 1;
    const passed = countWhile(folds, ({ moments }) => (direction > 0 ? moments[0].time <= now : moments[0].time < now));
    const fold = folds[direction > 0 ? passed : passed - 1];
    if (fold) this.goToMoment(fold.moments[0]);
  }

  /** @param {Part | null} part */
  showPart(part) {
    this.part = part;
    this.onChange();
  }

  /**
   * @param {"chart" | "source"} view
   * @param {Site | null} site
   */
  showView(view, site = null) {
    this.view = view;
    this.site = site && { ...site };
    this.onChange();
  }

  /** Starts afresh, for another run of the game. */
  clear() {
    const { onChange, onNeed, view, rowsVersion } = this;
    Object.assign(this, new Session(), { onChange, onNeed, view, rowsVersion: rowsVersion + 1 });
  }

  /** @param {Key} key */
  #follow(key) {
    const kind = this.kinds.get(key.kind);
    if (kind && !this.tracks.has(idOf(key))) this.tracks.set(idOf(key), new Track(key, kind, this.first));
    return this.tracks.get(idOf(key));
  }

  /** Drops what the game has dropped. */
  #forget() {
    const first = this.cursor === null ? this.first : this.first - MOST_DROPPED_FRAMES;
    for (const [id, row] of this.rows) {
      if (row.goneAt === null || row.goneAt > this.first) continue;
      this.rows.delete(id);
      this.rowsVersion += 1;
    }
    for (const [id, track] of this.tracks) {
      if (track.first < first) track.dropBefore(first);
      if (!this.rows.has(id)) this.tracks.delete(id);
    }
    this.captions = this.captions.filter(([frame]) => frame >= first);
    if (this.cursor !== null && this.cursor < this.start) this.goTo(this.start);
  }
}
