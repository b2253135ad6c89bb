// Questions about a type of machine.

/** @import { Kind, Site, Transition } from "./protocol.js" */

/**
 * @param {Kind} kind
 * @param {number | null} state
 */
export function nameOf(kind, state) {
  return state === null ? kind.name : kind.states[state].name;
}

/**
 * `state` and the states around it, innermost first.
 *
 * @param {Kind} kind
 * @param {number | null} state
 */
export function outwards(kind, state) {
  const states = [];
  for (let next = state; next !== null; next = kind.states[next].parent) states.push(next);
  return states;
}

/**
 * The names of the innermost of `states`.
 *
 * @param {Kind} kind
 * @param {number[]} states
 */
export function leavesText(kind, states) {
  const leaves = states.filter((state) => !kind.states[state].hasChildren);
  return leaves.map((state) => kind.states[state].name).join(", ");
}

/**
 * The region that `state` is in, as a number from 1, or else 0. It has a lane and a colour of its own.
 *
 * @param {Kind} kind
 * @param {number} state
 */
export function laneOf(kind, state) {
  const region = outwards(kind, state).find((outer) => kind.states[outer].isRegion);
  return region === undefined ? 0 : kind.states.slice(0, region + 1).filter((other) => other.isRegion).length;
}

/**
 * A green or a blue, since the other colours have meanings.
 *
 * @param {Kind} kind
 * @param {number} state
 */
export function hueOf(kind, state) {
  return [168, 220, 258, 140, 195][laneOf(kind, state) % 5];
}

/**
 * A transition up to its guard.
 *
 * @param {Transition} transition
 */
export function triggerText({ cause, event, trigger, written }) {
  if (cause === "on" || cause === "buffer") return `${cause} ${written.pattern ?? event ?? "_"}`;
  return cause === "goto" ? `goto ${trigger}` : trigger;
}

/**
 * A transition after its guard.
 *
 * @param {Kind} kind
 * @param {Transition} transition
 */
export function targetText(kind, { cause, target, manner, output }) {
  if (cause === "buffer") return manner;
  const words = [manner, target === null ? "" : nameOf(kind, target)].filter(Boolean).join(" ");
  return `=> ${words || "{ .. }"}${output === null ? "" : ` / ${output}`}`;
}

/**
 * @param {Kind} kind
 * @param {number} row
 */
export function transitionText(kind, row) {
  const transition = kind.transitions[row];
  const guard = transition.written.guard?.operands.join(" && ");
  const condition = guard === undefined ? "" : `${transition.cause === "when" ? "" : " if"} ${guard}`;
  return `${triggerText(transition)}${condition} ${targetText(kind, transition)}`;
}

/**
 * The rows that are written in `state`.
 *
 * @param {Kind} kind
 * @param {number | null} state
 */
export function rowsOf(kind, state) {
  return [...kind.transitions.keys()].filter((row) => kind.transitions[row].source === state);
}

/** @param {Site} site */
export function siteText({ file, line }) {
  return `${file}:${line}`;
}
