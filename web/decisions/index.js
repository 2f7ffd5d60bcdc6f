// Shows what a criteria agent saw and decided, from a record or while it is being written.

import { h, markCurrent, paint } from "../viewer/dom.js";

/** @typedef {import("./types.d.ts").Episode} Episode */
/** @typedef {import("./types.d.ts").Step} Step */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const picker = /** @type {HTMLSelectElement} */ (byId("episodes"));
/** @type {import("./types.d.ts").Source} */
const source = JSON.parse(byId("source").textContent);

/** @type {string[]} */
let names = [];
/** @type {Episode | undefined} */
let episode;
let index = 0;
/** Playing at the end of a live record is following it. */
let playing = false;
/** When the present decision was due, by the page's clock. */
let due = 0;
/** @type {Set<string>} */
const hiddenKinds = new Set();

/** @param {string} path */
async function get(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Adds the lines that the episode does not have yet. @param {Episode} own */
async function extend(own) {
  const from = own.lines;
  const held = source.episodes?.find(({ name }) => name === own.name);
  const query = new URLSearchParams({ name: own.name, from: `${from}` });
  const lines = (held?.lines ?? (await (await get(`lines?${query}`)).text())).split("\n").slice(0, -1);
  if (own.lines !== from) return;
  own.lines += lines.length;
  if (held) own.pictures = Uint8Array.from(atob(held.pictures), (letter) => letter.charCodeAt(0));
  for (const line of lines.filter((line) => line.trim()).map((line) => JSON.parse(line))) {
    if (line.type === "start") own.header = line;
    else if (line.type === "end") own.result = line.episode;
    else own.steps.push({ ...line, spent: (own.steps.at(-1)?.spent ?? 0) + line.cost });
  }
}

/** @param {string} name @param {number} step */
async function open(name, step) {
  if (episode?.name !== name) {
    const fresh = { name, lines: 0, steps: [] };
    await extend(fresh);
    episode = fresh;
  }
  go(step);
}

/** @param {number} step */
function go(step) {
  index = Math.max(0, Math.min(step, (episode?.steps.length ?? 0) - 1));
  draw();
}

const address = (step = index) =>
  `#${new URLSearchParams({ episode: episode?.name ?? "", step: `${step}` })}`;
const when = (/** @type {Step} */ step) =>
  step.time === null ? `${step.step + 1}` : `${step.time.toFixed(1)} s`;
const dollars = (/** @type {number} */ cost) => (cost ? `$${cost.toFixed(6)}` : "$0");
/** @param {unknown} value */
function shown(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? `${Number(value.toFixed(3))}` : `${value}`;
}

/** @param {string} id @param {Episode} own @param {[number, number] | null} span */
function picture(id, own, span) {
  const image = /** @type {HTMLImageElement} */ (byId(id));
  image.hidden = !span || own.pictures?.length === 0;
  if (!span || image.hidden || image.dataset.key === `${own.name} ${span}`) return;
  const [start, length] = span;
  image.dataset.key = `${own.name} ${span}`;
  URL.revokeObjectURL(image.src);
  image.src = own.pictures
    ? URL.createObjectURL(new Blob([own.pictures.slice(start, start + length)], { type: "image/jpeg" }))
    : `picture?${new URLSearchParams({ name: own.name, start: `${start}`, length: `${length}` })}`;
}

/** @param {string} question @param {Record<string, string>} criteria @param {Step} step */
function answerCard(question, criteria, step) {
  const answer = step.answers[question];
  const option = (/** @type {[string, string]} */ [action, title]) => {
    const chance = answer?.probabilities[action];
    const mark = chance === undefined ? ".illegal" : action === answer?.choice ? ".chosen" : "";
    const share = `${Math.round(100 * (chance ?? 0))}%`;
    const bar = h("span.bar", { "--share": share });
    return h(
      `div.option${mark}`,
      { title },
      h("span", {}, action),
      bar,
      h("span", {}, chance === undefined ? "–" : share),
    );
  };
  const absent = !answer ? "Not asked." : answer.choice ? "Chosen at random." : "No action is called for.";
  return h(
    "section.card",
    {},
    h("h2", {}, question),
    Object.entries(criteria).map(option),
    answer?.criterion ? h("p.criterion", {}, answer.criterion) : h("p.criterion.none", {}, absent),
  );
}

/** @param {Episode} own */
function drawEvents(own) {
  const key = [own, own.lines, [...hiddenKinds].join()];
  const all = () => own.steps.flatMap((step, at) => step.events.map((event) => ({ ...event, step, at })));
  const listed = () => all().filter(({ kind }) => !hiddenKinds.has(kind));
  paint(byId("kinds"), key, () => {
    const kinds = all().map(({ kind }) => kind);
    return [...new Set(kinds)].map((kind) => {
      const onclick = () => {
        if (!hiddenKinds.delete(kind)) hiddenKinds.add(kind);
        draw();
      };
      const props = { "data-kind": kind, "aria-pressed": `${!hiddenKinds.has(kind)}`, onclick };
      return h("button", props, `${kind} ${kinds.filter((other) => other === kind).length}`);
    });
  });
  paint(byId("events"), key, () =>
    listed().map(({ kind, text, step, at }) =>
      h("a", { href: address(at), "data-kind": kind, "data-step": at }, h("time", {}, when(step)), text),
    ),
  );
  const place = (/** @type {number} */ at) => `${(100 * at) / Math.max(1, own.steps.length - 1)}%`;
  paint(byId("marks"), key, () =>
    listed().map(({ kind, at }) => h("i", { "data-kind": kind, "--at": place(at) })),
  );
  markCurrent(byId("events"), index);
  const figures = Object.entries(own.result ?? {}).filter(([name]) => !["seed", "cost"].includes(name));
  const unfinished = source.live ? "Being played." : "The record ends before the episode did.";
  byId("ending").textContent =
    figures.map(([name, value]) => `${name} ${shown(value)}`).join(" · ") || unfinished;
}

function draw() {
  const [own, header, step] = [episode, episode?.header, episode?.steps[index]];
  paint(picker, [names.length], () => names.map((name) => h("option", { value: name }, name)));
  picker.value = own?.name ?? "";
  byId("play").textContent = playing ? "Pause" : source.live ? "Follow" : "Play";
  if (!own || !header || !step) return;

  byId("title").textContent = `${header.env} · ${header.agent}`;
  const options = Object.entries(header.options).map(([name, value]) => `${name}=${value}`);
  byId("tags").textContent = [`${step.backend} ${step.model}`, `seed ${header.seed}`, ...options].join(" · ");
  picture("screen", own, step.screen);
  picture("map", own, step.map);
  slider.max = `${own.steps.length - 1}`;
  slider.value = `${index}`;

  const meters = {
    decision: `${index + 1} of ${own.steps.length}`,
    time: step.time === null ? "–" : when(step),
    return: shown(step.return),
    latency: `${step.latency_ms.toFixed(step.latency_ms < 10 ? 3 : 0)} ms${step.dropped ? ", dropped" : ""}`,
    cost: dollars(step.cost),
    "cost so far": dollars(step.spent),
  };
  const key = [step, own.steps.length];
  const pair = (/** @type {string} */ name, /** @type {string} */ text) => [
    h("dt", {}, name),
    h("dd", {}, text),
  ];
  paint(byId("meters"), key, () =>
    Object.entries(meters).map(([name, text]) => h("div", {}, pair(name, text))),
  );
  paint(byId("answers"), key, () =>
    Object.entries(header.criteria).map(([question, criteria]) => answerCard(question, criteria, step)),
  );
  byId("prose").textContent = step.prose;
  const before = own.steps[index - 1] ?? step;
  paint(byId("state"), key, () =>
    Object.entries(step.state).map(([name, value]) =>
      h(
        before.state[name] === value ? "div" : "div.changed",
        { title: header.fields[name] },
        pair(name, shown(value)),
      ),
    ),
  );
  drawEvents(own);
}

/** Stops at a decision, and makes the address lead there. @param {number} step */
function stopAt(step) {
  playing = false;
  go(step);
  history.replaceState(null, "", address());
}

function toggle() {
  if (playing || !episode) return stopAt(index);
  [playing, due] = [true, performance.now()];
  const last = episode.steps.length - 1;
  go(source.live && !episode.result ? last : index < last ? index : 0);
}

/** @param {number} now */
function tick(now) {
  requestAnimationFrame(tick);
  const header = episode?.header;
  if (!playing || !episode || !header) return;
  const [step, next] = episode.steps.slice(index, index + 2);
  if (!next) {
    due = now;
    if (!source.live) stopAt(index);
    return;
  }
  // A live view that has fallen behind catches up.
  if (source.live && !episode.result && (episode.steps.length - index) * header.pace > 1.5) {
    return go(episode.steps.length - 1);
  }
  const wait = 1000 * ((next.time ?? 0) - (step.time ?? 0) || header.pace);
  if (now < due + wait) return;
  due = Math.max(due + wait, now - 100);
  go(index + 1);
}

async function list() {
  names = source.episodes?.map(({ name }) => name) ?? (await (await get("episodes")).json());
}

async function poll() {
  await list();
  if (episode && !episode.result) await extend(episode);
  const isThrough = !episode || (episode.result && index >= episode.steps.length - 1);
  const newest = names.at(-1);
  if (playing && isThrough && newest && newest !== episode?.name) await open(newest, 0);
  draw();
  setTimeout(
    () => poll().catch(() => complain(new Error("The run has ended. With --record, it could be replayed."))),
    100,
  );
}

/** @param {Error} error */
function complain(error) {
  Object.assign(byId("problem"), { hidden: false, textContent: error.message });
}

async function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const name = names.find((name) => name === wanted.get("episode"));
  playing = Boolean(source.live) && !name;
  if (!playing && names.length)
    await open(name ?? names[0], Number.parseInt(wanted.get("step") ?? "", 10) || 0);
}

byId("back").onclick = () => stopAt(index - 1);
byId("forth").onclick = () => stopAt(index + 1);
byId("play").onclick = toggle;
byId("link").onclick = () => {
  stopAt(index);
  navigator.clipboard.writeText(location.href).catch(complain);
};
slider.oninput = () => stopAt(slider.valueAsNumber);
picker.onchange = () => open(picker.value, 0).then(() => stopAt(0), complain);
// A link to the place that the address already names would otherwise do nothing.
byId("events").onclick = ({ target }) => {
  const link = /** @type {Element} */ (target).closest("a");
  if (link) stopAt(Number(link.dataset.step));
};
addEventListener("hashchange", () => followAddress().catch(complain));
addEventListener("keydown", (event) => {
  const steps = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: Infinity }[event.key];
  if (event.target === picker || event.altKey || event.ctrlKey || event.metaKey) return;
  if (steps !== undefined) stopAt(steps);
  else if (event.key === " " && event.target === document.body) toggle();
  else return;
  event.preventDefault();
});
requestAnimationFrame(tick);
list()
  .then(followAddress)
  .then(() => (source.live ? poll() : undefined))
  .catch(complain);
