// The bar at the top, and the messages that lie over the chart.

/** @import { Session } from "./session.js" */
import { breakpointText } from "./details.js";
import { byId, inputById, setText } from "./dom.js";

/** @param {Session} session */
function messageOf({ link, track, status, kinds, layouts, entry, frame, last, view }) {
  if (link === "lost") return "The game has gone. This is what it left, and the page will reconnect.";
  if (link === "restarted") return "The game has started again. Choose Latest to follow it.";
  if (!track)
    return last > 0 ? "No machine has been watched. Call watch before end_frame." : "Waiting for a first frame.";
  const kind = status.hit && kinds.get(status.hit.breakpoint.kind);
  if (status.hit && kind) {
    return `Paused in frame ${status.hit.frame} by ${status.hit.name}: ${breakpointText(kind, status.hit.breakpoint)}.`;
  }
  if (track.hasMore && !entry) return "Loading.";
  if (!entry?.snapshot) return `${track.key.name} was not watched in frame ${frame}.`;
  const isBare = view === "chart" && layouts.get(track.key.kind)?.isBare;
  return isBare ? "There are too many arrows to draw. Choose a state to see its transitions." : "";
}

/** @param {Session} session */
export function renderToolbar(session) {
  const { link, status, track, view, cursor, frame, last } = session;
  const phase = link === "live" && status.isPaused ? "paused" : link;
  const words = { connecting: "Connecting", live: "Live", paused: "Paused", lost: "Game gone", restarted: "Old run" };
  byId("link").className = phase;
  setText(byId("link"), phase === "file" ? "Recording" : words[phase]);
  setText(byId("name"), track?.key.name ?? "fsm-inspect");
  const title = track ? `${track.key.name} · fsm-inspect` : "fsm-inspect";
  if (document.title !== title) document.title = title;

  const message = messageOf(session);
  setText(byId("message"), message);
  byId("message").className = link;

  for (const name of ["chart", "source"]) {
    byId(name).hidden = view !== name;
    byId(`show-${name}`).setAttribute("aria-pressed", String(view === name));
  }
  byId("zoom").hidden = view !== "chart";

  byId("game").hidden = link === "file";
  setText(byId("pause"), status.isPaused ? "Resume" : "Pause");
  for (const id of ["pause", "step"]) inputById(id).disabled = link !== "live" || !status.canPause;
  byId("game").title =
    link === "live" && !status.canPause ? "The game does not ask is_paused(), so it cannot be paused." : "";
  byId("latest").setAttribute("aria-pressed", String(cursor === null));
  if (document.activeElement !== byId("frame")) inputById("frame").value = `${frame}`;
  setText(byId("last"), `of ${last}`);
}
