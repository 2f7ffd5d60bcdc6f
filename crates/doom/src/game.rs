//! An episode: the engine's tics, what the agent makes of them, and the results.

use std::time::Duration;

use glam::Vec2;
use shiai_criteria::{Error, Event, Figures, Game, Outcome, Picture, Result, Schema, State};

use crate::engine::{Engine, EngineError, Frame, Input, Player, TICS_PER_SECOND, Tic};
use crate::facts::Glimpse;
use crate::level::{Level, Sight};
use crate::mind::motor::{REFLEX, coast};
use crate::mind::world::World;
use crate::mind::{Intent, Mind};
use crate::options::Options;
use crate::schema::{INTENTS, SCHEMA, button};
use crate::senses::{self, Track};
use crate::state::Situation;

/// The most tics between two looks at the screen, at ease and under threat.
const GLANCE: [Tic; 2] = [8, 4];

/// DOOM on some engine.
pub struct Doom<E> {
    engine: E,
    options: Options,
    map: String,
    monsters: usize,
    sight: Sight,
    frame: Frame,
    glimpse: Glimpse,
    episode: Option<Episode>,
}

struct Episode {
    mind: Mind,
    track: Track,
    /// The last choices.
    intent: Option<Intent>,
    fire: Option<bool>,
    button: Option<usize>,
    pressing: bool,
    /// Whether the use key has gone down since the way ahead was last free.
    use_tried: bool,
    looked: Tic,
    /// Whether the mind has reflected on the last look.
    reflected: bool,
    /// Whether the player was hurt since the last state, and whether that state said so.
    hurt: bool,
    told: bool,
    decisions: u32,
    stuck_decisions: u32,
    unseen_damage: i32,
    done: bool,
}

fn broke(cause: EngineError) -> Error {
    let failed = |cause| Error::Game(format!("the DOOM engine failed: {cause}"));
    cause.downcast().map_or_else(failed, |own| *own)
}

fn no_episode() -> Error {
    Error::Game("no episode is being played; reset starts one".into())
}

impl<E: Engine> Doom<E> {
    /// The engine must be set to play `level`, which is called `map`.
    pub fn new(engine: E, level: Level, map: String, options: Options) -> Self {
        let (monsters, sight) = (level.monsters(), Sight::new(level, options.knows_map));
        let (frame, glimpse) = (Frame::default(), Glimpse::default());
        Self { engine, options, map, monsters, sight, frame, glimpse, episode: None }
    }

    fn look(&mut self, episode: &mut Episode) {
        self.sight.look(&self.frame.player, &self.frame.view, &mut self.glimpse);
        episode.mind.world.see(&self.glimpse, &self.frame.view.labels);
        episode.use_tried &= senses::is_blocked(&self.frame.view);
        (episode.looked, episode.reflected) = (episode.mind.world.now, false);
    }

    /// Plays on with the last choices. A failure of the engine ends the episode.
    fn play(&mut self, tics: Tic) -> Result<Outcome> {
        let mut episode = self.episode.take_if(|episode| !episode.done).ok_or_else(no_episode)?;
        let limit = (self.options.seconds * f64::from(TICS_PER_SECOND)).round() as Tic;
        let end = limit.min(episode.mind.world.now.saturating_add(tics));
        let mut outcome = Outcome::default();
        if std::mem::take(&mut episode.told) {
            episode.hurt = false;
        }
        while episode.mind.world.now < end && !self.frame.finished {
            let now = episode.mind.world.now;
            let (before, doors, stuck) =
                (self.frame.player, episode.mind.world.doors, episode.track.stuck);
            let (input, tics) = episode.controls();
            let tics = tics.min(end - now);
            let glance =
                GLANCE[usize::from(episode.button.is_none() && episode.mind.is_threatened())];
            let look = now + tics == end || now + tics >= episode.looked + glance;
            if input.press {
                episode.mind.world.press();
            }
            self.engine.advance(&input, tics, look, &mut self.frame).map_err(broke)?;
            self.follow(&mut episode, tics, &mut outcome);
            if look && !self.frame.finished {
                self.look(&mut episode);
            }
            self.feel(&mut episode, &before, coast(&before, &input, tics), &mut outcome);
            if episode.mind.world.doors > doors {
                outcome.events.push(Event::new("door", "opened a door"));
            }
            if episode.track.stuck && !stuck {
                outcome.events.push(Event::new("stuck", "got stuck"));
            }
        }
        episode.done = self.frame.finished || episode.mind.world.now >= limit;
        outcome.done = episode.done;
        self.episode = Some(episode);
        Ok(outcome)
    }

