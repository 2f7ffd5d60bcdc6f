// Times the viewer on one log: `npm run bench -- LOG`, with SHIAI naming a release build.

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { launch, pageOf } from "./harness.js";

const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))].toFixed(1);

const url = pageOf(resolve(process.env.INIT_CWD ?? ".", process.argv[2]));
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

console.log(`page: ${Math.round(statSync(new URL(url)).size / 1000)} kB`);
console.log(`ready: median ${quantile(loads, 0.5)} ms, or ${quantile(loadsCpu, 0.5)} ms of CPU time`);
console.log(
  `step: median ${quantile(steps, 0.5)} ms, 99% in ${quantile(steps, 0.99)} ms, mean ${stepCpu.toFixed(1)} ms of CPU time`,
);
