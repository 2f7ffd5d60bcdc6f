//! What holds for every built-in environment. The Python tests compare them with Gymnasium's.

use shiai_gym::{Action, Actions, Autoreset, BUILT_IN, Batch, Entry, Error, Options, Outputs};
use shiai_gym::{Frame, Rng, Seeds, Step};

/// The observations and the steps.
fn step_all(batch: &mut dyn Batch, actions: &[Action]) -> (Vec<f32>, Vec<Step>) {
    let (mut indices, mut numbers) = (Vec::new(), Vec::new());
    for action in actions {
        match action {
            Action::Discrete(index) => indices.push(*index),
            Action::Continuous(all) => numbers.extend(all),
        }
    }
    let n = actions.len();
    let (mut observations, mut rewards) = (vec![0.0; n * batch.width()], vec![0.0; n]);
    let (mut terminated, mut truncated) = (vec![false; n], vec![false; n]);
    let outputs = Outputs {
        observations: &mut observations,
        rewards: &mut rewards,
        terminated: &mut terminated,
        truncated: &mut truncated,
        finals: &mut Vec::new(),
    };
    let actions = if numbers.is_empty() {
        Actions::Discrete(&indices)
    } else {
        Actions::Continuous(&numbers)
    };
    batch.step(actions, outputs).unwrap();
    let step = |i| Step { reward: rewards[i], terminated: terminated[i], truncated: truncated[i] };
    (observations, (0..n).map(step).collect())
}

#[test]
fn each_environment_of_a_batch_goes_as_it_would_alone() {
    const COUNT: usize = 139;
    let (options, mut rng) = (Options::new(), Rng::new(1));
    for entry in BUILT_IN {
        let mut alone: Vec<_> = (0..COUNT).map(|_| entry.make(&options).unwrap()).collect();
        let mut batch = alone[0].batch(COUNT, Autoreset::SameStep).unwrap();
        batch.reset(Seeds::From(7), None, &options).unwrap();
        (7..).zip(&mut alone).for_each(|(seed, env)| env.reset(Some(seed)).unwrap());
        for _ in 0..entry.max_episode_steps + 5 {
            let actions: Vec<_> = alone.iter().map(|env| env.sample(&mut rng).unwrap()).collect();
            let (observations, steps) = step_all(&mut *batch, &actions);
            for (i, row) in observations.chunks(batch.width()).enumerate() {
                assert_eq!(alone[i].step(&actions[i]), Ok(steps[i]), "{}", entry.id);
                if steps[i].done() {
                    alone[i].reset(None).unwrap();
                }
                assert_eq!(alone[i].observation().unwrap(), row, "{}", entry.id);
            }
        }
    }
}

#[test]
fn a_restored_environment_goes_on_alike() {
    let limit = Options::from_iter([("max_episode_steps".into(), 3.into())]);
    for entry in BUILT_IN {
        let (mut env, mut other) =
            (entry.make(&limit).unwrap(), entry.make(&Options::new()).unwrap());
        let action = env.sample(&mut Rng::new(1)).unwrap();
        env.reset(None).unwrap();
        env.step(&action).unwrap();
        other.restore(&env.save()).unwrap();
        let [first, second] = [env, other].map(|mut env| {
            let steps = [env.step(&action), env.step(&action)].map(Result::unwrap);
            env.reset(None).unwrap();
            (steps, env.observation().unwrap().into_owned(), env.draw().unwrap())
        });
        assert!(first == second && first.0[1].truncated, "{}", entry.id);
    }
}

#[test]
fn a_foreign_or_damaged_state_is_refused() {
    let options = Options::new();
    let mut env = Entry::find("CartPole-v1").unwrap().make(&options).unwrap();
    let foreign = Entry::find("Acrobot-v1").unwrap().make(&options).unwrap().save();
    let message = "the saved state is of shiai/Acrobot-v1, not shiai/CartPole-v1";
    assert_eq!(env.restore(&foreign), Err(Error::Setup(message.into())));

    let mut batch = env.batch(3, Autoreset::NextStep).unwrap();
    batch.reset(Seeds::Shared(1), None, &options).unwrap();
    let saved = batch.save();
    assert!(env.batch(4, Autoreset::NextStep).unwrap().restore(&saved).is_err());
    for place in 0..saved.len() {
        assert!(batch.restore(&saved[..place]).is_err());
        let mut altered = saved.clone();
        altered[place] ^= 0x48;
        if batch.restore(&altered).is_ok() {
            step_all(&mut *batch, &[0, 1, 0].map(Action::Discrete));
        }
    }
}

#[test]
fn pictures_are_cut_at_the_edge_and_shrink_to_their_mean() {
    let mut frame = Frame::filled(4, 2, [0; 3]);
    frame.paste(&Frame::filled(9, 9, [200, 100, 0]), [3, 0]);
    frame.paste(&Frame::filled(9, 9, [255; 3]), [7, 0]);
    frame.write("far away", [9, 9], [255; 3]);
    assert_eq!(frame.resized(2, 1).pixels(), [[0; 3], [100, 50, 0]]);
    assert!(Frame::new(2, 2, vec![0; 11]).is_err());
}
