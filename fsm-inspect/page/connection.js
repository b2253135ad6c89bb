// Keeps the session up to date with the game, and sends it commands.

/** @import { Command, Update } from "./protocol.js" */
/** @import { Session } from "./session.js" */

const RETRY_MILLISECONDS = 700;

/**
 * @param {string} path
 * @param {unknown} message
 * @param {AbortSignal} [signal]
 */
async function post(path, message, signal) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(message), signal });
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response;
}

/** The last command, which the next one waits for, so that they arrive in order. */
let lastCommand = Promise.resolve();

/** @param {Command} command */
export function send(command) {
  // If the game has gone, the next update says so.
  const ignore = () => {};
  lastCommand = lastCommand.then(() => post("/command", command)).then(ignore, ignore);
}

/** @param {Session} session */
export async function follow(session) {
  for (;;) {
    const interruption = new AbortController();
    session.onNeed = () => interruption.abort();
    const query = session.query();
    /** @type {Update | undefined} */
    const update = await post("/update", query, interruption.signal)
      .then((response) => response.json())
      .catch(() => undefined);
    session.onNeed = () => {};
    if (interruption.signal.aborted) continue;
    const isNewRun = session.run !== null && update?.live?.run !== session.run;
    // Somebody who is looking into a crash is not interrupted by the next run.
    if (!update || (isNewRun && session.cursor !== null)) {
      session.link = update ? "restarted" : "lost";
      session.onChange();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    } else {
      if (isNewRun) session.clear();
      session.apply(update);
    }
  }
}
