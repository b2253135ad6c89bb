// The JSON that `src/update.rs` and `src/kind.rs` write. States and rows are positions in a machine's chart.

/**
 * @typedef {{ file: string, line: number }} Site
 * @typedef {{ number: number, operands: string[] }} Guard
 * @typedef {{ site: Site, pattern: string | null, guard: Guard | null }} Written
 * @typedef {{ site: Site, events: { event: string | null, written: Written }[] }} Wait
 * @typedef {{ name: string | null, state: number | null, site: Site, waits: Wait[] }} Sequence
 *
 * @typedef {object} State
 * @property {string} name
 * @property {number | null} parent
 * @property {boolean} isRegion
 * @property {boolean} isInitial
 * @property {boolean} isFinal
 * @property {boolean} hasChildren
 * @property {Site} site
 *
 * @typedef {object} Transition
 * @property {number | null} source
 * @property {number | null} target
 * @property {"on" | "when" | "after" | "every" | "goto" | "done" | "buffer"} cause
 * @property {string | null} event
 * @property {string} trigger
 * @property {string} manner
 * @property {string | null} output
 * @property {Written} written
 *
 * @typedef {object} Kind
 * @property {number} number
 * @property {string} name
 * @property {Site} site
 * @property {State[]} states
 * @property {Transition[]} transitions
 * @property {Sequence[]} sequences
 * @property {{ site: Site, text: string }[]} excerpts
 */

/**
 * @typedef {{ x: number, y: number, width: number, height: number }} Rect
 * @typedef {Rect & { text: string, rows: number[], role: string, state?: number | null }} Label
 *
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {(Rect & { state: number })[]} boxes
 * @property {{ rows: number[], points: [number, number][] }[]} arrows
 * @property {Label[]} labels
 * @property {boolean} isBare
 */

/**
 * @typedef {{ state: number | null } & (
 *   | { role: "active" | "delay" | "notStarted" | "startIn" }
 *   | { role: "buffered", expires: boolean }
 *   | { role: "suspended", height: number }
 *   | { role: "field" | "local" | "kept" | "held", name: string }
 *   | { role: "after" | "every", position: number, fired?: boolean }
 *   | { role: "wait", depth: number, sequence: number, wait: number, text: string }
 *   | { role: "arm", depth: number, text: string, over: boolean }
 *   | { role: "ended", depth: number }
 *   | { role: "history", child: number }
 * )} Slot
 * @typedef {{ shape: Slot[], values: string }} Snapshot
 *
 * @typedef {[guard: number, trueOperands: number]} Verdict
 * @typedef {{ type: "event", name: string, text: string, taken: boolean, guards: Verdict[], seen: Snapshot | null }
 *   | { type: "refused", row: number, guards: Verdict[], seen: Snapshot }
 *   | { type: "taken", row: number | null }
 *   | { type: "entered" | "exited" | "suspended" | "resumed", state: number }
 *   | { type: "ran", state: number | null, wait: string | null }
 *   | { type: "replaced" | "overflowed" }
 * } Note
 * @typedef {{ frame: number, shape?: Slot[], values: string | null, conditions?: Verdict[], notes?: Note[] }} SentEntry
 */

/**
 * @typedef {{ name: string, kind: number }} Key
 * @typedef {{ key: Key, order: number, active: number[], goneAt: number | null }} Row
 * @typedef {{ states: boolean[], transitions: boolean[] }} Coverage
 * @typedef {{ key: Key, entries: SentEntry[], reached: Coverage, hasMore: boolean }} Piece
 * @typedef {{ kind: number, name: string | null, on: "enter" | "leave" | "take", positions: number[] }} Breakpoint
 *
 * @typedef {object} Status
 * @property {boolean} isPaused
 * @property {boolean} canPause
 * @property {Breakpoint[]} breakpoints
 * @property {{ breakpoint: Breakpoint, name: string, frame: number } | null} hit
 *
 * @typedef {object} Update
 * @property {{ run: string, status: Status } | null} live
 * @property {number} first
 * @property {number} last
 * @property {Kind[]} kinds
 * @property {[number, Layout][]} layouts
 * @property {Row[]} rows
 * @property {Piece[]} tracks
 * @property {[number, string][]} captions
 *
 * @typedef {{ command: "pause" | "resume" | "step" } | { command: "setBreakpoints", breakpoints: Breakpoint[] }} Command
 */

export {};
