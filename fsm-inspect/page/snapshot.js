// Reads a snapshot: pairs its slots with their values, and groups them by state.

/** @import { Kind, Site, Snapshot } from "./protocol.js" */
import { nameOf, rowsOf } from "./kind.js";

/**
 * @typedef {{ delay: string, left: string }} Progress
 *
 * @typedef {object} Item
 * @property {string} id It stays the same from frame to frame.
 * @property {"field" | "local" | "timer" | "wait" | "arm" | "event" | "remark"} role
 * @property {string} name
 * @property {string} value
 * @property {number} depth
 * @property {number} [row] A timer's transition.
 * @property {Progress} [progress]
 * @property {Site} [site]
 *
 * @typedef {object} Scope
 * @property {string} id
 * @property {number | null} state
 * @property {"active" | "suspended" | "inactive" | "buffered"} status
 * @property {number} height Its place in a stack, from the bottom.
 * @property {Item[]} items
 */

/**
 * @param {Kind} kind
 * @param {Snapshot} snapshot
 * @returns {Scope[]} The machine's own comes first.
 */
export function scopesOf(kind, snapshot) {
  const values = snapshot.values.split("\n").values();
  const value = () => values.next().value ?? "";
  const progress = () => ({ delay: value(), left: value() });
  /** @type {Scope[]} */
  const scopes = [];
  /** @type {(state: number | null, status: Scope["status"], height?: number) => Scope} */
  const open = (state, status, height = 0) => {
    const scope = { id: `${state} ${status} ${height}`, state, status, height, items: [] };
    scopes.push(scope);
    return scope;
  };
  open(null, "active");
  let depth = 0;
  for (const slot of snapshot.shape) {
    if (slot.role === "active" || slot.role === "suspended") {
      open(slot.state, slot.role, slot.role === "suspended" ? slot.height : 0);
      continue;
    }
    const isBuffered = slot.role === "buffered";
    const known = scopes.findLast(
      (scope) => scope.state === slot.state && (scope.status === "buffered") === isBuffered,
    );
    const scope = known ?? open(slot.state, isBuffered ? "buffered" : "inactive");
    /** @type {(role: Item["role"], name: string, value: string, more?: Partial<Item>) => void} */
    const add = (role, name, value, more) => {
      const id = role === "field" ? name : `${scope.items.length} ${name}`;
      scope.items.push({ id: `${scope.id} ${id}`, role, name, value, depth: 0, ...more });
    };
    switch (slot.role) {
      case "field":
        add("field", slot.name, value());
        break;
      case "kept":
      case "held":
        add("field", `${slot.name} (${slot.role})`, value());
        break;
      case "local":
        add("local", slot.name, value(), { depth: depth + 1 });
        break;
      case "after":
      case "every": {
        const row = rowsOf(kind, slot.state).filter((row) => kind.transitions[row].cause === slot.role)[slot.position];
        const { trigger, written } = kind.transitions[row];
        const time = progress();
        const more = { row, site: written.site, progress: slot.fired ? undefined : time };
        add("timer", trigger, slot.fired ? "fired" : "", more);
        break;
      }
      case "wait": {
        const sequence = kind.sequences[slot.sequence];
        depth = slot.depth;
        const site = sequence.waits[slot.wait - 1]?.site ?? sequence.site;
        add("wait", sequence.name ?? "sequence", waitText(slot.text), { depth, site });
        break;
      }
      case "arm":
        add("arm", slot.over ? "arm, over" : "arm", slot.text, { depth: slot.depth + 0.5 });
        break;
      case "delay": {
        const wait = scope.items.findLast((item) => item.role === "wait" || item.role === "arm");
        const time = progress();
        if (wait) wait.progress = time;
        break;
      }
      case "buffered":
        add("event", `${scope.items.length + 1}`, value());
        if (slot.expires) add("remark", "time left", shortTime(value()), { depth: 1 });
        break;
      case "ended":
        add("wait", "sequence", "ended", { depth: slot.depth });
        break;
      case "history":
        add("remark", "history", nameOf(kind, slot.child));
        break;
      case "notStarted":
        add("remark", "started", "not yet");
        break;
      case "startIn":
        add("remark", "starts here", "at its first step");
        break;
    }
  }
  return scopes;
}

/**
 * One wait or a chain of them, without their numbers.
 *
 * @param {string} text
 */
export function waitText(text) {
  return text.replace(/(^|> \[?|, )#\d+ /g, "$1");
}

/**
 * @param {Snapshot | null} snapshot
 * @param {"active" | "suspended"} role
 */
export function statesOf(snapshot, role) {
  return (snapshot?.shape ?? []).flatMap((slot) => (slot.role === role && slot.state !== null ? [slot.state] : []));
}

/**
 * @param {Kind} kind
 * @param {Snapshot | null} snapshot
 */
export function bufferedIn(kind, snapshot) {
  if (!snapshot?.shape.some((slot) => slot.role === "buffered")) return [];
  const items = scopesOf(kind, snapshot).flatMap((scope) => scope.items);
  return items.filter((item) => item.role === "event").map((item) => item.value);
}

/**
 * A time as `Debug` wrote it, as a number. A `Duration` has a unit.
 *
 * @param {string} time
 */
function amountOf(time) {
  const scale = time.endsWith("ns") ? 1e-9 : time.endsWith("µs") ? 1e-6 : time.endsWith("ms") ? 1e-3 : 1;
  return Number.parseFloat(time) * scale;
}

/**
 * A time with few digits.
 *
 * @param {string} time
 */
export function shortTime(time) {
  return time.replace(/^-?\d+\.\d+(e-?\d+)?/, (text) => {
    const number = Number(text);
    return number.toFixed(number < 10 ? 2 : number < 100 ? 1 : 0);
  });
}

/**
 * The share of the delay that is left, from 0 to 1.
 *
 * @param {Progress} progress
 */
export function shareLeft({ delay, left }) {
  return Math.max(0, Math.min(amountOf(left) / amountOf(delay), 1)) || 0;
}
