// What the tests share: the command, games of the built-in bots, and a watched browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const near = (path) => fileURLToPath(new URL(path, import.meta.url));
export const SHIAI = process.env.SHIAI ?? near("../../target/debug/shiai");
export const DATA = process.env.SHIAI_TEST_DATA;
const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));
const CHROMIUM =
  process.env.CHROMIUM ?? ["chromium", "chromium-browser", "google-chrome"].flatMap(onPath).find(existsSync);

/** A test's options: skipped if `thing` is missing, except under CI, where it fails. */
export function needs(thing, what) {
  assert.ok(thing || process.env.CI !== "true", `needs ${what}`);
  return { skip: !thing && `needs ${what}` };
}
export const BROWSER = needs(CHROMIUM, "Chromium on PATH or in CHROMIUM");

export const scratch = mkdtempSync(join(tmpdir(), "shiai-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
let files = 0;
export function save(text, extension) {
  const path = join(scratch, `${files++}.${extension}`);
  writeFileSync(path, text);
  return path;
}

export const shiai = (...args) =>
  execFileSync(SHIAI, args, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });

/** A folder of games between greedy bots. */
export function botGames(mode, count) {
  const folder = mkdtempSync(join(scratch, "logs"));
  shiai(
    "match",
    "greedy",
    "greedy",
    "--mode",
    mode,
    "--games",
    `${count}`,
    "--threads",
    "1",
    "--logs",
    folder,
  );
  const names = readdirSync(folder).filter((name) => name.endsWith(".jsonl") && !name.startsWith("."));
  return { folder, logs: names.sort().map((name) => join(folder, name)) };
}

/** An MJAI program that plays as `tsumogiri` does. */
export function outsideAgent() {
  const program = save(
    `let seat;
    require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const events = [JSON.parse(line)].flat();
      seat ??= events[0].id;
      const { type, actor, pai } = events.at(-1);
      const own = type === "tsumo" && actor === seat;
      console.log(JSON.stringify(own ? { type: "dahai", actor, pai, tsumogiri: true } : { type: "none" }));
    });`,
    "cjs",
  );
  return `mjai:node ${program}`;
}

export const eventsOf = (log) =>
  readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
export const logOf = (events) => save(events.map((event) => JSON.stringify(event)).join("\n"), "jsonl");

/** The address of the page that `shiai view --html` writes. */
export function pageOf(log, ...options) {
  const path = save("", "html");
  shiai("view", log, "--html", path, ...options);
  return pathToFileURL(path).href;
}

export const launch = () => chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu"] });

/** Opens `url`. The test fails if the page logs an error or asks for anything from elsewhere. A `chatty` page is another program's, and may log. */
export async function visit(t, browser, url, { chatty, ...options } = {}) {
  const context = await browser.newContext({
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const [page, faults] = [await context.newPage(), []];
  const own = url.startsWith("file:") ? url.split("#")[0] : `${new URL(url).origin}/`;
  await page.route("**", (route) => {
    const wanted = route.request().url();
    if (wanted.startsWith(own)) return route.continue();
    faults.push(`request for ${wanted}`);
    return route.abort();
  });
  page.on(
    "console",
    (message) => !chatty && ["error", "warning"].includes(message.type()) && faults.push(message.text()),
  );
  page.on("pageerror", (error) => faults.push(error.stack));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** The view of the page's first viewer, once it is drawn. */
export async function viewOf(page) {
  await page.locator(".table").first().waitFor();
  return page.evaluate(() => document.querySelector("shiai-viewer").view);
}

export const PHONE = { width: 375, height: 667 };

/** The text of each element that is too narrow for it. */
export const cutIn = (locator) =>
  locator.evaluateAll((all) => all.filter((n) => n.scrollWidth > n.clientWidth).map((n) => n.textContent));

export const facesIn = (locator) =>
  locator.locator(".tile").evaluateAll((tiles) => tiles.map((tile) => tile.dataset.face));
