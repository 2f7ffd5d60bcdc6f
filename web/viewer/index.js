// The <shiai-viewer> element.

import { STYLE } from "./assets.js";
import { Chart } from "./chart.js";
import { Controls } from "./controls.js";
import { h, update } from "./dom.js";
import { pressKey, turnWheel } from "./input.js";
import { KeyEvents, ReviewCard } from "./key-events.js";
import { loadReplay, REPLAY_VERSION } from "./load.js";
import { Player } from "./player.js";
import { Scene } from "./scene.js";
import { Table } from "./table.js";
import { Thoughts } from "./thoughts.js";
import { Toolbar } from "./toolbar.js";
import { ANY_SEAT, defaultView, linked, permalink, readView, VIEW_FIELDS } from "./view.js";
import { WORDS } from "./words.js";

/** @import { Replay, View } from "./types.js" */

/** @type {CSSStyleSheet | undefined} */
let sheet;

/**
 * Shows a replay of a riichi game.
 *
 * The replay comes from the `replay` property, the `src` or `data` attribute, or the chosen option
 * of a `<select slot="games">`. Each field of {@link View} is an attribute too. With `page` the
 * element fills the window, takes every key and keeps its view in the address. With `frozen` it
 * shows only the table. It fires `load` when a replay is drawn, and `change` when the view changes.
 */
export class ShiaiViewer extends HTMLElement {
  static observedAttributes = ["src", "data", ...Object.keys(VIEW_FIELDS)];

  #toolbar = new Toolbar(() => this.permalink);
  #table = new Table();
  #controls = new Controls();
  #cards = [new Chart(), new KeyEvents(), new Thoughts(), new ReviewCard()];
  #problem = h("p.problem", { role: "alert", hidden: true });
  #main = h(
    "main",
    { hidden: true },
    h("div.stage", {}, this.#table.node, this.#controls.node),
    h(
      "aside",
      {},
      this.#cards.map((card) => card.node),
    ),
  );
  #frame = h("div.viewer", { role: "region", tabindex: 0 }, this.#toolbar.node, this.#problem, this.#main);
  #root = this.attachShadow({ mode: "open" });

  /** @type {Player | undefined} */
  #player;
  /** The view that the next replay opens with. */
  #opening = defaultView();
  /** Ends the listeners outside the element. Unset while it is not in a page. @type {AbortController | undefined} */
  #listening;
  #loads = 0;
  #addressTimer = 0;

