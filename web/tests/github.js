// A stand-in for GitHub's web application flow, after "Authorizing OAuth apps" in GitHub's docs.

import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** Whoever is in `github.user` agrees at once; with none, the request is denied. */
export async function mockGitHub() {
  const [codes, tokens] = [new Map(), new Map()];
  const github = { id: "Iv1.client", secret: randomUUID(), user: undefined, tokens };

  const grant = (form) => {
    const asked = codes.get(form.get("code"));
    codes.delete(form.get("code"));
    const challenge = createHash("sha256")
      .update(form.get("code_verifier") ?? "")
      .digest("base64url");
    if (form.get("client_id") !== github.id || form.get("client_secret") !== github.secret)
      return { error: "incorrect_client_credentials" };
    if (!asked || asked.code_challenge !== challenge || asked.code_challenge_method !== "S256")
      return { error: "bad_verification_code" };
    if (asked.redirect_uri !== form.get("redirect_uri")) return { error: "redirect_uri_mismatch" };
    const token = `gho_${randomUUID()}`;
    tokens.set(token, asked.user);
    return { access_token: token, scope: "", token_type: "bearer" };
  };

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    const [route, query] = [`${request.method} ${url.pathname}`, Object.fromEntries(url.searchParams)];
    if (route === "GET /login/oauth/authorize" && query.client_id === github.id) {
      const code = randomUUID();
      codes.set(code, { ...query, user: github.user });
      const answer = new URLSearchParams({
        ...(github.user ? { code } : { error: "access_denied" }),
        state: query.state,
      });
      response.writeHead(302, { location: `${query.redirect_uri}?${answer}` }).end();
    } else if (route === "POST /login/oauth/access_token") {
      // Errors too have status 200, and JSON has to be asked for.
      const answer = grant(new URLSearchParams(await text(request)));
      response.end(
        request.headers.accept === "application/json"
          ? JSON.stringify(answer)
          : `${new URLSearchParams(answer)}`,
      );
    } else if (route === "GET /api/v3/user" && request.headers["user-agent"]) {
      const user = tokens.get(request.headers.authorization?.replace("Bearer ", ""));
      response.writeHead(user ? 200 : 401).end(JSON.stringify(user ?? { message: "Bad credentials" }));
    } else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(github, { url: `http://127.0.0.1:${server.address().port}` });
}
