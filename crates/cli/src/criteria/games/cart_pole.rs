//! CartPole, in words.

use std::time::Duration;

use shiai_criteria::{
    Action, Error, Event, Field, Figures, Game, Games, Outcome, Picture, Question, Result, Schema,
    State,
};
use shiai_gym::{Env, Options};

use super::venue::{Venue, picture, setup};

#[rustfmt::skip]
static SCHEMA: Schema = Schema {
    fields: &[
        Field::number("position", "The cart's place, in metres right of the middle; the track ends at 2.4"),
        Field::number("velocity", "Its speed to the right, in metres a second"),
        Field::number("angle", "The pole's tilt to the right, in degrees; it falls at 12"),
        Field::number("angular_velocity", "How fast that grows, in degrees a second"),
        Field::number("lean", "The tilt that it is heading for, a third of a second ahead"),
        Field::number("drift", "The place that the cart is heading for, a second ahead"),
    ],
    questions: &[Question {
        name: "push",
        about: "Which way should the cart be pushed?",
        actions: &[
            Action::new("left", "Pushes it left, which also happens if nothing is called for"),
            Action::new("right", "Pushes it right"),
        ],
    }],
};

struct CartPole {
    env: Box<dyn Env>,
    fell: bool,
}

pub fn venue(id: &str, options: Options) -> Result<Venue> {
    let spec = shiai_gym::make(id, &options).map_err(setup)?.spec().clone();
    let (id, settings) = (spec.id.clone(), options.clone());
    let open = move || {
        let env = shiai_gym::make(&id, &settings).map_err(setup)?;
        Ok(Box::new(CartPole { env, fell: false }) as _)
    };
    Ok(Venue {
        id: spec.id,
        options,
        games: Games::new(Box::new(open)),
        pace: Duration::from_secs_f64(1.0 / spec.fps),
        reward_threshold: spec.reward_threshold,
        is_truncated: |figures| figures["fell"] != true,
        race_episodes: 64,
        schema: &SCHEMA,
        bundled: &[("cartpole", include_str!("../../../criteria/cartpole.toml"))],
    })
}

fn broken(error: shiai_gym::Error) -> Error {
    Error::Game(error.to_string())
}

impl Game for CartPole {
    fn schema(&self) -> &'static Schema {
        &SCHEMA
    }

    fn reset(&mut self, seed: u64) -> Result<()> {
        self.fell = false;
        self.env.reset(Some(seed)).map_err(broken)
    }

    fn state(&mut self) -> Result<State> {
        let seen = self.env.observation().map_err(broken)?;
        let [x, speed, angle, spin] = [0, 1, 2, 3].map(|index| f64::from(seen[index]));
        let (angle, spin) = (angle.to_degrees(), spin.to_degrees());
        let numbers = [x, speed, angle, spin, angle + spin / 3.0, x + speed];
        let numbers = numbers.map(|number| (number * 1e3).round() / 1e3);
        let side = |number: f64| if number > 0.0 { "right" } else { "left" };
        let mut prose = format!("The pole is falling to the {}.", side(numbers[4]));
        if x.abs() > 1.6 {
            prose += &format!(" The cart is near the {} end of the track.", side(x));
        }
        Ok(State::new(&SCHEMA, numbers.map(Into::into).into(), prose))
    }

    fn step(&mut self, choices: &[Option<usize>]) -> Result<Outcome> {
        let push = shiai_gym::Action::Discrete(choices[0].unwrap_or(0) as i64);
        let step = self.env.step(&push).map_err(broken)?;
        self.fell = step.terminated;
        let fall =
            self.fell.then(|| Event::new("fall", "The pole fell, or the cart left the track"));
        Ok(Outcome { reward: step.reward, done: step.done(), events: fall.into_iter().collect() })
    }

    fn screen(&mut self) -> Result<Option<Picture>> {
        Ok(Some(picture(self.env.draw().map_err(broken)?)))
    }

    fn figures(&self) -> Figures {
        Figures::from_iter([("fell".into(), self.fell.into())])
    }
}
