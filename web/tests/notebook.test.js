import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { on } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { BROWSER, launch, near, needs, scratch, visit } from "./harness.js";

const BIN = near("../../target/venv/bin");
const JUPYTER = needs(existsSync(`${BIN}/jupyter-lab`), "python/develop");

describe("a notebook", { skip: BROWSER.skip || JUPYTER.skip }, () => {
  // Jupyter keeps its settings and keys in the scratch folder.
  const env = { ...process.env, PATH: `${BIN}:${process.env.PATH}`, HOME: scratch };
  const jupyter = (...args) => execFileSync(`${BIN}/jupyter`, args, { cwd: scratch, env, stdio: "pipe" });
  let browser;
  before(async () => {
    browser = await launch();
    const [, example] = /```python\n(.*?)```/s.exec(readFileSync(near("../../docs/viewer.md"), "utf8"));
    const cells = [example, "viewer", "viewer.show(step=30, freeze=True)"].map((source, id) => {
      return { id: `${id}`, cell_type: "code", source, metadata: {}, outputs: [], execution_count: null };
    });
    const metadata = { kernelspec: { name: "python3", display_name: "Python" } };
    writeFileSync(
      join(scratch, "game.ipynb"),
      JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata, cells }),
    );
    jupyter("execute", "--inplace", "game.ipynb");
  });
  after(() => browser.close());

  /** Each viewer keeps its own view, and only the one that was clicked takes keys. */
  async function useViewers(page) {
    await page.locator("shiai-viewer .centre .round").nth(2).waitFor({ timeout: 90_000 });
    for (const index of [2, 1]) {
      await page.locator("shiai-viewer .centre").nth(index).click();
      for (const key of ["ArrowRight", "ArrowRight", "s"]) await page.keyboard.press(key);
    }
    await page.keyboard.press("ArrowUp");
    const views = await page
      .locator("shiai-viewer")
      .evaluateAll((all) => all.map(({ view }) => [view.step, view.seat]));
    assert.deepEqual(views, [
      [100, 2],
      [1, 1],
      [30, 0],
    ]);
  }

  test("shows several viewers in JupyterLab", async (t) => {
    jupyter("trust", "game.ipynb");
    const token = randomUUID();
    const server = spawn(
      `${BIN}/jupyter-lab`,
      [
        ...["--no-browser", "--allow-root", "--ip=127.0.0.1", `--IdentityProvider.token=${token}`],
        // These would ask the internet for news, updates and extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
      ],
      { cwd: scratch, env },
    );
    t.after(() => server.kill());
    let address;
    for await (const [text] of on(server.stderr, "data", { signal: AbortSignal.timeout(90_000) })) {
      address = /http:\/\/127\.0\.0\.1:\d+/.exec(text);
      if (address) break;
    }
    const url = `${address}/doc/tree/game.ipynb?token=${token}`;
    const page = await visit(t, browser, url, { viewport: { width: 1400, height: 2600 }, chatty: true });
    await useViewers(page);
    assert.equal(await page.locator(".jp-CodeCell").count(), 3);
  });

  test("keeps its viewers and their permalinks when it is exported to HTML", async (t) => {
    // The template would load these two from the internet.
    jupyter(
      "nbconvert",
      "--to=html",
      "--HTMLExporter.require_js_url=",
      "--HTMLExporter.mathjax_url=",
      "game.ipynb",
    );
    const page = await visit(t, browser, pathToFileURL(join(scratch, "game.html")).href);
    await useViewers(page);
    const second = (page) => page.locator("shiai-viewer").nth(1);
    const other = await visit(t, browser, await second(page).evaluate((viewer) => viewer.permalink));
    await other.locator(".centre .round").nth(2).waitFor();
    const seats = await other.locator("shiai-viewer").evaluateAll((all) => all.map(({ view }) => view.seat));
    assert.deepEqual(seats, [2, 1, 0]);
  });
});
