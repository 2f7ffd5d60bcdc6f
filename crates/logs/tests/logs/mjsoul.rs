//! Mahjong Soul's records, made from self-play: the real ones at hand have no three-player game,
//! kita, abortive draw or double ron.

use serde_json::{Value, json};
use shiai_riichi::{DrawReason, Event, MeldKind, Preset, Tile, Tracker, Win};

use crate::games::{Played, assert_same, hanchan, read};

fn names(tiles: &[Tile]) -> Vec<String> {
    tiles.iter().map(Tile::to_string).collect()
}

fn hule(win: &Win, dealer: bool) -> Value {
    let (hand, value) = (win.hand.unwrap(), win.hand.unwrap().score.value);
    let fans: Vec<Value> = hand.score.yaku().map(|(yaku, han)| json!({"id": yaku.id(), "val": if yaku.is_yakuman() { han / 13 } else { han }})).collect();
    json!({
        "seat": win.seat.index(), "zimo": win.seat == win.from, "hand": names(hand.tiles.as_slice()),
        "hu_tile": hand.tile.to_string(), "li_doras": names(&win.ura), "count": hand.score.han,
        "fu": hand.score.fu, "fans": fans, "point_rong": value.ron(dealer),
        "point_zimo_qin": value.tsumo_share(true), "point_zimo_xian": value.tsumo_share(dealer),
    })
}

/// The game as a list of events.
pub fn record(played: &Played) -> Vec<Value> {
    let (players, events) = (played.header.rules.players(), &played.events);
    let (mut tracker, mut out) = (Tracker::new(played.header.rules), Vec::<Value>::new());
    for (at, event) in events.iter().enumerate() {
        let before = *tracker.public();
        tracker.apply(event).unwrap();
        let (seat, doras) =
            (event.actor().map(|seat| seat.index()), names(tracker.public().indicators()));
        let (name, data) = match *event {
            Event::StartRound(deal) => {
                let at = deal.position;
                let mut data = json!({"chang": at.round.wind as u8, "ju": at.round.dealer.index(), "ben": at.honba,
                    "liqibang": at.sticks, "scores": at.scores.of(players), "doras": doras});
                players.seats().into_iter().for_each(|seat| {
                    data[format!("tiles{}", seat.index())] =
                        json!(names(deal.hands[seat].as_slice()))
                });
                ("NewRound", data)
            }
            Event::Draw { tile, seat } if matches!(events[at - 1], Event::StartRound(_)) => {
                let hand = &mut out.last_mut().unwrap()["data"][format!("tiles{}", seat.index())];
                hand.as_array_mut().unwrap().push(json!(tile.unwrap().to_string()));
                continue;
            }
            Event::Draw { tile, .. } => (
                "DealTile",
                json!({"seat": seat, "tile": tile.unwrap().to_string(), "doras": doras}),
            ),
            Event::Discard { tile, tsumogiri, .. } => {
                let riichi = matches!(events[at - 1], Event::Riichi { .. });
                (
                    "DiscardTile",
                    json!({"seat": seat, "tile": tile.to_string(), "moqie": tsumogiri, "is_liqi": riichi, "doras": doras}),
                )
            }
            Event::Meld { meld, .. }
                if matches!(meld.kind(), MeldKind::ClosedKan | MeldKind::AddedKan) =>
            {
                let (sort, tile) =
                    if meld.is_open() { (2, meld.tile()) } else { (3, meld.lowest().into()) };
                ("AnGangAddGang", json!({"seat": seat, "type": sort, "tiles": tile.to_string()}))
            }
            Event::Meld { meld, .. } => {
                let froms =
                    [vec![seat; meld.taken().len()], vec![Some(meld.from().index())]].concat();
                let tiles = names(&[meld.taken(), &[meld.tile()]].concat());
                (
                    "ChiPengGang",
                    json!({"seat": seat, "type": meld.kind() as u8, "tiles": tiles, "froms": froms}),
                )
            }
            Event::Kita { .. } => ("BaBei", json!({"seat": seat})),
            Event::Win(win) => {
                if before.winners().is_empty() {
                    out.push(json!({"name": ".lq.RecordHule", "data": {"hules": [], "old_scores": before.position().scores.of(players)}}));
                }
                let data = &mut out.last_mut().unwrap()["data"];
                data["hules"]
                    .as_array_mut()
                    .unwrap()
                    .insert(0, hule(&win, win.seat == before.dealer()));
                let after = tracker
                    .public()
                    .position()
                    .scores
                    .of(players)
                    .iter()
                    .zip(data["old_scores"].as_array().unwrap());
                data["delta_scores"] =
                    after.map(|(now, old)| i64::from(now.0) - old.as_i64().unwrap()).collect();
                continue;
            }
            Event::Ryukyoku(draw) if draw.reason.is_abortive() => ("LiuJu", json!({"type": 1})),
            Event::Ryukyoku(draw) => {
                let shown = |hand: &shiai_riichi::Tiles| json!({"tingpai": !hand.as_slice().is_empty(), "hand": names(hand.as_slice())});
                (
                    "NoTile",
                    json!({"liujumanguan": draw.reason == DrawReason::NagashiMangan,
                    "players": draw.hands.of(players).iter().map(shown).collect::<Value>(),
                    "scores": [{"delta_scores": draw.deltas.of(players)}]}),
                )
            }
            _ => continue,
        };
        out.push(json!({"name": format!(".lq.Record{name}"), "data": data}));
    }
    out
}

