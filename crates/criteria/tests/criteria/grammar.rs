use super::*;

fn choice(table: &str, state: &State) -> Option<&'static str> {
    let choice = agent(table).unwrap().decide(state, 0).unwrap().choices()[0];
    choice.map(|action| SCHEMA.questions[0].actions[action].name)
}

#[test]
fn each_way_to_write_a_condition_means_what_it_says() {
    type Meaning = fn(f64, bool, &str) -> bool;
    let cases: &[(&str, Meaning)] = &[
        ("Fire when health<30", |h, _, _| h < 30.0),
        ("FIRE IF HP >= 30.", |h, _, _| h >= 30.0),
        ("When health is at most 30, fire!", |h, _, _| h <= 30.0),
        ("If the health is not below 29.5 then fire", |h, _, _| h >= 29.5),
        ("Fire while health > ammo", |h, _, _| h > 20.0),
        ("Fire when health > -1e1 and enemy_visible", |_, e, _| e),
        ("Fire when not enemy_visible", |_, e, _| !e),
        ("Fire when enemy_visible != yes", |_, e, _| !e),
        ("Fire when room = far or mid and enemy_visible=true", |_, e, r| r != "near" && e),
        ("Fire when room is not 'near'", |_, _, r| r != "near"),
        ("Fire when enemy_visible or hp < 30 and room=far", |h, e, r| {
            e || (h < 30.0 && r == "far")
        }),
        ("Fire when (enemy_visible or hp < 30), and room=far", |h, e, r| {
            (e || h < 30.0) && r == "far"
        }),
        ("Fire unless enemy_visible and hp < 30", |h, e, _| !(e && h < 30.0)),
        ("Always. Don’t fire if room=near", |_, _, r| r != "near"),
        ("Always; never fire unless enemy_visible", |_, e, _| e),
        ("Fire only when hp > 10. Fire when enemy_visible", |h, e, _| h > 10.0 && e),
        ("Fire when hp < 10. Also when room=mid", |h, _, r| h < 10.0 || r == "mid"),
        ("Always. Never attack.", |_, _, _| false),
    ];
    for (text, meaning) in cases {
        let table = format!("attack = \"{text}\"");
        assert_eq!(agent(&table).unwrap().unread(), [], "{text}");
        for health in [0.0, 10.0, 20.0, 29.0, 30.0, 31.0] {
            for (seen, room) in
                [(true, "near"), (true, "mid"), (false, "mid"), (false, "far"), (true, "far")]
            {
                let attacks = choice(&table, &state(health, seen, room)).is_some();
                assert_eq!(attacks, meaning(health, seen, room), "{text}: {health} {seen} {room}");
            }
        }
    }
}

#[test]
fn order_urgency_exceptions_and_before_settle_a_conflict() {
    let hurt = state(10.0, true, "near");
    for (table, winner) in [
        ("use = 'When room=near'\nattack = 'When enemy_visible'", "use"),
        ("use = 'When room=near'\nattack = 'Whenever enemy_visible'", "attack"),
        ("use = 'Otherwise'\nattack = 'When enemy_visible'", "attack"),
        (
            "attack = 'Whenever enemy_visible'\nretreat = 'Only if hp < 30 and enemy_visible'",
            "retreat",
        ),
        ("attack = 'When enemy_visible'\nretreat = 'Only if hp < 5 and enemy_visible'", "attack"),
        ("turn_left = 'Always'\nuse = 'When room=near. Try it before turning.'", "use"),
        ("turn_left = 'Always'\nuse = 'When room=far. Try it before turning.'", "turn_left"),
    ] {
        assert_eq!(choice(table, &hurt), Some(winner), "{table}");
    }
    let mut unarmed = hurt.clone();
    unarmed.legal[0][0] = false;
    let agent = agent("attack = 'Always'\nuse = 'Wait. Use when hp < 30.'").unwrap();
    let answer = agent.decide(&unarmed, 0).unwrap().answers.remove(0);
    assert_eq!((answer.probabilities, &*answer.criterion), (vec![(4, 1.0)], "Use when hp < 30."));
}

