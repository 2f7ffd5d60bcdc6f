// Seats @kobalab/majiang-ai, for four players: MJAI in, an event a line, and an answer out to each
// event that asks for one.
//
//   npm install --prefix examples/mjai
//   shiai match greedy 'mjai:node examples/mjai/majiang.mjs'
//
// Majiang writes tiles as m5, m0 (red) and z1, and numbers seats from the dealer. A meld is a suit
// and its numbers, with a mark after the called one that says where it came from.

import { createInterface } from "node:readline";
import Player from "@kobalab/majiang-ai";
import Majiang from "@kobalab/majiang-core";

const HONOURS = "ESWNPFC";
const SOURCES = ["", "+", "=", "-"];

/** @param {string} pai */
const toTile = (pai) =>
  pai.length === 1 ? `z${HONOURS.indexOf(pai) + 1}` : pai[1] + (pai.endsWith("r") ? 0 : pai[0]);

/** @param {string} tile */
function toPai([suit, number]) {
  if (suit === "z") return HONOURS[number - 1];
  return number === "0" ? `5${suit}r` : number + suit;
}

/** @param {string[]} pais */
const numbers = (pais) => pais.map((pai) => toTile(pai)[1]).join("");

let player, seat, dealer, previous, riichiDiscard;

/** An MJAI event as Majiang's message, if its player needs to know of it. */
function message(event) {
  const l = (event.actor + 4 - dealer) % 4;
  const suit = event.consumed && toTile(event.consumed[0])[0];
  switch (event.type) {
    case "start_game":
      [player, seat] = [new Player(), event.id];
      return { kaiju: { id: seat, rule: Majiang.rule(), title: "", player: [], qijia: 0 } };
    case "start_kyoku": {
      dealer = event.oya;
      const seats = [0, 1, 2, 3].map((turns) => (dealer + turns) % 4);
      const hand = new Majiang.Shoupai(event.tehais[seat].map(toTile)).toString();
      return {
        qipai: {
          zhuangfeng: HONOURS.indexOf(event.bakaze),
          jushu: dealer,
          changbang: event.honba,
          lizhibang: event.kyotaku,
          defen: seats.map((id) => event.scores[id]),
          baopai: toTile(event.dora_marker),
          shoupai: seats.map((id) => (id === seat ? hand : "")),
        },
      };
    }
    case "tsumo": {
      const draw = { l, p: event.actor === seat ? toTile(event.pai) : "" };
      return previous.endsWith("kan") ? { gangzimo: draw } : { zimo: draw };
    }
    case "dahai": {
      const marks = (event.tsumogiri ? "_" : "") + (previous === "reach" ? "*" : "");
      return { dapai: { l, p: toTile(event.pai) + marks } };
    }
    case "chi":
    case "pon":
    case "daiminkan": {
      const source = SOURCES[(event.target + 4 - event.actor) % 4];
      const meld = suit + numbers([...event.consumed, event.pai]) + source;
      return { fulou: { l, m: Majiang.Shoupai.valid_mianzi(meld) } };
    }
    case "ankan":
      return { gang: { l, m: Majiang.Shoupai.valid_mianzi(suit + numbers(event.consumed)) } };
    case "kakan": {
      const plain = (text) => text.replace("0", "5");
      const triplet = suit + plain(numbers([event.pai])).repeat(3);
      const pon = player.model.shoupai[l]._fulou.find((meld) => plain(meld).startsWith(triplet));
      return { gang: { l, m: pon + numbers([event.pai]) } };
    }
    case "dora":
      return { kaigang: { baopai: toTile(event.dora_marker) } };
  }
}

/** @param {string} tile */
const discard = (tile) => ({ type: "dahai", pai: toPai(tile), tsumogiri: tile.includes("_") });

/** Majiang's reply to an event, as an MJAI action. */
function action(event, reply = {}) {
  const meld = reply.fulou ?? reply.gang;
  const tiles = (pattern) => meld.match(pattern).map((number) => toPai(meld[0] + number));
  if (reply.hule) return { type: "hora" };
  if (reply.daopai && event.type === "tsumo") return { type: "ryukyoku" };
  if (reply.dapai?.endsWith("*")) {
    riichiDiscard = reply.dapai;
    return { type: "reach" };
  }
  if (reply.dapai) return discard(reply.dapai);
  if (reply.fulou) {
    const consumed = tiles(/\d(?![+=-])/g);
    const alike = consumed.every((pai) => pai[0] === event.pai[0]);
    const type = consumed.length === 3 ? "daiminkan" : alike ? "pon" : "chi";
    return { type, pai: event.pai, consumed };
  }
  if (reply.gang) {
    const all = tiles(/\d/g);
    return /\d{4}/.test(meld) ? { type: "ankan", consumed: all } : { type: "kakan", pai: all[3] };
  }
  return { type: "none" };
}

for await (const line of createInterface({ input: process.stdin })) {
  const event = JSON.parse(line);
  const answer = (move) => console.log(JSON.stringify({ ...move, actor: seat }));
  const asked = event.can_act !== false;
  const news = message(event);
  // Without a callback the player only takes note, and does not think.
  if (news) player.action(news, asked && ((reply) => answer(action(event, reply))));
  // In a review, the riichi may have been someone else's idea.
  if (asked && event.type === "reach") {
    answer(discard(riichiDiscard ?? player.allow_lizhi(player.shoupai)[0]));
  }
  if (event.type === "dahai") riichiDiscard = undefined;
  if (event.type !== "dora") previous = event.type;
}