#[test]
fn self_play_survives_as_a_record() {
    let mut all = String::new();
    for played in hanchan(Preset::Mjsoul, 30) {
        let text = json!(record(&played)).to_string();
        assert_same(&read(&text).unwrap().events, &played.events, &played.header);
        all += &text;
    }
    for rare in ["BaBei", "LiuJu", "\"type\":3", "},{\"seat\""] {
        assert!(all.contains(rare), "no game has {rare}");
    }
}

#[test]
fn each_wrapper_is_read() {
    let played = hanchan(Preset::Mjsoul, 1).last().unwrap();
    let (events, Some(Event::EndGame(Some(end)))) = (record(&played), played.events.last()) else {
        panic!()
    };
    let results: Vec<Value> = (0..3).map(|seat| json!({"seat": seat, "part_point_1": end.scores.0[seat], "total_point": end.points.0[seat]})).collect();
    let head = json!({"config": {"category": 2, "mode": {"mode": 12}}, "accounts": [{"seat": 1, "nickname": "b"}], "result": {"players": results}});
    let actions: Vec<Value> = events
        .iter()
        .flat_map(|event| [json!({"type": 2, "result": ""}), json!({"type": 1, "result": event})])
        .collect();
    let site = json!({"head": head, "data": {"name": ".lq.GameDetailRecords", "data": {"actions": actions}}}).to_string();
    let short = json!({"rounds": [events]}).to_string().replace(".lq.Record", "");
    for text in [&site, &short, &crate::games::lines(&events), &json!(actions).to_string()] {
        assert_same(&read(text).unwrap().events, &played.events, &text[..20]);
    }
    assert_eq!(read(&site).unwrap().header.names, ["", "b", ""]);
    assert!(read(&site.replacen("\"total_point\":", "\"total_point\":7,\"was\":", 1)).is_err());

    let deep = format!("{}{}{}", "{\"data\":".repeat(20), json!(events), "}".repeat(20));
    assert!(read(&deep).unwrap_err().to_string().contains("limit of 8 levels"));
    let encoded = json!({"head": {}, "data": {"name": ".lq.GameDetailRecords", "data": "CgQI"}});
    assert!(read(&encoded.to_string()).unwrap_err().to_string().contains("not been decoded"));
}