#[test]
fn what_cannot_be_acted_on_is_reported_and_has_no_effect() {
    for sentence in [
        "Do not wait for centering",
        "Fire when the mood takes you",
        "Fire when health is low",
        "Fire when health < 30 or so",
        "Fire when health < 30%",
        "When health < 30, ammo > 3, fire",
        "With hp < 3 fire when enemy_visible",
        "With hp ≤ 3 fire when enemy_visible",
        "With health below 3 fire when enemy_visible",
        "When enemy_visible, health != 10, fire",
        "When enemy_visible, room is far, fire",
        "Always fire with hp == 3",
        "Fire when enemy_visible unless hp < 30",
        "Turn left when enemy_visible",
        "health < 30",
        "Try it before lunch",
    ] {
        let table = format!("attack = '{sentence}.'\nuse = 'Otherwise'");
        let agent = agent(&table).unwrap();
        let [unread] = agent.unread() else { panic!("{sentence}: {:?}", agent.unread()) };
        assert_eq!((unread.line, unread.action, &*unread.sentence), (2, "attack", sentence));
        assert_eq!(choice(&table, &state(10.0, true, "near")), Some("use"), "{sentence}");
    }
}

#[test]
fn a_mistake_names_its_line_and_a_remedy() {
    let deep = format!("attack = 'When {}hp < 1{}'", "(".repeat(5000), ")".repeat(5000));
    let wide = format!("attack = 'When {}hp < 1'", "(hp < 1 or ammo < 1) and ".repeat(40));
    for (table, message) in [
        (
            "attack = 'When helth < 3'",
            r#"line 2: attack: unknown field "helth"; did you mean "health"?"#,
        ),
        ("attack = 'When helth is below 3'", r#"did you mean "health"?"#),
        ("attack = 'When enemy_visble'", r#"did you mean "enemy_visible"?"#),
        ("attack = 'When room=fra'", r#"did you mean "far"?"#),
        ("attack = 'When room < far'", "room is no number"),
        ("attack = 'When hp = low'", "needs a number"),
        ("\natack = 'Always'", r#"line 3: unknown action "atack"; did you mean "attack"?"#),
        ("attack = 'Always'\nAttack = 'Never'", "line 3: Attack stands twice"),
        ("attack = 3", "needs a sentence"),
        ("attack = 'Shoot the bad guys'", "free wording needs"),
        ("attack = 'Always'\n[mvoe]", r#"did you mean "move"?"#),
        ("attack = ", "line 2"),
        ("", "[move] has no action"),
        (&deep, "nested over 16 deep"),
        (&wide, "over 256 alternatives"),
        (&"#".repeat(70_000), "64 KiB"),
    ] {
        let error = agent(table).err().expect(table).to_string();
        assert!(error.contains(message), "{error}");
    }
    let newer = Criteria::parse("version = 2\n[move]\nuse = 'Always'", &SCHEMA);
    assert_eq!(newer.unwrap_err().to_string(), "line 1: this shiai reads version 1");
}

#[test]
fn any_jumble_of_words_is_read_or_refused_and_survives_printing() {
    let words = "when if unless only not never and or ( ) , . ; < >= = != ! - -. 3 .5 1e999 nan hp \
                 room far enemy_visible is before turning always otherwise then 敵 é' ’ \" \\ _";
    let (words, mut random) = (words.split(' ').collect::<Vec<_>>(), fastrand::Rng::with_seed(1));
    let mut read = 0;
    for _ in 0..20_000 {
        let jumble: Vec<_> =
            (0..random.usize(1..7)).map(|_| words[random.usize(..words.len())]).collect();
        let mut criteria = agent("use = 'Always'\nattack = 'Never'").unwrap().criteria().clone();
        let joint = if random.u8(..4) == 0 { "" } else { " " };
        criteria.sections[0].criteria[1].text = format!("When {}", jumble.join(joint));
        let again = Criteria::parse(&criteria.to_string(), &SCHEMA).unwrap();
        assert_eq!(again.to_string(), criteria.to_string());
        if let Ok(agent) = Agent::new(again, Backend::Rules) {
            agent.decide(&state(3.0, true, "far"), 0).unwrap();
            read += u32::from(agent.unread().is_empty());
        }
    }
    assert!(read > 20, "{read}");
}
