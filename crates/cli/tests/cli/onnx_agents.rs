//! `onnx:` agents. The models are written here, field by field, as ONNX's protocol buffers.

use std::fs;

use shiai_agents::features::{Encoder, planes};
use shiai_agents::{Entrant, Options};
use shiai_riichi::{Action, Kind, Rules, Table};
use tempfile::tempdir;

use crate::{Run, shiai, shiai_in};

pub const FLOAT: u64 = 1;
const BYTE: u64 = 2;

fn varint(value: u64) -> Vec<u8> {
    if value < 128 {
        vec![value as u8]
    } else {
        [vec![value as u8 | 128], varint(value >> 7)].concat()
    }
}

pub fn number(field: u64, value: u64) -> Vec<u8> {
    [varint(field << 3), varint(value)].concat()
}

pub fn bytes(field: u64, value: impl AsRef<[u8]>) -> Vec<u8> {
    [&varint(field << 3 | 2), &varint(value.as_ref().len() as u64), value.as_ref()].concat()
}

/// An input or output. A size of 0 is left open.
pub fn port(field: u64, name: &str, kind: u64, shape: &[u64]) -> Vec<u8> {
    let size = |&size: &u64| bytes(1, if size == 0 { bytes(2, "batch") } else { number(1, size) });
    let tensor = [number(1, kind), bytes(2, shape.iter().flat_map(size).collect::<Vec<_>>())];
    bytes(field, [bytes(1, name), bytes(2, bytes(1, tensor.concat()))].concat())
}

pub fn constant(name: &str, kind: u64, len: usize, data: impl Iterator<Item = [u8; 4]>) -> Vec<u8> {
    let data: Vec<u8> = data.flatten().collect();
    bytes(5, [number(1, len as u64), number(2, kind), bytes(8, name), bytes(9, data)].concat())
}

pub fn node(
    operator: &str,
    inputs: &[&str],
    output: &str,
    attribute: Option<(&str, u64)>,
) -> Vec<u8> {
    let inputs = inputs.iter().flat_map(|input| bytes(1, input)).collect();
    let attribute = attribute.map_or(Vec::new(), |(name, value)| {
        bytes(5, [bytes(1, name), number(3, value), number(20, 2)].concat())
    });
    bytes(1, [inputs, bytes(2, output), bytes(4, operator), attribute].concat())
}

#[derive(Clone, Copy)]
struct Policy {
    encoder: Option<&'static str>,
    kind: u64,
    shape: [u64; 3],
    actions: usize,
    /// Added to the score of every action that is no discard.
    eagerness: f32,
}

const POLICY: Policy = Policy {
    encoder: Some("planes-v1"),
    kind: FLOAT,
    shape: [0, 96, 34],
    actions: Action::COUNT,
    eagerness: 1000.0,
};

impl Policy {
    /// The cell of the features that an action's score is read from.
    fn cell(id: usize) -> usize {
        let plane = planes::names().position(|name| name == "acceptance").unwrap();
        plane * Kind::COUNT + id % Kind::COUNT
    }

    fn bias(self, id: usize) -> f32 {
        match Action::from_id(id) {
            Some(Action::Tsumo | Action::Ron) => 2.0 * self.eagerness,
            Some(Action::Riichi | Action::Pass) => self.eagerness,
            Some(Action::Discard(tile)) if !tile.is_red() => 0.0,
            _ => -1000.0,
        }
    }

    /// Discards for the most useful tiles, wins, and never calls.
    fn model(self) -> Vec<u8> {
        let ids = || 0..self.actions;
        let graph = [
            node("Cast", &["features"], "floats", Some(("to", FLOAT))),
            node("Flatten", &["floats"], "flat", None),
            node("Gather", &["flat", "cells"], "picked", Some(("axis", 1))),
            node("Add", &["picked", "bias"], "logits", None),
            constant(
                "cells",
                6,
                self.actions,
                ids().map(|id| (Policy::cell(id) as i32).to_le_bytes()),
            ),
            constant("bias", FLOAT, self.actions, ids().map(|id| self.bias(id).to_le_bytes())),
            port(11, "features", self.kind, &self.shape),
            port(12, "logits", FLOAT, &[self.shape[0], self.actions as u64]),
        ];
        let metadata = |id| bytes(14, [bytes(1, "encoder"), bytes(2, id)].concat());
        let metadata = self.encoder.map_or(Vec::new(), metadata);
        [number(1, 8), bytes(7, graph.concat()), bytes(8, number(2, 17)), metadata].concat()
    }

