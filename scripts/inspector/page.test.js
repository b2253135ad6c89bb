// Uses the page as a person would, in a headless Chromium. `check.sh` builds the programs that this starts.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const TARGET = resolve(process.env.CARGO_TARGET_DIR ?? "../../target");
const OUTPUT = join(TARGET, "inspector");
const example = (/** @type {string} */ name) => join(TARGET, "debug/examples", name);

mkdirSync(OUTPUT, { recursive: true });
execFileSync(example("inspect_scenes"), ["pages", OUTPUT]);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
after(() => browser.close());

/** @type {(() => unknown)[]} */
const cleanUps = [];
/** @type {string[]} */
const faults = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
  assert.deepEqual(faults.splice(0), []);
});

/**
 * Starts an example that prints its URL.
 *
 * @param {string} name
 * @param {string[]} parameters
 */
async function start(name, ...parameters) {
  const game = spawn(example(name), parameters, { stdio: ["ignore", "pipe", "inherit"] });
  const hasEnded = once(game, "exit");
  const stop = () => {
    game.kill();
    return hasEnded;
  };
  cleanUps.push(stop);
  const [line] = await once(game.stdout, "data");
  return { url: String(line).trim(), stop };
}

/**
 * @param {string} url
 * @param {"light" | "dark"} colorScheme
 */
async function open(url, colorScheme = "dark") {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, colorScheme });
  cleanUps.push(() => page.close());
  page.setDefaultTimeout(60000);
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(`it loaded ${request.url()}`));
  await page.goto(url);
  await page.locator(".state").first().waitFor();
  return page;
}

const recording = (/** @type {string} */ name) => pathToFileURL(join(OUTPUT, `${name}.html`)).href;

/**
 * Waits until an element has `text`.
 *
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} text
 */
function sees(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}

/**
 * @param {Page} page
 * @param {string} selector
 */
async function texts(page, selector) {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  return page.locator(selector).allTextContents();
}

/**
 * @param {Page} page
 * @param {number} frame
 */
async function goTo(page, frame) {
  await page.locator("#frame").fill(`${frame}`);
  await page.keyboard.press("Enter");
}

test("the game's player is readable at 1280 by 720", async () => {
  const page = await open(recording("player"));
  await page.screenshot({ path: join(OUTPUT, "player.png") });
  const { rects, frame, fontSize } = await page.evaluate(() => {
    const all = [...document.querySelectorAll("#chart text")].filter((text) => text.textContent);
    const label = /** @type {SVGTextElement} */ (document.querySelector(".label text"));
    return {
      rects: all.map((text) => ({ text: text.textContent, ...text.getBoundingClientRect().toJSON() })),
      frame: document.getElementById("chart")?.getBoundingClientRect().toJSON(),
      fontSize: Number.parseFloat(getComputedStyle(label).fontSize) * (label.getScreenCTM()?.a ?? 0),
    };
  });
  assert.ok(rects.length > 50 && fontSize >= 9.5, `${rects.length} texts of ${fontSize} pixels`);
  for (const [position, a] of rects.entries()) {
    assert.ok(a.left >= frame.left && a.right <= frame.right && a.top >= frame.top && a.bottom <= frame.bottom, a.text);
    // A line's box is a little higher than its letters.
    const under = rects
      .slice(0, position)
      .find((b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom);
    assert.equal(under, undefined, a.text);
  }
});

test("a bug in a guard is found with the page alone", async () => {
  const page = await open(recording("others"), "light");
  await page.locator("#filter").fill("special");
  await page.locator("#events .refused .moment").click();
  assert.deepEqual(await texts(page, ".why .reason"), ["pattern did not match", "guard refused"]);
  assert.deepEqual(await texts(page, ".why .operand.true"), ["self.has_landed"]);
  assert.deepEqual(await texts(page, ".why .operand.false"), ["self.state_time >= 12"]);
  assert.deepEqual(await texts(page, ".why .operand.skipped"), ["self.meter >= 30"]);
  assert.deepEqual(await texts(page, ".why .seen"), ["self.state_time was 5"]);
  assert.deepEqual(await texts(page, ".state.active text"), ["Jabbing"]);
  assert.deepEqual(await texts(page, ".state.never text"), ["Flurry"]);
  assert.deepEqual(await texts(page, ".label.armed .time:not(:empty)"), ["4"]);
  await page.screenshot({ path: join(OUTPUT, "why.png") });

  await page.locator(".why .site").last().click();
  await sees(page, "#source .chosen", "self.state_time >= 12");
  await page.locator("#events .ignored .moment").click();
  await sees(page, ".why", "No active state has a transition for it.");
});

test("the keyboard goes back to brief states, waits and old values", async () => {
  const page = await open(recording("others"));
  await goTo(page, 10);
  assert.deepEqual(await texts(page, ".item.changed .value"), ["truewas false"]);
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await texts(page, ".state.active text"), ["Idle"]);

  await page.keyboard.press("n");
  await goTo(page, 19);
  await sees(page, "#events .moment", /wait tick×\d\d/);
  await sees(page, ".item.local", /^x0\.3/);
  await page.keyboard.press("]");
  assert.deepEqual(await texts(page, ".state.active text"), ["Flashing"]);
  await page.keyboard.press("v");
  assert.match((await texts(page, "#source .waiting")).join(), /wait tick;.*wait walk\(1\.0\);/);
  await page.keyboard.press("v");

  await page.keyboard.press("End");
  assert.deepEqual(await texts(page, ".state.suspended text"), ["Playing"]);
  await sees(page, ".scope.buffered", "Pick(2)");
  await sees(page, "#events .refused", "Pick(9)");
  await sees(page, "#events .ignored", "Pick(3)expired");
  await page.keyboard.press("t");
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "light");
  await page.screenshot({ path: join(OUTPUT, "stack.png") });
});

