// Explains a moment: which transitions were tried, and what kept each one from being taken.

/** @import { Guard, Kind, Site, Snapshot, Verdict } from "./protocol.js" */
/** @import { Session } from "./session.js" */
/** @import { Moment } from "./track.js" */
import { button, html } from "./dom.js";
import { leavesText, nameOf, outwards, siteText, targetText, triggerText } from "./kind.js";
import { scopesOf } from "./snapshot.js";

/**
 * @param {Session} session
 * @param {Site} site
 */
export function siteLink(session, site) {
  const attributes = { class: "site", title: siteText(site) };
  return button(attributes, () => session.showView("source", site), siteText(site).replace(/.*[\\/]/, ""));
}

/**
 * How many operands of `guard` were true, if it ran.
 *
 * @param {Guard | null} guard
 * @param {Verdict[]} verdicts
 */
export function trueOperands(guard, verdicts) {
  return verdicts.findLast(([number]) => number === guard?.number)?.[1];
}

/**
 * Whether any guard was false, be it a transition's or a wait's.
 *
 * @param {Kind} kind
 * @param {Verdict[]} verdicts
 */
export function wasRefused({ transitions, sequences }, verdicts) {
  const arms = sequences.flatMap(({ waits }) => waits.flatMap((wait) => wait.events));
  return [...transitions, ...arms].some(({ written }) => isFalse(written.guard, verdicts));
}

/**
 * @param {Guard | null} guard
 * @param {Verdict[]} verdicts
 */
function isFalse(guard, verdicts) {
  return guard !== null && (trueOperands(guard, verdicts) ?? Infinity) < guard.operands.length;
}

/**
 * The rows whose guards were false in `moment`.
 *
 * @param {Kind} kind
 * @param {Moment} moment
 */
export function refusedRows(kind, { note }) {
  if (!("guards" in note)) return [];
  return [...kind.transitions.keys()].filter((row) => {
    const { event, written } = kind.transitions[row];
    const isConcerned = note.type !== "event" || (event ?? note.name) === note.name;
    return isConcerned && isFalse(written.guard, note.guards);
  });
}

/**
 * A guard's operands, each marked as true, false or not run.
 *
 * @param {Guard | null} guard
 * @param {number | undefined} passed
 */
function operandChips(guard, passed) {
  return (guard?.operands ?? []).flatMap((operand, position) => {
    const truth = passed === undefined || position > passed ? "skipped" : position < passed ? "true" : "false";
    const title = truth === "skipped" ? "not run" : truth;
    return [position > 0 && " && ", html("span", { class: `operand ${truth}`, title }, operand)];
  });
}

/**
 * A transition as it is written.
 *
 * @param {Kind} kind
 * @param {number} row
 * @param {Verdict[]} verdicts
 */
export function transitionCode(kind, row, verdicts) {
  const transition = kind.transitions[row];
  const { guard } = transition.written;
  const keyword = !guard ? "" : transition.cause === "when" ? " " : " if ";
  const operands = operandChips(guard, trueOperands(guard, verdicts));
  return html("code", "rule", triggerText(transition), keyword, ...operands, ` ${targetText(kind, transition)}`);
}

/**
 * The fields and locals that `operand` names, with the values that it saw.
 *
 * @param {Kind} kind
 * @param {number | null} state
 * @param {string} operand
 * @param {Snapshot | null} seen
 */
