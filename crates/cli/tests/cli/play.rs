//! `shiai play` and `shiai envs`. The Python package's tests have the rest.

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::onnx_agents::{FLOAT, bytes, constant, node, number, port};
use crate::{Run, command, shiai, shiai_in};

fn returns(report: &Value) -> Vec<f64> {
    let episodes = report["episodes"].as_array().unwrap();
    episodes.iter().map(|episode| episode["return"].as_f64().unwrap()).collect()
}

#[test]
fn episodes_follow_from_the_seed_and_have_students_interval() {
    let play = |options| shiai(&format!("play CartPole-v1 random --json {options}")).json(0);
    let (report, longer) = (play("--seed 3"), play("--seed 3 --episodes 12"));
    let all = returns(&report);
    assert_eq!(all, returns(&longer)[..10]);
    assert_ne!(all, returns(&play("--seed 4")));

    let mean = all.iter().sum::<f64>() / 10.0;
    let variance = all.iter().map(|each| (each - mean).powi(2)).sum::<f64>() / 9.0;
    let high = report["mean_return_ci95"][1].as_f64().unwrap();
    assert_eq!(report["mean_return"], mean);
    assert!((high - mean - 2.262157 * (variance / 10.0).sqrt()).abs() < 1e-4, "{report}");
    assert_eq!(play("--episodes 1")["mean_return_ci95"], json!([null, null]));
}

#[test]
fn options_reach_the_environment() {
    let play = |options| returns(&shiai(&format!("play {options} --episodes 2 --json")).json(0));
    assert_eq!(play("shiai/CartPole-v0 random --set sutton_barto_reward=True"), [-1.0; 2]);
    assert_eq!(play("Acrobot-v1 random --set max_episode_steps=7"), [-7.0; 2]);
}

#[test]
fn the_last_of_a_repeated_option_counts_and_settings_add_up() {
    let options = "--episodes 9 --set max_episode_steps=3 --set gravity=1 --episodes 2 --json";
    assert_eq!(returns(&shiai(&format!("play CartPole-v0 random {options}")).json(0)), [3.0; 2]);
}

#[test]
fn a_flag_of_the_episodes_is_counted() {
    let text = shiai("play CartPole-v0 criteria:cartpole --backend random --episodes 2").stdout;
    assert!(text.ends_with("\nfell in 2 of 2 episodes\n"), "{text}");
}

#[test]
fn wrong_usage_names_its_cause() {
    shiai("play cartpole random").fails(2, r#"did you mean "CartPole-v1"?"#);
    shiai("play Humanoid-v1 random").fails(2, "pip install shiai");
    shiai("play CartPole-v1 py:a:B").fails(2, "pip install shiai");
    shiai("play CartPole-v1 clever").fails(2, "an agent is random");
    shiai("play CartPole-v1 cartpole").fails(2, "did you mean criteria:cartpole?");
    shiai("play CartPole-v1 policy.onnx").fails(2, "did you mean onnx:policy.onnx?");
    shiai("play CartPole-v1 greedy").fails(2, "play in shiai match");
    shiai("play Pendulum-v1 random --set gravity=1").fails(2, "choose from g, max_episode_steps");
    shiai("play CartPole-v1 random --set gravty=1").fails(2, r#"did you mean "gravity"?"#);
    shiai("play Pendulum-v1 random --set g=low").fails(2, "the option g of");
    shiai("play Pendulum-v1 random --set g").fails(2, "KEY=VALUE");
    shiai("play Pendulum-v1 random --video Cargo.toml").fails(2, "must end in .mp4");
    let mut without_ffmpeg = command(".".as_ref(), "play Pendulum-v1 random --video a.mp4");
    Run::from(without_ffmpeg.env("PATH", "").output().unwrap()).fails(2, "video needs ffmpeg");
}

/// Plays a policy whose outputs are these multiples of one weighted sum of the observation.
fn linear(env: &str, weights: &[f32], multiples: &[f32], choose: bool) -> Run {
    let list =
        |name, all: &[f32]| constant(name, FLOAT, all.len(), all.iter().map(|x| x.to_le_bytes()));
    let graph = [
        node("Mul", &["obs", "weights"], "terms", None),
        node("ReduceMean", &["terms"], "mean", None),
        node("Mul", &["mean", "multiples"], "scores", None),
        node("ArgMax", &["scores"], "choice", Some(("axis", 1))),
        list("weights", weights),
        list("multiples", multiples),
        port(11, "obs", FLOAT, &[0, weights.len() as u64]),
        match choose {
            true => port(12, "choice", 7, &[0, 1]),
            false => port(12, "scores", FLOAT, &[0, multiples.len() as u64]),
        },
    ];
    let folder = tempdir().unwrap();
    let model = [number(1, 8), bytes(7, graph.concat()), bytes(8, number(2, 17))].concat();
    fs::write(folder.path().join("policy.onnx"), model).unwrap();
    shiai_in(folder.path(), &format!("play {env} onnx:policy.onnx --episodes 2 --json"))
}

#[test]
fn an_onnx_policy_gives_scores_a_choice_or_a_force() {
    let balance = [0.1, 0.5, 10.0, 2.0];
    for choose in [false, true] {
        let report = linear("CartPole-v0", &balance, &[-1.0, 1.0], choose).json(0);
        assert_eq!(returns(&report), [200.0; 2]);
    }
    let report = linear("MountainCarContinuous-v0", &[1e-6, 1.0], &[1e4], false).json(0);
    assert!(report["mean_return"].as_f64() > Some(85.0), "{report}");

    linear("Pendulum-v1", &balance, &[1.0], false).fails(2, "[1, 4], and shiai/Pendulum-v1 gives");
    linear("CartPole-v0", &balance, &[1.0; 3], false).fails(1, "3 floats do not fit Discrete(2)");
    linear("CartPole-v0", &balance, &[1.0, f32::NAN], false).fails(1, "NaN");
}

#[test]
fn every_environment_is_listed_with_its_spaces() {
    let envs = &shiai("envs --json").json(0)["envs"];
    assert_eq!(envs.as_array().unwrap().len(), shiai_gym::BUILT_IN.len());
    assert_eq!(envs[4]["action_space"]["high"], json!([2.0]));
    let text = shiai("envs").stdout;
    let line = text.lines().find(|line| line.starts_with("shiai/CartPole-v1")).unwrap();
    let cells: Vec<_> = line.split_whitespace().skip(1).take(4).collect();
    assert_eq!(cells, ["Box(4,)", "Discrete(2)", "500", "475"]);
}
