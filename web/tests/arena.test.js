import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { mockGitHub } from "./github.js";
import { BROWSER, cutIn, launch, needs, PHONE, SHIAI, scratch, shiai, viewOf, visit } from "./harness.js";

const POSTGRES = process.env.SHIAI_TEST_POSTGRES;
const github = await mockGitHub();
const browser = BROWSER.skip ? undefined : await launch();
after(() => browser?.close());

async function serve(t, database, ...options) {
  const storage = ["--data", mkdtempSync(join(scratch, "arena"))];
  if (database === "PostgreSQL") {
    const name = `shiai_${randomUUID().slice(0, 8)}`;
    execFileSync("psql", [POSTGRES, "-qc", `CREATE DATABASE ${name}`]);
    storage.push("--database", `${POSTGRES}/${name}`);
  }
  const usual = ["--json", "--listen", "127.0.0.1:0", "--house-after", "0", "--github-url", github.url];
  const env = {
    ...process.env,
    SHIAI_GITHUB_CLIENT_ID: github.id,
    SHIAI_GITHUB_CLIENT_SECRET: github.secret,
  };
  const server = spawn(SHIAI, ["arena", "serve", ...usual, ...storage, ...options], { env });
  t.after(() => server.kill("SIGKILL"));
  const arena = { log: "", url: JSON.parse(await once(server.stdout, "data")).url.slice(0, -1) };
  server.stderr.on("data", (lines) => (arena.log += lines));
  return Object.assign(arena, {
    fetch: (path, options) => fetch(arena.url + path, { redirect: "manual", ...options }),
    play: (token, games = 1) =>
      spawnSync(SHIAI, ["bot", "greedy", "--url", arena.url, "--games", `${games}`], {
        env: { ...process.env, SHIAI_TOKEN: token },
      }).status,
  });
}

/** Goes to GitHub as `user`. Returns the path that it sends the browser back to, and the cookie for that. */
async function authorize(arena, user) {
  github.user = user;
  const begun = await arena.fetch("/auth/github");
  const back = new URL(
    (await fetch(begun.headers.get("location"), { redirect: "manual" })).headers.get("location"),
  );
  return {
    back,
    path: back.pathname + back.search,
    headers: { cookie: begun.headers.get("set-cookie").split(";")[0] },
  };
}

async function signIn(arena, user) {
  const { path, headers } = await authorize(arena, user);
  const set = (await arena.fetch(path, { headers })).headers.getSetCookie()[0];
  const cookie = set.split(";")[0];
  const page = async () => (await arena.fetch("/bots", { headers: { cookie } })).text();
  const csrf = (await page()).match(/name="csrf" value="(\w+)"/)[1];
  const post = (path, form, headers) =>
    arena.fetch(path, {
      method: "POST",
      headers: { cookie, ...headers },
      body: new URLSearchParams({ csrf, ...form }),
    });
  return { set, csrf, page, post };
}

