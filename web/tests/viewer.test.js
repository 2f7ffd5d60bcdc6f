import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { basename, join } from "node:path";
import { after, before, describe, test } from "node:test";
import {
  BROWSER,
  botGames,
  DATA,
  eventsOf,
  facesIn,
  launch,
  logOf,
  needs,
  pageOf,
  SHIAI,
  save,
  viewOf,
  visit,
} from "./harness.js";

describe("the viewer", BROWSER, () => {
  let browser, folder, logs, events, url;
  before(async () => {
    browser = await launch();
    ({ folder, logs } = botGames("4p-red-half", 24));
    [events, url] = [eventsOf(logs[0]), pageOf(logs[0])];
  });
  after(() => browser.close());

  const button = (scope, name) => scope.getByRole("button", { name, exact: true });
  const side = (page, number) => page.locator(`.side[data-side="${number}"]`);
  const next = (from, matches) => events.findIndex((event, i) => i > from && matches(event));
  const stepOf = async (page) => (await viewOf(page)).step;

  test("two clicks show when the seat across reached tenpai in the last round", async (t) => {
    // A greedy bot declares riichi as soon as it is tenpai.
    const riichiOf = (events) => {
      const deal = events.findLastIndex((event) => event.type === "start_kyoku");
      return events.findIndex((event, i) => i > deal && event.type === "reach" && event.actor === 2);
    };
    const log = logs.find((log) => riichiOf(eventsOf(log)) > 0);
    const step = riichiOf(eventsOf(log)) + 1;
    const page = await visit(t, browser, pageOf(log));

    await page.getByRole("navigation").getByRole("button").last().click();
    await page.getByRole("group", { name: "Across" }).getByRole("button", { name: "Tenpai" }).click();

    assert.equal(await stepOf(page), step);
    assert.deepEqual(await facesIn(side(page, 2).locator(".sideways")), [eventsOf(log)[step].pai]);
    assert.notDeepEqual(await facesIn(page.locator('.plate[data-side="2"]')), []);
  });

  test("a permalink restores the exact view", async (t) => {
    const page = await visit(t, browser, url);
    await viewOf(page);
    for (const key of "] ] ArrowDown ArrowDown ArrowRight s h o".split(" ")) await page.keyboard.press(key);
    for (const name of ["Dark theme", "Copy link", "日本語", "リンクをコピー"])
      await button(page, name).click();
    await page.getByText("コピーしました").waitFor();
    const link = await page.evaluate(() => navigator.clipboard.readText());

    const other = await visit(t, browser, link);
    const step = await stepOf(page);
    assert.ok(step > 100);
    assert.deepEqual(await viewOf(other), {
      step,
      seat: 1,
      hands: "hidden",
      odds: "hidden",
      lang: "ja",
      theme: "dark",
    });
    assert.equal(await other.locator("main").ariaSnapshot(), await page.locator("main").ariaSnapshot());
    await page.waitForURL(link);
    await other.goto(`${url}#step=4&seat=9&lang=xx`);
    await other.waitForFunction(() => document.querySelector("shiai-viewer").view.step === 4);
  });

  test("keys, buttons, the wheel, the scrubber and autoplay move through the game", async (t) => {
    const page = await visit(t, browser, url);
    const secondTurn = next(2, (event) => event.type === "tsumo" && event.actor === 0);
    const secondRound = next(1, (event) => event.type === "start_kyoku");
    assert.equal(await stepOf(page), 1);
    for (const [key, name, step] of [
      ["ArrowRight", "Next event", 2],
      ["ArrowDown", "Next turn", secondTurn],
      ["]", "Next round", secondRound],
      ["ArrowLeft", "Previous event", secondRound - 2],
    ]) {
      const from = await stepOf(page);
      await page.keyboard.press(key);
      assert.equal(await stepOf(page), step, key);
      await page.evaluate((step) => document.querySelector("shiai-viewer").show({ step }), from);
      await button(page, name).click();
      assert.equal(await stepOf(page), step, name);
    }
    await page.getByRole("slider").fill("20");
    assert.equal(await stepOf(page), 21);
    await page.locator(".centre").hover();
    await page.mouse.wheel(0, -120);
    await page.waitForFunction(() => document.querySelector("shiai-viewer").view.step === 20);

    await page.clock.install();
    await button(page, "Play").press("Enter");
    await page.clock.runFor(2000);
    await page.keyboard.press("Enter");
    const paused = await stepOf(page);
    await page.clock.runFor(2000);
    assert.ok(paused >= 25);
    assert.equal(await stepOf(page), paused);
  });

  test("a win's panel has the log's score, and the table its discards", async (t) => {
    const step = next(0, (event) => event.type === "hora");
    const page = await visit(t, browser, `${url}#step=${step}`);
    const panel = await page.getByLabel("Result").innerText();
    assert.match(panel, new RegExp(`${events[step].han} han ${events[step].fu} fu`));
    for (const delta of events[step].deltas.filter(Boolean)) {
      assert.ok(panel.includes((delta > 0 ? "+" : "−") + Math.abs(delta).toLocaleString("en")), panel);
    }
    const round = events.slice(
      events.findLastIndex((event, i) => i < step && event.type === "start_kyoku"),
      step,
    );
    const discards = round.filter((event) => event.type === "dahai" && event.actor === 1);
    assert.deepEqual(
      await facesIn(side(page, 1).locator(".river")),
      discards.map((event) => event.pai),
    );
    assert.equal(
      await side(page, 1).locator(".tsumogiri").count(),
      discards.filter((event) => event.tsumogiri).length,
    );
  });

  test("a deal-in's chip has its points, and its result looks the same however it is reached", async (t) => {
    const step = next(0, (event) => event.type === "hora" && event.actor !== event.target);
    const page = await visit(t, browser, `${url}#step=${step}`);
    await viewOf(page);
    const rons = events.slice(step, step + 2).filter((event) => event.type === "hora");
    const lost = rons.reduce((sum, { deltas, target }) => sum - deltas[target], 0);
    assert.ok(
      (await page.locator("[data-kind=deal_in]").innerText()).includes(`−${lost.toLocaleString("en")}`),
    );
    const jumped = await page.locator(".table").ariaSnapshot();
    for (const key of ["ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
    assert.equal(await page.locator(".table").ariaSnapshot(), jumped);
  });

  test("a long name is shown whole", async (t) => {
    const names = Array(4).fill("mortal-v4-tuned-on-houou");
    const log = logOf(events.with(0, { ...events[0], names }));
    const step = next(0, (event) => event.type === "hora");
    const page = await visit(t, browser, `${pageOf(log)}#step=${step}`);
    await viewOf(page);
    const isCut = await page
      .locator(":is(.plate, aside, .outcome) .name")
      .evaluateAll((all) =>
        all.map((n) => n.scrollWidth > n.clientWidth || n.scrollHeight > n.clientHeight + 4),
      );
    assert.deepEqual([...new Set(isCut)], [false]);
  });

  test("a name wraps after a colon or a slash", async (t) => {
    const names = ["py:bot.py:MyBot", "onnx:runs/best.onnx", "a", "b"];
    const page = await visit(t, browser, pageOf(logOf(events.with(0, { ...events[0], names }))));
    await viewOf(page);
    const broken = await page.locator(".name").evaluateAll((all) =>
      all
        .flatMap((name) => [...name.childNodes])
        .filter((part) => {
          const range = new Range();
          range.selectNodeContents(part);
          return range.getClientRects().length > 1;
        })
        .map((part) => part.textContent),
    );
    assert.deepEqual(broken, []);
  });

  test("a seat that gave no opinion shows its own discards, not the last seat's decision", async (t) => {
    const step = next(2, (event) => event.type === "tsumo" && event.actor === 1);
    const url = pageOf(logs[0], "--review", "sensei", "--seat", "0");
    const page = await visit(t, browser, `${url}#step=${step}&seat=1`);
    const own = page.locator('.thoughts:not(.past) .thought[data-seat="1"]');
    await viewOf(page);
    assert.equal(await own.count(), 1);
    assert.match(await own.innerText(), /Deal-in.*Played\s+[\d.]+%/s);
    await page.keyboard.press("o");
    assert.deepEqual(await facesIn(own), [events[step + 1].pai]);
    assert.doesNotMatch(await own.innerText(), /%/);
  });

  test("any seat can be at the bottom, with the other hands hidden", async (t) => {
    const page = await visit(t, browser, `${url}#step=2&seat=3&hands=hidden`);
    await viewOf(page);
    assert.deepEqual((await facesIn(side(page, 0))).sort(), events[1].tehais[3].toSorted());
    assert.deepEqual(await facesIn(side(page, 1)), Array(14).fill("?"));
    assert.equal(await page.locator(".odds, .caption .tile, .thought").count(), 0);
    await page.locator('.plate[data-seat="0"] button').click();
    assert.equal(await side(page, 0).locator(".slot .odds").count(), 14);
  });

  test("one seat's log opens with that seat at the bottom", async (t) => {
    const tehais = events[1].tehais.map((hand, seat) => (seat === 2 ? hand : hand.map(() => "?")));
    const seen = [
      { type: "start_game", id: 2 },
      { ...events[1], tehais },
      { ...events[2], pai: "?" },
    ];
    const page = await visit(t, browser, pageOf(logOf(seen)));
    assert.equal((await viewOf(page)).seat, 2);
    assert.deepEqual((await facesIn(side(page, 0))).sort(), tehais[2].toSorted());
    assert.deepEqual(await facesIn(side(page, 2)), Array(13).fill("?"));
  });

  test("a three-player game is drawn at every step, on a phone", async (t) => {
    const [log] = botGames("3p-red-east", 3).logs;
    const page = await visit(t, browser, pageOf(log), {
      viewport: { width: 360, height: 700 },
      locale: "ja-JP",
    });
    await viewOf(page);
    assert.equal(await page.locator(".side:visible").count(), 3);
    const texts = await page.evaluate(() => {
      const viewer = document.querySelector("shiai-viewer");
      return viewer.replay.rounds
        .flatMap((round) => round.frames)
        .map(({ step }) => {
          viewer.show({ step });
          return viewer.shadowRoot.textContent;
        });
    });
    assert.deepEqual(
      texts.filter((text) => /undefined|null|NaN|false|object/.test(text)),
      [],
    );
    assert.match(await page.getByLabel("結果").innerText(), /終局.*1位.*2位.*3位/s);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.doesNotMatch(await page.locator(".viewer").ariaSnapshot(), /- (button|slider|img|combobox)(:|$)/m);
  });

  test("markup in a name, a reason or a file's name stays text", async (t) => {
    const markup = `</script><!--"><img src=x onerror=alert(1)>`;
    const decisions = [
      {
        actor: 0,
        action: 37,
        candidates: [
          [37, 1, 0.75],
          [38, 0, 0.25],
        ],
        reason: markup,
      },
    ];
    const changed = events
      .with(0, { ...events[0], names: Array(4).fill(markup) })
      .with(2, { ...events[2], meta: { decisions } });
    const log = join(folder, "..", `"><img src=x>.jsonl`);
    writeFileSync(log, readFileSync(logOf(changed)));
    const page = await visit(t, browser, `${pageOf(log)}#step=2`);
    assert.equal(await page.locator(".reason").textContent(), markup);
    assert.equal(await page.locator(".plate .name").first().textContent(), markup);
    assert.equal(await page.title(), `${basename(log)} · shiai`);
    assert.match(await page.locator(".thought").innerText(), /75%/);
    assert.equal(await page.locator("img").count(), 0);
  });

  test("a review's disagreements lead to its opinion and what was played", async (t) => {
    const page = await visit(t, browser, pageOf(logs[0], "--review", "sensei", "--seat", "1"));
    await page.locator(".review .chip").first().click();
    const { step, seat } = await viewOf(page);
    const rows = page.locator(".thought tr");
    assert.equal(seat, 1);
    assert.match(await rows.first().innerText(), /Review by sensei/);
    assert.doesNotMatch(await rows.nth(1).innerText(), /Played/);
    assert.equal(await rows.filter({ hasText: "Played" }).count(), 1);
    assert.notEqual(await page.locator(".reason").innerText(), "");
    assert.equal(await page.locator(`.keys [data-kind=disagreement][data-step="${step}"]`).count(), 1);
  });

  test("a damaged log shows its error and what could be read", async (t) => {
    const lines = readFileSync(logs[0], "utf8").split("\n");
    const line = next(200, (event) => event.type === "dahai");
    const page = await visit(
      t,
      browser,
      `${pageOf(save(lines.with(line, "{oops").join("\n"), "jsonl"))}#step=9999`,
    );
    assert.equal(await stepOf(page), line - 1);
    assert.match(
      await page.getByRole("alert").innerText(),
      new RegExp(`only in part.*event ${line + 1}`, "s"),
    );
  });

  test("--deal-ins opens at the worst discard of a player, and lists the next worst", async (t) => {
    const losses = logs.flatMap((log) => {
      const events = eventsOf(log);
      const rons = events.filter((event) => event.type === "hora" && event.actor !== event.target);
      const lost = (ron) =>
        events
          .slice(events.indexOf(ron))
          .slice(0, 2)
          .filter((event) => event.type === "hora");
      const sums = rons.map((ron) => lost(ron).reduce((sum, { deltas }) => sum + deltas[ron.target], 0));
      return sums.length ? [Math.min(...sums)] : [];
    });
    const page = await visit(t, browser, pageOf(folder, "--deal-ins", "GREED"));
    const games = page.getByRole("combobox", { name: "Game" });
    const labels = await games.locator("option").allTextContents();
    assert.deepEqual(
      labels.map(parseFloat),
      losses.toSorted((a, b) => a - b),
    );
    for (const label of labels.slice(0, 2)) {
      if (label !== labels[0]) {
        await page.evaluate(() => {
          window.loaded = new Promise((done) => document.addEventListener("load", done, true));
        });
        await games.selectOption(label);
        await page.evaluate(() => window.loaded.then(() => {}));
      }
      const { step, seat } = await viewOf(page);
      const [discard, ron] = eventsOf(join(folder, label.split(" in ")[1])).slice(step + 1);
      assert.deepEqual([discard.type, discard.actor, ron.type, ron.target], ["dahai", seat, "hora", seat]);
      await button(page, "Next event").click();
      assert.equal(await stepOf(page), step + 1);
    }
  });

  test("a folder is served to this computer only, and a link names the game", async (t) => {
    writeFileSync(join(folder, "broken.json"), "no log");
    const server = spawn(SHIAI, ["view", folder, "--port", "0"]);
    t.after(() => server.kill());
    const [address] = /http:\/\/127\.0\.0\.1:\d+\//.exec(await once(server.stdout, "data"));
    const page = await visit(t, browser, address);
    const games = page.getByRole("combobox", { name: "Game" });
    await games.selectOption("broken.json");
    await page.getByText("This log cannot be shown").waitFor();
    await games.selectOption(basename(logs[20]));
    await viewOf(page);

    const other = await visit(
      t,
      browser,
      await page.evaluate(() => document.querySelector("shiai-viewer").permalink),
    );
    await viewOf(other);
    assert.deepEqual((await facesIn(side(other, 0))).sort(), eventsOf(logs[20])[1].tehais[0].sort());
    const [response] = await once(get(address, { headers: { host: "elsewhere.invalid" } }), "response");
    assert.equal(response.resume().statusCode, 403);
  });

  test(
    "Mortal's values are shown, and the longest real game is under 1 MB",
    needs(DATA, "SHIAI_TEST_DATA"),
    async (t) => {
      const page = await visit(
        t,
        browser,
        `${pageOf(`${DATA}/corpus/mjai/selfplay-mortal/mortal_example.jsonl`)}#step=2`,
      );
      assert.match(await page.locator(".thought").innerText(), /Played\s+\d+%/);
      const index = readFileSync(`${DATA}/corpus/INDEX.tsv`, "utf8")
        .split("\n")
        .map((line) => line.split("\t"));
      const [[longest]] = index.filter(([path]) => path.startsWith("tenhou-xml")).sort((a, b) => b[2] - a[2]);
      assert.ok(statSync(new URL(pageOf(`${DATA}/corpus/${longest}`))).size < 1e6);
    },
  );
});
