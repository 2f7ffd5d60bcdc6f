//! What comes from outside: rule files, hands as text, walls, positions and events.

use shiai_riichi::*;

use crate::scene::*;

#[test]
fn a_rule_file_reads_the_same_however_it_was_saved() {
    let expected = Rules { red_fives: false, ..Rules::mjsoul(Mode::default()) };
    for file in [
        "preset = 'mjsoul'\nred_fives = false\n",
        "red_fives = false\nversion = 1\npreset = \"mjsoul\"",
        "\u{feff}preset = 'mjsoul'\r\n\r\n# A comment\r\nred_fives = false\r\n",
        "PRESET = 'MjSoul'\n  Red-Fives=false",
    ] {
        assert_eq!(Rules::from_toml(file, Mode::default()), Ok(expected), "{file:?}");
    }
    assert_eq!(Rules::from_toml("", Mode::default()), Ok(Rules::default()));
}

#[test]
fn a_bad_rule_file_names_the_line_and_the_cause() {
    for (line, cause) in [
        ("open_tanyo = true", r#"unknown key "open_tanyo"; did you mean "open_tanyao"?"#),
        ("zzz = 1", "choose from"),
        ("[rules]", r#"unknown key "rules""#),
        ("preset = 'majsoul'", r#"did you mean "mjsoul"?"#),
        ("preset = 1", "preset must be a name in quotes"),
        ("version = 2", "of version 1, not 2"),
        ("mode = '3p-red-half'", "the mode is not set in a rule file"),
        ("bust = 'no'", "bust must be true or false"),
        ("OKA = false", "oka is set twice"),
        ("start_points = 25000.5", "start_points must be a whole number"),
        ("start_points = 99999999999", "start_points must be"),
        ("start_points = 25050", "a multiple of 100"),
        ("target_points = -100", "from 0 to 1000000"),
        ("sudden_death_winds = 4", "from 0 to 3"),
        ("uma = [20, 0, -20]", "uma must have 4 numbers"),
        ("uma = [2, 1, 0, -1, -2]", "uma must"),
        ("uma = [20000, 10000, -10000, -20000]", "write 20 for 20000"),
        ("bust = ", ""),
    ] {
        let error = Rules::from_toml(&format!("oka = true\r\n\r\n{line}\r\n"), Mode::default())
            .expect_err(line);
        assert!(error.line == 3 && error.cause.contains(cause), "{line} gave {error}");
    }
}

#[test]
fn a_mistyped_mode_is_refused() {
    for mode in Mode::ALL {
        assert_eq!(mode.to_string().to_uppercase().parse(), Ok(mode));
    }
    assert!("4p-red-hanchan".parse::<Mode>().is_err());
    assert!(
        "3p-half"
            .parse::<Mode>()
            .unwrap_err()
            .to_string()
            .contains(r#"did you mean "3p-red-half"?"#)
    );
}

#[test]
fn tiles_round_trip_in_both_notations() {
    for tile in (0..Tile::COUNT).map(|index| Tile::from_index(index).unwrap()) {
        for text in [tile.to_string(), tile.mjai().into(), tile.mjai().to_uppercase()] {
            assert_eq!((text.parse(), parse_tiles(&text)), (Ok(tile), Ok(vec![tile])), "{text}");
        }
    }
    let text = "234m05p(768s)(5555z)[1111p]";
    assert_eq!(text.parse::<Holding>().unwrap().to_string(), text);
    assert_eq!(Tile::from_id(136, true), None);
}

#[test]
fn a_bad_hand_names_the_cause() {
    for (text, cause) in [
        ("123m45", "the digits at character 5 lack a suit letter"),
        ("12 3m", "the digits at character 1 lack a suit letter"),
        ("123x", "unexpected 'x' at character 4"),
        ("1m🀄", "unexpected '🀄' at character 3"),
        ("1mp", "unexpected 'p' at character 3"),
        ("4mr", "unexpected 'r' at character 3"),
        ("5zr", "unexpected 'r' at character 3"),
        ("8z", r#""8z" is not a tile"#),
        ("0z", r#""0z" is not a tile"#),
        ("11111m", "one 1m too many"),
        ("11m(111m)", "one 1m too many"),
        ("00p", "one 0p too many"),
        ("1m(123p", "the bracket at character 3 is not closed"),
        ("1m)", "unexpected ')' at character 3"),
        ("(124p)", "124p is not a valid chi"),
        ("(123z)", "123z is not a valid chi"),
        ("[111p]", "111p is not a valid closed kan"),
        ("123456789m123p(123s)", "this one has 15"),
    ] {
        let error = text.parse::<Holding>().expect_err(text).to_string();
        assert!(error.contains(cause), "{text} gave {error}");
    }
}

#[test]
fn random_text_never_panics_a_parser() {
    let (mut rng, alphabet) =
        (fastrand::Rng::with_seed(1), "0155589mpszrRESC()[] ,é".chars().collect::<Vec<_>>());
    let texts = (0..100_000).map(|_| {
        (0..rng.u8(..9)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect::<String>()
    });
    let read = texts.filter(|text| text.parse::<Holding>().is_ok() | text.parse::<Tile>().is_ok());
    assert!((10_000..50_000).contains(&read.count()));
}

#[test]
fn impossible_walls_and_positions_are_refused() {
    let (four, three, one) = (Rules::default(), rules("3p-red-half", ""), tiles("1m")[0]);
    assert_eq!(Wall::new(&[one; 100], &four), Err(BadWall::Length { expected: 136, found: 100 }));
    assert_eq!(Wall::new(&[one; 136], &four), Err(BadWall::Tile { tile: one, index: 4 }));
    assert_eq!(Wall::stacked([(Slot::Draw(70), one)], &four), Err(BadWall::Slot { index: 0 }));

    let wall = Wall::stacked([], &four).unwrap();
    assert_eq!(Table::new(four, 1, &mut ()).deal(&wall, &mut ()), Err(BadDeal::NotDue));
    let at = |position| Table::at(three, position, None, &mut ());
    assert_eq!(at(three.opening()).unwrap().deal(&wall, &mut ()), Err(BadDeal::OtherTiles));
    let round = Round { wind: Wind::East, dealer: Seat::ALL[3] };
    assert_eq!(at(Position { round, ..three.opening() }), Err(BadPosition::Dealer(round.dealer)));
    assert_eq!(
        at(Position { honba: u16::MAX, ..three.opening() }),
        Err(BadPosition::Counters(u16::MAX))
    );
    assert_eq!(Seat::new(4), None);
}

#[test]
fn a_tracker_refuses_impossible_events_unchanged() {
    let game = three("").hand(0, PINFU_3P).hand(1, "7777z19m258p3699s").draws("1z").play("0 -");
    let [first, second, third, fourth] = Seat::ALL;
    let tile = |text: &str| text.parse::<Tile>().unwrap();
    let discard = |seat, text, tsumogiri| Event::Discard { seat, tile: tile(text), tsumogiri };
    let draw = |seat, text| Event::Draw { seat, tile: Some(tile(text)) };
    let pon = |text, from| Event::Meld {
        seat: second,
        meld: Meld::new(MeldKind::Pon, &tiles(text), from).unwrap(),
    };
    let ends = |reason| {
        Event::Ryukyoku(Ryukyoku { reason, deltas: PerSeat::default(), hands: PerSeat::default() })
    };
    let win = Win {
        seat: first,
        from: first,
        deltas: PerSeat::default(),
        ura: Indicators::new(),
        hand: None,
    };

    // After 1 event the game has started, after 3 the dealer has drawn, and after 4 discarded.
    for (count, event, cause) in [
        (1, draw(first, "1z"), "no round is being played"),
        (3, game.events[1], "a round is still being played"),
        (3, Event::EndRound, "the round has no result yet"),
        (3, Event::EndGame(None), "a round is still being played"),
        (3, Event::Kita { seat: fourth }, "there is no seat 3"),
        (3, discard(second, "7z", false), "it is not its turn"),
        (3, discard(first, "7z", false), "it does not hold the tiles"),
        (3, discard(first, "1p", true), "is not the tile just drawn"),
        (3, Event::Win(win), "the hand is not complete"),
        (3, Event::Dora { indicator: tile("1z") }, "no kan is waiting"),
        (4, Event::RiichiAccepted { seat: first }, "no riichi to pay for"),
        (4, draw(third, "1z"), "not that seat's turn to draw"),
        (4, draw(second, "7z"), "no further 7z"),
        (4, draw(second, "2m"), "no further 2m"),
        (4, Event::Draw { seat: second, tile: None }, "the draw is hidden"),
        (4, pon("111z", first), "it does not hold the tiles"),
        (4, ends(DrawReason::Exhaustive), "cannot end in that way"),
        (4, ends(DrawReason::NagashiMangan), "the wall has not run out"),
        (4, ends(DrawReason::TripleRon), "cannot win by ron"),
    ] {
        let mut tracker = game.tracker(count);
        let error = tracker.apply(&event).expect_err(cause).to_string();
        assert!(error.contains(cause), "{event} gave {error}");
        assert_eq!(tracker, game.tracker(count));
    }
}

#[test]
fn a_seats_events_hold_no_other_seats_tiles() {
    let events = |hand, draw: &str| {
        let game = four("")
            .hand(0, PINFU)
            .hand(1, hand)
            .draws(&format!("7z {draw}"))
            .stack(Slot::Dora, "1z")
            .play("0 -");
        game.pass().events.iter().map(|event| event.seen_by(Seat::ALL[0])).collect::<Vec<_>>()
    };
    assert_eq!(events(ORPHANS, "2p"), events(ALSO_PINFU[0], "6z"));
}
