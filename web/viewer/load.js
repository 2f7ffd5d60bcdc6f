// Getting a replay from where `shiai_viewer::page::Source` put it.

/** @import { Replay } from "./types.js" */

export const REPLAY_VERSION = 1;

/**
 * @param {{ data?: string | null, src?: string | null }} source Gzip in base64, or an address.
 * @returns {Promise<Replay>}
 */
export async function loadReplay({ data, src }) {
  if (data) {
    const text = atob(data);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).json();
  }
  const response = await fetch(src ?? "");
  if (!response.ok) throw new Error(`${src}: ${response.status} ${await response.text()}`);
  return response.json();
}