for (const database of ["SQLite", "PostgreSQL"]) {
  describe(
    `the arena on ${database}`,
    needs(database === "SQLite" || POSTGRES, "SHIAI_TEST_POSTGRES"),
    () => {
      test("someone signs in, enters a bot, watches it, and retires it", BROWSER, async (t) => {
        const [arena, name] = [await serve(t, database), `<img src=x onerror=alert(1)>"'&`];
        const page = await visit(t, browser, arena.url);
        const click = (name) =>
          page
            .getByRole("link", { name, exact: true })
            .or(page.getByRole("button", { name, exact: true }))
            .first()
            .click();
        github.user = { id: 583231, login: "octocat" };
        await click("Bots");
        await click("Sign in with GitHub");
        await page.getByLabel("Name").fill(name);
        await page.getByLabel("Ladder").selectOption("3");
        await click("Create");
        await click("Copy");
        await page.getByText("Copied").waitFor();
        const token = await page.evaluate(() => navigator.clipboard.readText());
        await page.reload();
        assert.ok(!(await page.content()).includes(token) && !(await page.evaluate(() => document.cookie)));
        assert.equal(arena.play(token, 3), 0);

        await click("Leaderboard");
        await click("3 players");
        const row = await page.locator("tr", { hasText: name }).innerText();
        assert.match(row, /octocat\s+(\d+)\s+\1 to \d+\s+3\s/);
        await click(name);
        assert.equal(await page.locator("h1").innerText(), name);
        assert.equal((await page.locator("polyline.rating").getAttribute("points")).split(" ").length, 4);
        assert.deepEqual(
          [await page.locator(".placements li").count(), await page.locator("tbody tr").count()],
          [3, 3],
        );

        const desktop = page.viewportSize();
        await page.setViewportSize(PHONE);
        assert.deepEqual(await cutIn(page.locator("html, .scroll")), []);
        await page.setViewportSize(desktop);

        await click("Watch");
        await viewOf(page);
        await page.locator("shiai-viewer").evaluate((viewer) => viewer.show({ step: 40, seat: 2 }));
        const permalink = await page.locator("shiai-viewer").evaluate((viewer) => viewer.permalink);
        const { step, seat } = await viewOf(await visit(t, browser, permalink));
        assert.deepEqual([step, seat], [40, 2]);
        const [download] = await Promise.all([page.waitForEvent("download"), click("Download the log")]);
        assert.equal(JSON.parse(shiai("verify", await download.path(), "--json")).committed, 1);

        await click("Games");
        await click("3 players");
        assert.equal(await page.locator("tbody tr", { hasText: name }).count(), 3);
        await click("Guide");
        assert.ok((await page.locator("article").innerText()).includes(arena.url.replace("http", "ws")));

        await page.addInitScript(() => delete Navigator.prototype.clipboard);
        await click("Bots");
        await click("Rotate token");
        await click("Make a new token");
        const rotated = await page.locator("#token").innerText();
        await page.waitForLoadState();
        await page.reload();
        assert.deepEqual([arena.play(token), arena.play(rotated)], [1, 0]);
        await click("Retire");
        await click("Retire for good");
        await page.locator(".badge.retired").waitFor();
        assert.equal(arena.play(rotated), 1);
        await click("Sign out");
        await page.getByText("Sign in with GitHub").waitFor();
        for (const secret of [token, rotated, github.secret, ...github.tokens.keys()])
          assert.ok(!arena.log.includes(secret));
      });

      test("a sign-in needs its own state, and a code that GitHub confirms", async (t) => {
        const arena = await serve(t, database, "--public-url", "https://localhost:8443");
        const [mine, theirs] = [
          await authorize(arena, { id: 1, login: "a" }),
          await authorize(arena, { id: 2, login: "b" }),
        ];
        const stolen = mine.path.replace(/code=[^&]+/, `code=${theirs.back.searchParams.get("code")}`);
        const denied = await authorize(arena, undefined);
        for (const [path, { headers }, status] of [
          [theirs.path, {}, 400],
          [theirs.path, mine, 400],
          [mine.path.replace(/&state.*/, ""), mine, 400],
          [stolen, mine, 502],
          [denied.path, denied, 403],
          [mine.path, mine, 303],
          [mine.path, mine, 502],
        ]) {
          const response = await arena.fetch(path, { headers });
          assert.deepEqual([response.status, response.headers.has("set-cookie")], [status, status === 303]);
        }
        assert.equal(mine.back.origin, "https://localhost:8443");
        const { set } = await signIn(arena, { id: 1, login: "a" });
        assert.match(
          set,
          /^__Host-shiai_session=\w{64}; HttpOnly; SameSite=Lax; Secure; Path=\/; Max-Age=\d+$/,
        );
      });

      test("nobody changes another's bot, or has too many", async (t) => {
        const arena = await serve(t, database);
        const [owner, other] = [
          await signIn(arena, { id: 1, login: "a" }),
          await signIn(arena, { id: 2, login: "b" }),
        ];
        const made = await Promise.all([..."123456"].map((name) => owner.post("/bots", { name })));
        assert.deepEqual(made.map((response) => response.status).sort(), [200, 200, 200, 200, 400, 400]);
        const before = await owner.page();
        for (const path of ["/bots/9/rotate", "/bots/9/retire"]) {
          const refused = [
            other.post(path),
            owner.post(path, { csrf: "" }),
            owner.post(path, { csrf: other.csrf }),
            owner.post(path, {}, { origin: "http://localhost:1" }),
            owner.post(path, {}, { cookie: "" }),
            owner.post(path.replace("9", "1")),
          ];
          for (const response of await Promise.all(refused)) assert.equal(response.status, 403);
          assert.equal((await arena.fetch(path)).status, 405);
        }
        assert.equal(await owner.page(), before);
        assert.equal((await other.post("/bots", { name: "x".repeat(5000) })).status, 413);
        await owner.post("/bots/9/retire");
        assert.equal((await owner.post("/bots", { name: "fifth" })).status, 200);
        await owner.post("/auth/logout");
        assert.equal((await owner.post("/bots/10/retire")).status, 403);
      });

      test("a bad address gets its cause, and every answer the policy", async (t) => {
        const arena = await serve(t, database);
        for (const [path, status, words] of [
          ["/bots/1", 200, "no ranked game yet"],
          ["/leaderboard?offset=4000000000", 200, "no more bots"],
          ["/games", 200, "No game has been played"],
          ["/docs/rating", 303, ""],
          ["/nowhere", 404, "no such page"],
          ["/bots/99999999999999999999", 404, "no such bot"],
          ["/games/%00", 404, "no such finished game"],
          [`/mjai-logs/2027/01/01/${randomUUID()}.jsonl.gz`, 404, "no such finished game"],
          ["/leaderboard?players=5", 400, "players is 3 or 4"],
          ["/api/v1/leaderboard?activity=%3Cb%3E", 400, '{"error":"activity is all'],
          ["/api/v1/leaderboard?limit=-1", 400, "limit"],
          ["/api/v1/bots/1/games?cursor=x", 400, "cursor"],
        ]) {
          const response = await arena.fetch(path);
          assert.equal(response.status, status, path);
          assert.ok((await response.text()).includes(words), path);
          assert.match(
            response.headers.get("content-security-policy"),
            /^default-src 'none'; script-src 'self';/,
          );
        }
      });
    },
  );
}