    fn play(self, options: &str) -> Run {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("policy.onnx"), self.model()).unwrap();
        let arguments = "match onnx:policy.onnx tsumogiri --mode 4p-red-single --json";
        shiai_in(folder.path(), &format!("{arguments} {options}"))
    }
}

#[test]
fn a_policy_plays_alike_in_batches_alone_and_on_any_threads() {
    let report = POLICY.play("--games 72 --threads 1").json(0);
    assert!(report["agents"][0]["win_rate"].as_f64() > Some(0.1), "{report}");
    assert_eq!(report, POLICY.play("--games 72 --threads 3 --logs games").json(0));
    assert_eq!(report, Policy { shape: [1, 96, 34], ..POLICY }.play("--games 72").json(0));
}

#[test]
fn a_policy_gets_bytes_as_they_are_and_floats_from_0_to_1() {
    let (folder, rules) = (tempdir().unwrap(), Rules::default());
    // The planes count useful tiles only near tenpai.
    let is_near =
        |table: &Table| table.next_view().unwrap().private().tiles().shanten(rules.players()) <= 2;
    let table = (0..).map(|seed| Table::new(rules, seed, &mut ())).find(is_near).unwrap();
    let (view, mut features) = (table.next_view().unwrap(), vec![0; Encoder::Planes.size()]);
    Encoder::Planes.encode(&view, &mut features);
    for (kind, most) in [(BYTE, 1.0), (FLOAT, 255.0)] {
        let path = folder.path().join("policy.onnx");
        fs::write(&path, Policy { kind, ..POLICY }.model()).unwrap();
        let agent =
            Entrant::load(&format!("onnx:{}", path.display()), &Options::default()).unwrap();
        let opinion = agent.sit(rules, view.seat(), 0).decide(&view).unwrap();
        assert_eq!(opinion.candidates.len(), view.legal().len());
        assert!(
            opinion.candidates[0].action == opinion.action && opinion.candidates[0].score > 0.0
        );
        for option in opinion.candidates {
            let id = option.action.id();
            assert_eq!(
                option.score,
                f32::from(features[Policy::cell(id)]) / most + POLICY.bias(id)
            );
        }
    }
}

#[test]
fn a_policy_that_does_not_fit_is_refused() {
    for (policy, message) in [
        (Policy { encoder: None, ..POLICY }, r#"its metadata has no "encoder""#),
        (
            Policy { encoder: Some("planes-v0"), ..POLICY },
            r#""planes-v0", and this shiai has planes-v1"#,
        ),
        (Policy { shape: [0, 74, 34], ..POLICY }, "planes-v1 gives [batch, 96, 34]"),
        (Policy { actions: 82, ..POLICY }, "of the shape [batch, 87]"),
    ] {
        policy.play("").fails(2, message);
    }
    let missing = Entrant::load("onnx:missing.onnx", &Options::default()).unwrap_err();
    assert_eq!(missing.to_string(), "onnx:missing.onnx: there is no such file");
    shiai("match onnx:Cargo.toml greedy").fails(2, "Cargo.toml: the file is not an ONNX model");
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("empty.onnx"), "").unwrap();
    shiai_in(folder.path(), "match onnx:empty.onnx greedy").fails(2, "not an ONNX model");
}

#[test]
fn a_policy_may_have_any_name_and_its_logs_are_not_resumed_by_another() {
    for (agent, changed) in
        [("onnx:best", "best"), ("ONNX:best", "best"), ("onnx:best", "best.data")]
    {
        let folder = tempdir().unwrap();
        let write =
            |name, policy: Policy| fs::write(folder.path().join(name), policy.model()).unwrap();
        let line =
            format!("match {agent} tsumogiri --mode 4p-red-single --games 4 --logs games --json");
        write("best", POLICY);
        assert_eq!(shiai_in(folder.path(), &line).json(0)["games"], 4);
        write(changed, Policy { eagerness: 1.5, ..POLICY });
        shiai_in(folder.path(), &line).fails(1, "an agent's file has changed");
    }
}

#[test]
fn a_score_that_is_no_number_is_a_fault() {
    let run = Policy { eagerness: f32::NAN, ..POLICY }.play("--games 4");
    assert!(run.json(1)["agents"][0]["faults"].as_u64() > Some(0));
    assert!(run.stderr.contains("is not a number"));
}
