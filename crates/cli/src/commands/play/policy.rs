//! `onnx:` agents.

use std::error::Error;

use shiai_agents::network::{Cells, Network, Output};
use shiai_gym::{Action, Agent, Env, Space, Spec};

pub struct Policy {
    network: Network,
    /// The shape of its input, if the file or the observation space gives one.
    shape: Option<Vec<usize>>,
    /// Whether it is a riichi policy that takes planes, which environments give divided by 255.
    takes_planes: bool,
}

impl Policy {
    pub fn load(path: &str, spec: &Spec) -> Result<Policy, Box<dyn Error>> {
        let network = Network::load(path)?;
        let seen = match &spec.observation_space {
            Space::Box { shape, .. } => Some([&[1], &shape[..]].concat()),
            Space::Discrete(_) => Some(vec![1]),
            Space::Other(_) => None,
        };
        let stated = network.input_shape();
        let stated: Option<Vec<_>> =
            stated.map(|sizes| sizes.into_iter().map(|size| size.unwrap_or(1)).collect());
        let size = |shape: &[usize]| shape.iter().product::<usize>();
        if let (Some(seen), Some(stated)) = (&seen, &stated)
            && size(seen) != size(stated)
        {
            let id = &spec.id;
            Err(format!("its input has the shape {stated:?}, and {id} gives {seen:?}"))?;
        }
        let takes_planes = network.metadata("encoder").is_some_and(|id| id.starts_with("planes"));
        Ok(Policy { network, shape: stated.or(seen), takes_planes })
    }

    fn choose(&self, env: &dyn Env) -> Result<Action, Box<dyn Error>> {
        let (seen, space) = (env.observation()?.into_owned(), &env.spec().action_space);
        let shape = self.shape.clone().unwrap_or_else(|| vec![1, seen.len()]);
        let cells = match self.takes_planes {
            true => Cells::Bytes(seen.iter().map(|cell| (cell * 255.0).round() as u8).collect()),
            false => Cells::Floats(seen),
        };
        let all = || vec![true; if let Space::Discrete(n) = space { *n } else { 0 }];
        let mask = env.mask()?.unwrap_or_else(all);
        let output = self.network.run(&shape, cells, &mask)?;
        if matches!(&output, Output::Floats(all) if all.iter().any(|number| number.is_nan())) {
            Err("its output holds NaN")?;
        }
        Ok(match (space, output) {
            (Space::Discrete(_), Output::Integers(chosen)) if chosen.len() == 1 => {
                Action::Discrete(chosen[0].into())
            }
            (&Space::Discrete(n), Output::Floats(scores)) if scores.len() == n => {
                let legal = (0..).zip(scores).zip(mask).filter(|(_, legal)| *legal);
                let best = legal.map(|(option, _)| option).min_by(|a, b| b.1.total_cmp(&a.1));
                Action::Discrete(best.ok_or("no action is legal")?.0)
            }
            (Space::Box { low, high, .. }, Output::Floats(numbers))
                if numbers.len() == low.len() =>
            {
                let each = numbers.iter().zip(low.iter().zip(high));
                Action::Continuous(
                    each.map(|(x, (low, high))| x.max(*low).min(*high).into()).collect(),
                )
            }
            (Space::Other(_), Output::Floats(numbers)) => {
                Action::Continuous(numbers.into_iter().map(f64::from).collect())
            }
            (_, Output::Floats(all)) => {
                Err(format!("its {} floats do not fit {space}", all.len()))?
            }
            (_, Output::Integers(all)) => {
                Err(format!("its {} integers do not fit {space}", all.len()))?
            }
        })
    }
}

impl Agent for Policy {
    fn act(&mut self, env: &dyn Env) -> shiai_gym::Result<Action> {
        self.choose(env).map_err(|cause| shiai_gym::Error::Failed(format!("the policy: {cause}")))
    }
}
