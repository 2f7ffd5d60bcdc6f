import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import {
  BROWSER,
  botGames,
  DATA,
  eventsOf,
  launch,
  near,
  needs,
  scratch,
  shiai,
  viewOf,
  visit,
} from "./harness.js";

const HANDS = [
  ["123m456p2378s11z77z", {}, []],
  ["234m234p23678s55s", { riichi: true, dora: "4s" }, ["--riichi", "--dora", "4s"]],
  ["234m55p678s(555z)[1111p]", { tsumo: true, seatWind: "east" }, ["--tsumo", "--seat-wind", "east"]],
  ["19m19p19s1234567z1m", { rule: "mjsoul" }, ["--rule", "mjsoul"]],
  [
    "111m234p406s789s11z",
    { mode: "3p-red-half", kita: 2, tsumo: true },
    ["--mode", "3p-red-half", "--kita", "2", "--tsumo"],
  ],
  ["123m456p2378s11z77z", { turn: 9, against: "9p1z8m" }, ["--turn", "9", "--against", "9p1z8m"]],
  ["1358m2479p369s127z", {}, []],
];

const nativeReplays = (log) => JSON.parse(shiai("view", log, "--json")).games.map((game) => game.replay);

describe("the package", needs(existsSync(near("../dist/index.js")), "npm run build"), () => {
  let wasm, logs;
  before(async () => {
    wasm = await import("../dist/index.js");
    logs = [botGames("4p-red-half", 4).logs[0], botGames("3p-red-half", 3).logs[0]];
  });

  test("leaves out the odds, and nothing else, if asked to", () => {
    const full = wasm.evaluateHand("123m456p2378s1177z");
    assert.ok(full.odds.length > 0);
    assert.deepEqual(wasm.evaluateHand("123m456p2378s1177z", { skipOdds: true }), { ...full, odds: [] });
  });

  test("evaluates hands as the command does", () => {
    for (const [tiles, options, flags] of HANDS) {
      assert.deepEqual(
        wasm.evaluateHand(tiles, options),
        JSON.parse(shiai("hand", tiles, "--json", ...flags)),
      );
      assert.deepEqual(wasm.scoreHand(tiles, options), wasm.evaluateHand(tiles, options).score);
    }
    assert.equal(wasm.scoreHand("234m234p23678s55s4s", { seatWind: "E" }).points, 11600);
  });

  test("reads logs as the command does", () => {
    for (const log of logs) {
      const events = eventsOf(log).map(({ match, ...event }) => event);
      assert.deepEqual(wasm.readLog(gzipSync(readFileSync(log))), events);
      assert.deepEqual(wasm.readReplays(readFileSync(log, "utf8")), nativeReplays(log));
    }
  });

  test("reads real games as the command does", needs(DATA, "SHIAI_TEST_DATA"), () => {
    for (const format of [
      "tenhou-xml/3p",
      "tenhou-xml/2009",
      "mjai/selfplay-mortal",
      "mjai/selfplay-gimite",
    ]) {
      const log = join(DATA, "corpus", format, readdirSync(join(DATA, "corpus", format)).sort()[0]);
      assert.deepEqual(wasm.readReplays(readFileSync(log)), nativeReplays(log), log);
    }
  });

  test("says what is wrong with its input, and goes on working", () => {
    assert.throws(() => wasm.evaluateHand("11111m"), /1m/);
    assert.throws(() => wasm.evaluateHand("1m", { richi: true }), /unknown field `richi`/);
    assert.throws(() => wasm.evaluateHand("1m", { kita: 200, mode: "3p-red-half" }), /4z too many/);
    assert.throws(() => wasm.readLog(""), /empty/);
    assert.throws(() => wasm.readLog(7), TypeError);
    const cut = readFileSync(logs[0]).subarray(0, 9000);
    assert.throws(() => wasm.readLog(cut), /event \d+/);
    assert.match(wasm.readReplays(cut)[0].error, /event \d+/);
  });

  test("runs the manual's example, and has types that check it", () => {
    const user = join(scratch, "user");
    mkdirSync(join(user, "node_modules"), { recursive: true });
    symlinkSync(near("../dist"), join(user, "node_modules/shiai"));
    const [, example] = /```js\n(.*?)```/s.exec(readFileSync(near("../../docs/viewer.md"), "utf8"));
    writeFileSync(join(user, "example.mjs"), example);
    assert.equal(
      execFileSync(process.execPath, ["example.mjs"], { cwd: user, encoding: "utf8" }),
      "[ '1s', '4s' ] 8000\n",
    );

    const wrong = `import { ShiaiViewer } from "shiai/viewer";
      // @ts-expect-error
      new ShiaiViewer().show({ theme: "blue" });
      // @ts-expect-error
      evaluateHand("1m").shanten.length;`;
    writeFileSync(join(user, "example.mts"), example + wrong);
    execFileSync(
      near("../node_modules/.bin/tsc"),
      ["--strict", "--noEmit", "--module", "nodenext", "example.mts"],
      { cwd: user, stdio: "inherit" },
    );
  });

  describe("in a browser", BROWSER, () => {
    let browser;
    before(async () => {
      browser = await launch();
    });
    after(() => browser.close());

    test("the demo page opens a dropped log with no server", async (t) => {
      const page = await visit(t, browser, pathToFileURL(near("../dist/demo.html")).href);
      const drop = async (name, text) => {
        const dataTransfer = await page.evaluateHandle(
          ([name, text]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], name));
            return transfer;
          },
          [name, text],
        );
        await page.dispatchEvent("body", "drop", { dataTransfer });
      };
      await page.locator("input:enabled").waitFor({ state: "attached" });
      await drop("notes.txt", "hello");
      await page.getByText("notes.txt: this is").waitFor();
      await drop("game.jsonl", readFileSync(logs[1], "utf8"));
      await viewOf(page);
      const replay = await page.evaluate(() => JSON.stringify(document.querySelector("shiai-viewer").replay));
      assert.deepEqual([JSON.parse(replay)], nativeReplays(logs[1]));
    });

    test("it evaluates hands as in Node", async (t) => {
      const page = await visit(t, browser, pathToFileURL(near("../dist/demo.html")).href);
      const reports = await page.evaluate(
        async ([source, hands]) => {
          const { evaluateHand } = await import(
            URL.createObjectURL(new Blob([source], { type: "text/javascript" }))
          );
          return hands.map(([tiles, options]) => evaluateHand(tiles, options));
        },
        [readFileSync(near("../dist/index.js"), "utf8"), HANDS],
      );
      assert.deepEqual(
        reports,
        HANDS.map(([tiles, options]) => wasm.evaluateHand(tiles, options)),
      );
    });
  });
});