    fn follow(&mut self, episode: &mut Episode, tics: Tic, outcome: &mut Outcome) {
        let (world, player) = (&mut episode.mind.world, self.frame.player);
        let path = world.follow(player, tics);
        episode.track.extend(player.position, path.is_some(), world.now);
        for key in path.map(|path| self.sight.keys_taken(path, player.z)).unwrap_or_default() {
            world.take_key(key);
            outcome.events.push(Event::new("key", format!("took the {key:?} key").to_lowercase()));
        }
    }

    /// Notes damage, kills and the end. `expected` is the player's velocity had nothing pushed.
    fn feel(&self, episode: &mut Episode, before: &Player, expected: Vec2, outcome: &mut Outcome) {
        let (player, mind) = (&self.frame.player, &mut episode.mind);
        let mut tell = |kind, text: &str, reward| {
            outcome.events.push(Event::new(kind, text));
            outcome.reward += reward;
        };
        let damage = player.damage_taken - before.damage_taken;
        if damage > 0 {
            let seen = mind.world.memory.monsters().any(|(_, monster)| monster.visible);
            episode.unseen_damage += if seen { 0 } else { damage };
            episode.hurt = true;
            let side = senses::side(player, mind.suffer(damage, player.velocity - expected));
            tell("damage", &format!("took {damage} damage from the {side}"), 0.0);
        }
        for kill in before.kills..player.kills {
            tell(
                "kill",
                &format!("kill {} of {}", kill + 1, self.monsters),
                self.options.kill_reward,
            );
        }
        match (self.frame.finished, player.health > 0) {
            (true, true) => tell("exit", "took the exit", self.options.exit_reward),
            (true, false) => tell("death", "died", self.options.death_reward),
            _ => {}
        }
    }
}

impl Episode {
    /// The controls, and the most tics to hold them for.
    fn controls(&mut self) -> (Input, Tic) {
        let (mut input, mut tics) = match (self.button, self.intent) {
            (Some(action), _) => (button(action), GLANCE[0]),
            (None, None) if self.fire != Some(true) => (Input::default(), GLANCE[0]),
            (None, intent) => {
                let fights = matches!(intent, Some(Intent::Fight | Intent::Retreat));
                (self.mind.act(intent, self.fire.unwrap_or(fights)), REFLEX)
            }
        };
        input.attack |= self.button.is_some() && self.fire == Some(true);
        if input.press && self.pressing {
            // The key must come up before it acts again.
            (input.press, tics) = (false, 1);
        }
        self.pressing = input.press;
        self.use_tried |= input.press;
        (input, tics)
    }

    fn reflect(&mut self) {
        if !std::mem::replace(&mut self.reflected, true) {
            self.mind.reflect(self.button.is_none());
        }
    }
}

