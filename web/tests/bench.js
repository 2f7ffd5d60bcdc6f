// Times the viewer and the WebAssembly package, which must be built. SHIAI names a release build.

import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { evaluateHand, readLog, readReplays, scoreHand } from "../dist/index.js";
import { botGames, launch, near, pageOf } from "./harness.js";

const { Shoupai, Util } = createRequire(near("../../examples/mjai/"))("@kobalab/majiang-core");

const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))].toFixed(1);

const [short] = botGames("4p-red-single", 1).logs;
const long = botGames("4p-red-half", 1000).logs.reduce((a, b) =>
  statSync(a).size > statSync(b).size ? a : b,
);
const url = pageOf(long);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
await page.addInitScript(() => {
  window.painted = () =>
    new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
  window.ready = new Promise((done) => {
    document.addEventListener(
      "load",
      (event) => event.target.localName === "shiai-viewer" && done(painted()),
      true,
    );
  });
});
const session = await page.context().newCDPSession(page);
await session.send("Performance.enable", { timeDomain: "threadTicks" });
/** The CPU time of the page's thread since it was loaded, which a busy machine does not inflate. */
async function cpuTime() {
  const { metrics } = await session.send("Performance.getMetrics");
  return 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
}
const [loads, loadsCpu] = [[], []];
for (let i = 0; i < 5; i++) {
  await page.goto("about:blank");
  await page.goto(url);
  loads.push(await page.evaluate(() => window.ready));
  loadsCpu.push(await cpuTime());
}
// Each of the last 300 steps is taken at the start of a frame, and timed until that frame's layout and paint are done.
const steps = await page.evaluate(async () => {
  const [viewer, times] = [document.querySelector("shiai-viewer"), []];
  for (const { step } of viewer.replay.rounds.flatMap((round) => round.frames).slice(-300)) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    viewer.show({ step });
    await new Promise((done) => scheduler.postTask(done, { priority: "user-blocking" }));
    times.push(performance.now() - start);
  }
  return times;
});
const stepCpu = ((await cpuTime()) - loadsCpu.at(-1)) / steps.length;
await browser.close();

/** The mean time of a call in microseconds, once it is warm. */
function time(call) {
  const spell = () => {
    let [start, calls] = [performance.now(), 0];
    for (; performance.now() - start < 200; calls++) call();
    return (1000 * (performance.now() - start)) / calls;
  };
  return Number(quantile(Array.from({ length: 5 }, spell), 0.5));
}
const shown = (time) => `${time.toLocaleString("en", { maximumSignificantDigits: 3 })} µs`;
const microseconds = (call) => shown(time(call));
function beside(call, peer) {
  const [ours, theirs] = [time(call), time(peer)];
  return `${shown(ours)}, against ${shown(theirs)}: ${(theirs / ours).toFixed(1)}×`;
}
const useful = (hand) => [Util.xiangting(hand), Util.tingpai(hand)];
const [round, game, sanma] = [short, long, botGames("3p-red-half", 3).logs[0]].map((log) =>
  readFileSync(log),
);
const rounds = readReplays(game)[0].rounds.length;
const rows = {
  [`size of the page of a game of ${rounds} rounds`]: `${Math.round(statSync(new URL(url)).size / 1000)} kB`,
  "from opening it to the first paint of the table": `${quantile(loads, 0.5)} ms, or ${quantile(loadsCpu, 0.5)} ms of CPU time`,
  "one step, with layout and paint": `median ${quantile(steps, 0.5)} ms, p99 ${quantile(steps, 0.99)} ms, or ${stepCpu.toFixed(1)} ms of CPU time`,
  "`scoreHand`": beside(
    () => scoreHand("234m234p23678s55s4s"),
    () => Util.hule(Shoupai.fromString("m234p234s2355678"), "s4=", Util.hule_param()),
  ),
  "`evaluateHand`, the useful tiles of 13": beside(
    () => evaluateHand("123m46p2389s1177z"),
    () => useful(Shoupai.fromString("m123p46s2389z1177")),
  ),
  "`evaluateHand`, those of each discard with `skipOdds`": beside(
    () => evaluateHand("123m456p2378s1177z", { skipOdds: true }),
    () => {
      const hand = Shoupai.fromString("m123p456s2378z1177");
      return hand.get_dapai(false).map((tile) => useful(hand.clone().dapai(tile)));
    },
  ),
  "`evaluateHand`, with the odds of each discard": microseconds(() => evaluateHand("123m456p2378s1177z")),
  "`readLog`, one round": microseconds(() => readLog(round)),
  "`readLog`, that game": microseconds(() => readLog(game)),
  "`readReplays`, that game": microseconds(() => readReplays(game)),
  "`readReplays`, a three-player game": microseconds(() => readReplays(sanma)),
};
console.log("| job | result |\n|---|---|");
for (const [job, result] of Object.entries(rows)) console.log(`| ${job} | ${result} |`);
