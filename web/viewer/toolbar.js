// The bar at the top: what is shown and how, the permalink, and help.

import { h, paint } from "./dom.js";
import { icon } from "./icons.js";
import { KEY_NAMES } from "./input.js";
import { tile } from "./tiles.js";

/** @import { Player } from "./player.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Words } from "./words.js" */

export class Toolbar {
  #mode = h("span.mode");
  #tools = h("div.tools");
  #link;
  node = h(
    "header",
    {},
    h("b.brand", { part: "brand" }, h("i", { "aria-hidden": "true" }), "shiai"),
    h("slot", { name: "games" }),
    this.#mode,
    this.#tools,
  );

  /** @param {() => string} link Gives the permalink. */
  constructor(link) {
    this.#link = link;
  }

  /** @param {Scene} scene @param {Player} player */
  draw({ replay, view, words, show }, player) {
    const modes = new Map(Object.entries(words.modes));
    paint(this.#mode, [replay, words], () => [
      replay.mode
        .split("-")
        .flatMap((part) => modes.get(part) ?? [])
        .join(" · "),
    ]);
    /** @param {"hands" | "odds" | "dark"} name @param {boolean} on @param {() => void} onclick */
    const toggle = (name, on, onclick) =>
      h(
        "button",
        {
          "data-id": name,
          title: words[name],
          "aria-label": words[name],
          "aria-pressed": String(on),
          onclick,
        },
        icon(name),
        name !== "dark" && h("span.label", {}, words[name]),
      );
    const [dark, lang] = [
      view.theme === "dark",
      /** @type {"en" | "ja"} */ (view.lang === "en" ? "ja" : "en"),
    ];
    paint(this.#tools, [player, words, view.hands, view.odds, view.theme], () => [
      toggle("hands", view.hands === "shown", () => player.flip("hands")),
      toggle("odds", view.odds === "shown", () => player.flip("odds")),
      h("button", { "data-id": "lang", lang, onclick: () => show({ lang }) }, words.language),
      toggle("dark", dark, () => show({ theme: dark ? "light" : "dark" })),
      helpOf(words),
      this.#copyButton(words),
    ]);
  }

  /** @param {Words} words */
  #copyButton(words) {
    const status = h("span.label", { role: "status" }, words.copyLink);
    const button = h("button.share", { "aria-label": words.copyLink }, icon("link"), status);
    /** @param {"link" | "done"} picture @param {string} text */
    const say = (picture, text) => {
      button.firstChild?.replaceWith(icon(picture));
      status.textContent = text;
    };
    button.onclick = async () => {
      try {
        await navigator.clipboard.writeText(this.#link());
        say("done", words.copied);
        setTimeout(() => say("link", words.copyLink), 1500);
      } catch {
        // Browsers keep the clipboard from plain HTTP pages and from some frames.
        prompt(words.copyByHand, this.#link());
      }
    };
    return button;
  }
}

/** @param {Words} words */
function helpOf(words) {
  const keys = KEY_NAMES.flatMap((names, i) => [
    h(
      "dt",
      {},
      names.map((name) => h("kbd", {}, name)),
    ),
    h("dd", {}, words.keys[i]),
  ]);
  const marks = /** @type {const} */ (["tsumogiri", "called", "dora", "dealsIn", "preferred"]).flatMap(
    (mark) => [h("dt", {}, tile("3p", words, { [mark]: true })), h("dd", {}, words[mark])],
  );
  return h(
    "details.help",
    {},
    h("summary", { title: words.help, "aria-label": words.help }, icon("help")),
    h("dl", {}, keys, marks),
  );
}
