import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { botGames, outsideAgent, SHIAI, save, scratch, shiai } from "./harness.js";

const { folder, logs } = botGames("3p-red-east", 3);
const page = join(scratch, "page.html");

test("--html takes a folder, and a file of several games", () => {
  const written = JSON.parse(shiai("view", folder, "--html", page, "--json"));
  assert.deepEqual(written, { html: page, games: 3, bytes: statSync(page).size });
  const joined = save(logs.map((log) => readFileSync(log, "utf8")).join(""), "jsonl");
  const [apart, together] = [folder, joined].map((path) => JSON.parse(shiai("view", path, "--json")).games);
  assert.deepEqual(
    together.map((game) => game.replay),
    apart.map((game) => game.replay),
  );
  assert.match(together[2].label, /\.jsonl, game 3$/);
});

test("an outside agent reviews as the same built-in one does", () => {
  // The program has no answer to a riichi that it did not choose, and that fault makes the status 1.
  const agreed = (agent) => {
    const { stdout } = spawnSync(SHIAI, ["view", logs[0], "--json", "--review", agent]);
    return JSON.parse(stdout).games[0].replay.review.seats.map((seat) => seat.agreed);
  };
  assert.deepEqual(agreed(outsideAgent()), agreed("tsumogiri"));
});

test("what cannot be shown gets an error that says why", () => {
  const before = readFileSync(logs[0], "utf8");
  for (const [args, status, message] of [
    [[join(scratch, "absent.xml")], 2, /absent\.xml: there is no such file/],
    [[save("", "jsonl")], 1, /the file is empty/],
    [[save('{"type":"start_game"}\n{"type":"start_kyoku"}', "jsonl")], 1, /event 2/],
    [[mkdtempSync(join(scratch, "empty"))], 1, /no log is found/],
    [[folder, "--html", logs[0]], 2, /must end in \.html/],
    [[logs[0], "--html", join(scratch, "absent/page.html")], 2, /not a file in an existing folder/],
    [[logs[0], "--json", "--review", "sensai"], 2, /sensei/],
    [[logs[0], "--json", "--review", "greedy", "--seat", "3"], 2, /no seat 3/],
    [[logs[0], "--json", "--review", "mjai:false"], 1, /mjai:false/],
  ]) {
    const run = spawnSync(SHIAI, ["view", ...args], { encoding: "utf8", timeout: 20_000 });
    assert.match(run.stderr, message);
    assert.equal(run.status, status, run.stderr);
  }
  assert.equal(readFileSync(logs[0], "utf8"), before);
});

test("Ctrl-C stops the server", async () => {
  const server = spawn(SHIAI, ["view", folder, "--port", "0"]);
  await once(server.stdout, "data");
  server.kill("SIGINT");
  assert.deepEqual(await once(server, "exit"), [0, null]);
});