impl<E: Engine> Game for Doom<E> {
    fn schema(&self) -> &'static Schema {
        &SCHEMA
    }

    fn reset(&mut self, seed: u64) -> Result<()> {
        self.episode = None;
        self.engine.reset((seed ^ seed >> 32) as u32, &mut self.frame).map_err(broke)?;
        let player = self.frame.player;
        let mut episode = Episode {
            mind: Mind::new(World::new(self.sight.grid(), &self.sight.start(), player)),
            track: Track::new(player.position),
            intent: None,
            fire: None,
            button: None,
            pressing: false,
            use_tried: false,
            looked: 0,
            reflected: false,
            hurt: false,
            told: false,
            decisions: 0,
            stuck_decisions: 0,
            unseen_damage: 0,
            done: false,
        };
        self.look(&mut episode);
        episode.reflect();
        self.episode = Some(episode);
        Ok(())
    }

    fn state(&mut self) -> Result<State> {
        let episode = self.episode.as_mut().ok_or_else(no_episode)?;
        episode.reflect();
        episode.told = true;
        let alive = self.monsters.saturating_sub(self.frame.player.kills as usize);
        let situation = Situation {
            mind: &episode.mind,
            view: &self.frame.view,
            track: &episode.track,
            hurt: episode.hurt,
            use_tried: episode.use_tried,
            alive: self.options.knows_map.then_some(alive),
        };
        Ok(situation.state())
    }

    fn step(&mut self, choices: &[Option<usize>]) -> Result<Outcome> {
        let fits = |(choice, question): (&Option<usize>, &shiai_criteria::Question)| {
            choice.is_none_or(|action| action < question.actions.len())
        };
        let (&[intent, trigger, button], true) =
            (choices, choices.iter().zip(SCHEMA.questions).all(fits))
        else {
            return Err(Error::Game(format!(
                "{choices:?} are not choices of intent, trigger and button"
            )));
        };
        let episode =
            self.episode.as_mut().filter(|episode| !episode.done).ok_or_else(no_episode)?;
        episode.reflect();
        episode.intent = intent.map(|action| INTENTS[action]);
        (episode.fire, episode.button) = (trigger.map(|action| action == 0), button);
        episode.decisions += 1;
        episode.stuck_decisions += u32::from(episode.track.stuck);
        self.play(self.options.frame_skip)
    }

    fn clock(&self) -> Option<Duration> {
        let tics = self.episode.as_ref().map_or(0, |episode| episode.mind.world.now);
        Some(Duration::from_secs(tics.into()) / TICS_PER_SECOND)
    }

    fn idle(&mut self, time: Duration) -> Result<Outcome> {
        self.play(((time.as_secs_f64() * f64::from(TICS_PER_SECOND)).round() as Tic).max(1))
    }

    fn screen(&mut self) -> Result<Option<Picture>> {
        let view = &self.episode.as_ref().map(|_| &self.frame.view).ok_or_else(no_episode)?;
        let (width, height) = (view.width, view.depth.len() / view.width);
        Ok(Some(Picture { width, height, rgb: view.screen.clone() }))
    }

    fn map(&mut self) -> Result<Option<Picture>> {
        let episode = self.episode.as_ref().ok_or_else(no_episode)?;
        Ok(Some(crate::picture::draw(&episode.mind, &episode.track)))
    }

    fn figures(&self) -> Figures {
        let Some(episode) = &self.episode else { return Figures::new() };
        let (player, finished) = (&self.frame.player, self.frame.finished);
        let seconds = f64::from(episode.mind.world.now) / f64::from(TICS_PER_SECOND);
        let stuck = f64::from(episode.stuck_decisions) / f64::from(episode.decisions.max(1));
        let figures = [
            ("exited", (finished && player.health > 0).into()),
            ("died", (player.health <= 0).into()),
            ("kills", player.kills.into()),
            ("monsters", self.monsters.into()),
            ("seconds", ((seconds * 100.0).round() / 100.0).into()),
            ("health", player.health.max(0).into()),
            ("damage", player.damage_taken.into()),
            ("unseen_damage", episode.unseen_damage.into()),
            ("stuck", ((stuck * 1e4).round() / 1e4).into()),
            ("map", self.map.as_str().into()),
            ("knows_map", self.options.knows_map.into()),
        ];
        figures.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}
