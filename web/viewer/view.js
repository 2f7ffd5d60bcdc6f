// A view as text: in the element's attributes, and in a permalink.

/** @import { View } from "./types.js" */

/** @type {Record<keyof View, RegExp>} */
export const VIEW_FIELDS = {
  step: /^\d{1,9}$/,
  seat: /^[0-3]$/,
  hands: /^(shown|hidden)$/,
  odds: /^(shown|hidden)$/,
  lang: /^(en|ja)$/,
  theme: /^(light|dark)$/,
};

/** Stands for the first seat whose hand the log shows, until there is a replay. */
export const ANY_SEAT = -1;

/** The view before anything is said about it. It follows JupyterLab's theme, or else the system's. @returns {View} */
export function defaultView() {
  const jupyter = document.body?.dataset.jpThemeLight;
  const dark = jupyter ? jupyter === "false" : matchMedia("(prefers-color-scheme: dark)").matches;
  const lang = navigator.language.startsWith("ja") ? "ja" : "en";
  return { step: 0, seat: ANY_SEAT, hands: "shown", odds: "shown", lang, theme: dark ? "dark" : "light" };
}

/**
 * The fields for which `get` has a valid value.
 * @param {(name: string) => string | null} get
 * @returns {Partial<View>}
 */
export function readView(get) {
  const fields = Object.entries(VIEW_FIELDS).flatMap(([name, valid]) => {
    const text = get(name) ?? "";
    return valid.test(text) ? [[name, /\d/.test(text) ? Number(text) : text]] : [];
  });
  return Object.fromEntries(fields);
}

/** What the page's address says after `#`. */
export function linked() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * This page's address, with `fields` after the `#`.
 * @param {Record<string, string | number | undefined>} fields Those that are undefined are left out.
 */
export function permalink(fields) {
  const given = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  return `${location.href.split("#")[0]}#${new URLSearchParams(given)}`;
}