function valuesIn(kind, state, operand, seen) {
  const scopes = seen ? scopesOf(kind, seen).filter((scope) => scope.status === "active") : [];
  const inReach = [...outwards(kind, state), null].flatMap((outer) =>
    scopes.filter((scope) => scope.state === outer).flatMap((scope) => scope.items),
  );
  const names = new Set(operand.match(/(self\.|(?<![.\w]))[a-z_]\w*\b(?!\()/gi));
  return [...names].flatMap((name) => {
    const role = name.startsWith("self.") ? "field" : "local";
    const item = inReach.find((item) => item.role === role && item.name === name.replace("self.", ""));
    return item ? [html("code", "seen", `${name} was `, html("b", {}, item.value))] : [];
  });
}

/**
 * @typedef {object} Candidate Something that could have taken an event.
 * @property {number | null} state
 * @property {import("./protocol.js").Written} written
 * @property {HTMLElement} code
 * @property {"taken" | "refused" | "passed" | "asleep"} fate
 * @property {string} reason
 */

/**
 * @param {Kind} kind
 * @param {Moment} moment
 * @param {number} row
 * @param {Verdict[]} verdicts
 * @returns {Candidate}
 */
function rowCandidate(kind, { rows, before }, row, verdicts) {
  const { source, cause, manner, written } = kind.transitions[row];
  /** @type {(fate: Candidate["fate"], reason: string) => Candidate} */
  const judged = (fate, reason) => ({
    state: source,
    written,
    code: transitionCode(kind, row, verdicts),
    fate,
    reason,
  });
  if (rows.includes(row)) return judged("taken", cause === "buffer" ? "kept for later" : "taken");
  if (source !== null && !before.includes(source)) return judged("asleep", "not active");
  const passed = trueOperands(written.guard, verdicts);
  if (isFalse(written.guard, verdicts)) return judged("refused", "guard refused");
  const isOvertaken = rows.some((taken) => {
    const other = kind.transitions[taken].source;
    return other === source ? taken < row : source === null || outwards(kind, other).includes(source);
  });
  if (isOvertaken && passed === undefined) return judged("passed", "another came first");
  if (passed === undefined && manner === "pop") {
    return judged("refused", written.pattern ? "no match, or nothing to pop" : "nothing to pop");
  }
  if (passed === undefined && written.pattern) return judged("refused", "pattern did not match");
  return judged("passed", "another came first");
}

/**
 * The `wait on`s for an event. Only one whose guard ran is known to have been tried.
 *
 * @param {Kind} kind
 * @param {Moment} moment
 * @param {string} name
 * @param {Verdict[]} verdicts
 * @returns {Candidate[]}
 */
function waitCandidates(kind, { note, rows }, name, verdicts) {
  return kind.sequences.flatMap(({ state, waits }) => {
    const arms = waits.flatMap((wait) => wait.events).filter(({ event }) => (event ?? name) === name);
    return arms.map(({ event, written }) => {
      const passed = trueOperands(written.guard, verdicts);
      const head = `wait on ${written.pattern ?? event ?? "_"}${written.guard ? " if " : ""}`;
      const shown = { state, written, code: html("code", "rule", head, ...operandChips(written.guard, passed)) };
      if (passed === written.guard?.operands.length && passed) return { ...shown, fate: "taken", reason: "taken" };
      if (passed !== undefined) return { ...shown, fate: "refused", reason: "guard refused" };
      const isOpen = note.type === "event" && note.taken && rows.length === 0 && !written.guard;
      if (isOpen) return { ...shown, fate: "passed", reason: "a sequence took it" };
      return { ...shown, fate: "asleep", reason: written.pattern ? "not waiting, or no match" : "not waiting" };
    });
  });
}

/**
 * @param {Kind} kind
 * @param {Moment} moment
 * @returns {Candidate[]} The innermost come first, as they are tried.
 */
function candidates(kind, moment) {
  const { note } = moment;
  if (note.type === "refused") return [rowCandidate(kind, moment, note.row, note.guards)];
  if (note.type !== "event") return moment.rows.map((row) => rowCandidate(kind, moment, row, []));
  const rows = [...kind.transitions.keys()].filter((row) => {
    const { cause, event } = kind.transitions[row];
    return (cause === "on" || cause === "buffer") && (event ?? note.name) === note.name;
  });
  const all = [
    ...waitCandidates(kind, moment, note.name, note.guards),
    ...rows.map((row) => rowCandidate(kind, moment, row, note.guards)),
  ];
  const rank = (/** @type {Candidate} */ { fate, state }) => (fate === "asleep" ? 1 : -outwards(kind, state).length);
  return all.sort((a, b) => rank(a) - rank(b));
}

/**
 * @param {Session} session
 * @param {Kind} kind
 * @param {Moment} moment
 */
export function explain(session, kind, moment) {
  const { note, before, changes } = moment;
  const all = candidates(kind, moment);
  const cards = all.map(({ state, written, code, fate, reason }) => {
    const passed = "guards" in note ? trueOperands(written.guard, note.guards) : undefined;
    const culprit = passed === undefined ? undefined : written.guard?.operands[passed];
    const owner = html("b", {}, state === null ? "any state" : nameOf(kind, state));
    return html(
      "div",
      `candidate ${fate}`,
      html("div", "heading", owner, html("span", "reason", reason), siteLink(session, written.site)),
      code,
      ...(culprit && "seen" in note ? valuesIn(kind, state, culprit, note.seen) : []),
    );
  });
  const path = ["exited", "suspended", "entered", "resumed"].flatMap((type) => {
    const states = changes.filter((change) => change.type === type).map(({ state }) => nameOf(kind, state));
    return states.length > 0 ? [`${type} ${states.join(", ")}`] : [];
  });
  const isUnheard = note.type === "event" && !note.taken && all.every(({ fate }) => fate === "asleep");
  return [
    note.type === "event" && html("p", {}, html("code", {}, note.text), ` came in ${leavesText(kind, before)}.`),
    isUnheard && html("p", "verdict", "No active state has a transition for it."),
    note.type === "replaced" && html("p", {}, "Another value took the machine's place, as a load or a rollback does."),
    note.type === "jumped" && html("p", {}, "No step was reported. An assignment or a table's step does this."),
    ...cards,
    path.length > 0 && html("p", "path", path.join(" · ")),
  ];
}
