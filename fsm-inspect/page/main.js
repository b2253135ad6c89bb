// Joins the views, the buttons and the keys.

import { ChartView } from "./chart.js";
import { follow, send } from "./connection.js";
import { DetailsView } from "./details.js";
import { byId, inputById } from "./dom.js";
import { EventsView } from "./events.js";
import { MachinesView } from "./machines.js";
import { Session } from "./session.js";
import { SourceView } from "./source.js";
import { TimelineView } from "./timeline.js";
import { renderToolbar } from "./toolbar.js";
import { ValuesView } from "./values.js";

const PAN_STEP = 60;

const session = new Session();
const chart = new ChartView(session);
const machines = new MachinesView(session);
const timeline = new TimelineView(session);
const others = [DetailsView, SourceView, ValuesView, EventsView].map((View) => new View(session));

let isScheduled = false;
session.onChange = () => {
  if (isScheduled) return;
  isScheduled = true;
  requestAnimationFrame(() => {
    isScheduled = false;
    renderToolbar(session);
    for (const view of [timeline, chart, machines, ...others]) view.render();
  });
};

/** @param {"pause" | "resume" | "step"} command */
function control(command) {
  if (session.link !== "live" || !session.status.canPause) return;
  send({ command });
  session.status.isPaused = command !== "resume";
  if (command !== "pause") session.goTo(null);
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  session.onChange();
}

const actions = {
  pause: () => control(session.status.isPaused ? "resume" : "pause"),
  step: () => control("step"),
  back: () => session.goTo(session.frame - 1),
  forward: () => session.goTo(session.frame + 1),
  earlier: () => session.goToNeighbour(-1),
  later: () => session.goToNeighbour(1),
  latest: () => session.goTo(null),
  "show-chart": () => session.showView("chart"),
  "show-source": () => session.showView("source"),
  fit: () => chart.viewport.fit(),
  "zoom-in": () => chart.viewport.zoom(1.25),
  "zoom-out": () => chart.viewport.zoom(0.8),
  theme: () => setTheme(!document.documentElement.classList.contains("dark")),
};
for (const [id, action] of Object.entries(actions)) {
  byId(id).addEventListener("click", (event) => {
    // After a click with the mouse, the space bar should pause and not press this button again.
    if (event.detail > 0) byId(id).blur();
    action();
  });
}

/** @type {Record<string, () => void>} */
const keys = {
  " ": actions.pause,
  ".": actions.step,
  ArrowLeft: actions.back,
  ArrowRight: actions.forward,
  "[": actions.earlier,
  "]": actions.later,
  Home: () => session.goTo(session.start),
  End: actions.latest,
  i: () => timeline.zoom(2),
  o: () => timeline.zoom(0.5),
  n: () => machines.move(1),
  p: () => machines.move(-1),
  "/": () => byId("search").focus(),
  v: () => session.showView(session.view === "chart" ? "source" : "chart"),
  f: actions.fit,
  "+": actions["zoom-in"],
  "=": actions["zoom-in"],
  "-": actions["zoom-out"],
  w: () => chart.viewport.pan(0, PAN_STEP),
  a: () => chart.viewport.pan(PAN_STEP, 0),
  s: () => chart.viewport.pan(0, -PAN_STEP),
  d: () => chart.viewport.pan(-PAN_STEP, 0),
  t: actions.theme,
  "?": () => byId("help").togglePopover(),
  Escape: () => session.showPart(null),
};
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  // Some keyboards type brackets with Ctrl and Alt.
  if (event.metaKey || event.ctrlKey !== event.altKey) return;
  if (target instanceof HTMLInputElement) {
    if (key === "Escape" || key === "Enter") target.blur();
  } else if (Object.hasOwn(keys, key) && !(key === " " && target instanceof HTMLButtonElement)) {
    if (key !== "Escape") event.preventDefault();
    keys[key]();
  }
});
byId("frame").addEventListener("change", () => session.goTo(Number.parseInt(inputById("frame").value, 10) || 0));

const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.addEventListener("change", () => setTheme(darkness.matches));
setTheme(darkness.matches);

const recording = JSON.parse(byId("recording").textContent ?? "null");
if (recording) session.apply(recording);
else follow(session);
