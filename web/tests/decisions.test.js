import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { BROWSER, launch, PHONE, pageOf, SHIAI, save, scratch, shiai, visit } from "./harness.js";

let browser;
before(async () => {
  if (!BROWSER.skip) browser = await launch();
});
after(() => browser?.close());

const records = join(scratch, "records");
const game = ["Riichi-v0", "criteria:riichi", "--set", "game_mode=4p-red-east"];
shiai("play", ...game, "--episodes", "2", "--record", records);
const recorded = JSON.parse(shiai("view", records, "--json")).episodes;

/** The address that a command prints, which it serves until the test ends. */
async function served(t, stream, ...args) {
  const run = spawn(SHIAI, [...args, "--port", "0"]);
  t.after(() => run.kill());
  return `${await once(createInterface(run[stream]), "line")}`.match(/http:\S+/)[0];
}

const drawn = (page) => page.waitForFunction(() => document.querySelector("#screen").naturalWidth > 0);
const atDecision = (page, number) =>
  page.locator("#meters dd", { hasText: new RegExp(`^${number} of`) }).waitFor();

for (const [name, open] of [
  ["a written page", () => pageOf(records)],
  ["a served page", (t) => served(t, "stdout", "view", records)],
]) {
  test(`${name} shows each decision, and links to key events`, BROWSER, async (t) => {
    const url = await open(t);
    const { name, decisions } = recorded[1];
    const page = await visit(t, browser, `${url}#episode=${name}&step=5`);
    await atDecision(page, 6);
    await drawn(page);
    const answers = Object.values(decisions[5].answers);
    const texts = (selector) => page.locator(selector).allTextContents();
    assert.deepEqual(
      await texts(".chosen :first-child"),
      answers.map((answer) => answer.choice),
    );
    assert.deepEqual(
      await texts(".criterion:not(.none)"),
      answers.map((answer) => answer.criterion),
    );
    assert.deepEqual(await texts("#state dt"), Object.keys(decisions[5].state));

    await page.keyboard.press("ArrowRight");
    await atDecision(page, 7);
    const round = decisions.findLastIndex((step) => step.events.some(({ kind }) => kind === "round"));
    await page.locator("#events [data-kind=round]").last().click();
    await atDecision(page, round + 1);
    await page.locator("#link").click();
    assert.equal(
      await page.evaluate(() => navigator.clipboard.readText()),
      `${url}#episode=${name}&step=${round}`,
    );
    await page.locator("#kinds [data-kind=round]").click();
    assert.equal(await page.locator("#events [data-kind=round]").count(), 0);
    await page.locator("#episodes").selectOption(recorded[0].name);
    await atDecision(page, `1`);
  });
}

test("a phone shows the picture and the first answer together", BROWSER, async (t) => {
  const page = await visit(t, browser, pageOf(records), { viewport: PHONE });
  await drawn(page);
  const { y, height } = await page.locator(".criterion").first().boundingBox();
  assert.ok(y + height <= PHONE.height, `it ends at ${y + height}`);
});

test("--watch follows the play into the next episode, and can be paused", BROWSER, async (t) => {
  const play = ["play", "CartPole-v1", "criteria:cartpole", "--backend", "random", "--episodes", "9999"];
  const page = await visit(t, browser, await served(t, "stderr", ...play, "--watch"), { chatty: true });
  await drawn(page);
  const first = await page.locator("#episodes").inputValue();
  await page.waitForFunction((first) => document.querySelector("#episodes").value > first, first);
  await page.locator("#play").click();
  assert.equal(await page.locator("#play").textContent(), "Follow");
  assert.match(page.url(), /#episode=episode-\d+\.jsonl&step=\d+$/);
});

test("the text of criteria stays text", BROWSER, async (t) => {
  const text = "</script><img src=x onerror=alert(1)><!--";
  const record = readFileSync(join(records, recorded[0].name), "utf8").replaceAll("Otherwise", text);
  const page = await visit(t, browser, pageOf(save(record, "jsonl")));
  assert.ok((await page.locator(".criterion").first().textContent()).startsWith(text));
  assert.equal(await page.locator("img:visible").count(), 0);
});