  constructor() {
    super();
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(STYLE);
    }
    this.#root.adoptedStyleSheets = [sheet];
    this.#root.append(this.#frame);
    this.addEventListener("change", (event) => {
      if (event.target === this.#games) this.#load({ step: 0, seat: ANY_SEAT, ...this.#listedView });
    });
    // In a longer page the wheel scrolls, until the viewer is clicked.
    const wheel = (/** @type {WheelEvent} */ event) => {
      if (this.#active && (this.hasAttribute("page") || this.matches(":focus-within")))
        turnWheel(event, this.#active);
    };
    this.#table.node.addEventListener("wheel", wheel, { passive: false });
  }

  /** The replay that is shown. Setting it keeps the view, so a game can be shown as it grows. */
  get replay() {
    return this.#player?.replay;
  }

  set replay(/** @type {Replay | undefined} */ replay) {
    this.#loads++;
    this.#open(replay);
  }

  /** The step, seat and settings that are shown. @returns {View} */
  get view() {
    return { ...(this.#player?.view ?? this.#opening) };
  }

  /** An address of this page that restores the view. */
  get permalink() {
    const game = this.#games && this.#games.length > 1 ? this.#games.value : undefined;
    return permalink({ viewer: this.id || undefined, game, ...this.view });
  }

  /** Changes some fields of the view. @param {Partial<View>} change */
  show(change) {
    if (this.#player) this.#player.show(change);
    else Object.assign(this.#opening, change);
  }

  connectedCallback() {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    // JupyterLab leaves keys alone inside an element with this attribute.
    this.setAttribute("data-lm-suppress-shortcuts", "true");
    /** @type {GlobalEventHandlers} */
    const keyboard = this.hasAttribute("page") ? document : this;
    keyboard.addEventListener("keydown", (event) => this.#active && pressKey(event, this.#active), {
      signal,
    });
    addEventListener("hashchange", () => this.#followLink() && this.#load(), { signal });
    if (this.#player) return;
    this.show(this.#listedView);
    this.#followLink();
    this.#load();
  }

  disconnectedCallback() {
    this.#listening?.abort();
    this.#listening = undefined;
    this.#player?.stop();
  }

  /** @param {string} name @param {string | null} _ @param {string | null} value */
  attributeChangedCallback(name, _, value) {
    if (name in VIEW_FIELDS) this.show(readView((field) => (field === name ? value : null)));
    else if (this.#listening) this.#load();
  }

  get #games() {
    return this.querySelector("select");
  }

  /** The view that the chosen game asks to open with. */
  get #listedView() {
    return readView((name) => this.#games?.selectedOptions[0]?.dataset[name] ?? null);
  }

  /** The player, unless the element takes no input. */
  get #active() {
    return this.hasAttribute("frozen") ? undefined : this.#player;
  }

  /** Takes the view from the address, if that names this element. Returns whether it names another game. */
  #followLink() {
    const link = linked();
    if (!(link.has("step") || link.has("game")) || (link.get("viewer") ?? "") !== this.id) return false;
    const game = [...(this.#games?.options ?? [])].find((option) => option.value === link.get("game"));
    const other = game !== undefined && !game.selected;
    if (other) {
      game.selected = true;
      this.#close();
      this.show({ step: 0, seat: ANY_SEAT, ...this.#listedView });
    }
    this.show(readView((name) => link.get(name)));
    if (this.id) this.scrollIntoView();
    return other;
  }

  /** @param {Partial<View>} change How the view differs in the new replay. */
  async #load(change = {}) {
    const source = this.#games?.selectedOptions[0]?.dataset ?? {
      data: this.getAttribute("data"),
      src: this.getAttribute("src"),
    };
    if (!source.data && !source.src) return;
    const load = ++this.#loads;
    try {
      const replay = await loadReplay(source);
      if (load === this.#loads) this.#open(replay, change);
    } catch (error) {
      if (load === this.#loads) this.#open(undefined, change, String(error));
    }
  }

  #close() {
    this.#opening = this.view;
    this.#player?.stop();
    this.#player = undefined;
  }

  /** @param {Replay | undefined} replay @param {Partial<View>} change @param {string | null} [problem] */
  #open(replay, change = {}, problem = replay?.error) {
    this.#close();
    this.show(change);
    if (replay && replay.version !== REPLAY_VERSION) {
      problem = `The replay has version ${replay.version}, and this viewer reads version ${REPLAY_VERSION}.`;
    } else if (replay?.rounds.length) {
      this.#player = new Player(replay, this.#opening, () => this.#changed());
    }
    this.#problem.hidden = !problem;
    this.#problem.replaceChildren(h("b"), " ", problem ?? "");
    this.#draw();
    this.#keepAddress();
    this.dispatchEvent(new Event("load"));
  }

  #changed() {
    this.#draw();
    this.#keepAddress();
    this.dispatchEvent(new Event("change"));
  }

  /** Browsers limit how often the address may change, so it follows once the view rests. */
  #keepAddress() {
    if (!this.hasAttribute("page")) return;
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => history.replaceState(history.state, "", this.permalink), 300);
  }

  #draw() {
    const [player, { lang, theme }] = [this.#player, this.view];
    const words = WORDS[lang];
    update(this.#frame, { lang, "aria-label": words.viewer, "data-theme": theme });
    this.#games?.setAttribute("aria-label", words.game);
    this.#problem.querySelector("b")?.replaceChildren(player ? words.damaged : words.unreadable);
    this.#main.hidden = !player;
    this.#frame.classList.toggle("empty", !player);
    if (!player) return;

    const focused = this.#root.activeElement;
    const scene = new Scene(player.replay, player.moment, player.view, (change) => this.show(change));
    for (const part of [this.#toolbar, this.#table, this.#controls, ...this.#cards]) part.draw(scene, player);
    if (focused && !focused.isConnected) {
      const successor = this.#root.querySelector(`[data-id="${focused.getAttribute("data-id")}"]`);
      (successor instanceof HTMLElement ? successor : this.#frame).focus({ preventScroll: true });
    }
  }
}

// A notebook runs this module once for each viewer.
if (!customElements.get("shiai-viewer")) customElements.define("shiai-viewer", ShiaiViewer);
