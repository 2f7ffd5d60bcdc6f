import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { BROWSER, cutIn, launch, outsideAgent, PHONE, save, shiai, visit } from "./harness.js";

const browser = BROWSER.skip ? undefined : await launch();
after(() => browser?.close());

for (const [names, other, games] of [
  ["long", outsideAgent(), "4"],
  ["short", "greedy", "100"],
]) {
  test(`a match's report with ${names} names cuts no name or figure`, BROWSER, async (t) => {
    const path = save("", "html");
    shiai("match", "sensei", other, "--games", games, "--mode", "4p-red-east", "--html", path);
    const page = await visit(t, browser, pathToFileURL(path).href);
    for (const viewport of [page.viewportSize(), PHONE]) {
      await page.setViewportSize(viewport);
      assert.deepEqual(await cutIn(page.locator("html, th, td, .bar span")), []);
    }
  });
}