test("names and values stay text", async () => {
  const page = await open(recording("others"));
  await page.locator(".machine", { hasText: "Screens" }).click();
  for (const selector of ["#name", ".machine", ".item", ".caption"]) await sees(page, selector, "</script><img");
  await page.keyboard.press("v");
  await sees(page, "#source", "struct Screens");
  assert.equal(await page.locator("img").count(), 0);
});

test("a chart with too many arrows lists them by state", async () => {
  const page = await open(recording("others"));
  await page.locator(".machine", { hasText: "maze" }).click();
  await page.locator('[data-state="Room42"]').focus();
  await page.keyboard.press("Enter");
  assert.deepEqual(await texts(page, "#details .rule"), ["on North => Room0", "on East => Room1", "on South => Room2"]);
  await page.screenshot({ path: join(OUTPUT, "maze.png") });
});

test("a running game is paused, stepped, stopped at a breakpoint, lost and found again", async () => {
  const game = await start("inspect", "0");
  const page = await open(game.url);
  await page.locator('[data-state="Reeling"] text').click();
  await page.getByRole("button", { name: "Break on entry" }).click();
  await sees(page, "#message", "red: entering Reeling");
  assert.ok((await texts(page, ".state.active text")).includes("Reeling"));
  await page.screenshot({ path: join(OUTPUT, "breakpoint.png") });

  const frame = Number(await page.locator("#frame").inputValue());
  for (let step = 0; step < 3; step++) await page.keyboard.press(".");
  await sees(page, "#last", `of ${frame + 3}`);
  await page.waitForTimeout(300);
  assert.deepEqual(await texts(page, "#last"), [`of ${frame + 3}`]);
  await page.locator("#breakpoints .chip").click();
  await page.getByRole("button", { name: "Resume" }).click();
  await page
    .locator("#last")
    .filter({ hasNotText: `of ${frame + 3}` })
    .waitFor();

  await goTo(page, frame);
  await game.stop();
  await sees(page, "#link", "Game gone");
  assert.ok((await texts(page, ".state.active text")).includes("Reeling"));
  await page.locator(".machine", { hasText: "crowd" }).click();
  await sees(page, ".state", "Roaring");

  await start("inspect", new URL(game.url).port);
  await sees(page, "#message", "started again");
  await page.getByRole("button", { name: "Latest" }).click();
  await sees(page, "#link", "Live");
  await sees(page, ".state", "Reeling");
});

test("one of 10,000 machines is found and shown", async () => {
  const page = await open((await start("inspect_scenes", "swarm", "0")).url);
  await sees(page, "#machine-count", "10,000");
  assert.ok((await page.locator(".machine").count()) < 50);
  for (const [search, state] of [
    ["staring", "Staring"],
    ["bat 9876", "Flying"],
  ]) {
    await page.keyboard.press("/");
    await page.locator("#search").fill(search);
    await sees(page, "#machine-count", /^1 of/);
    await page.keyboard.press("Enter");
    await sees(page, ".state", state);
  }
  await sees(page, ".item", /^naps987\d/);
  await page.screenshot({ path: join(OUTPUT, "swarm.png") });
});
