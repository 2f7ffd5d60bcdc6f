//! What the agent knows, and how it carries out an intent.
//!
//! Nothing here can reach the level file or the engine: it is given [`Glimpse`](crate::facts::Glimpse)s
//! by the visibility filter, the things on the screen, and the player's own state.

pub mod atlas;
mod combat;
mod flood;
pub mod memory;
pub mod motor;
pub mod survey;
mod terrain;
mod walker;
pub mod weapons;
pub mod world;

use combat::Combat;
use glam::Vec2;
use motor::Wish;
use survey::{Survey, Target};
use walker::Walker;
use world::World;

use crate::engine::{Input, Tic};

/// How long the player minds a hit from an unseen enemy.
const STARTLED: Tic = 16;

/// What the player sets out to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Explore,
    Fight,
    Retreat,
    Collect,
    Use,
    Exit,
}

pub struct Mind {
    pub world: World,
    pub survey: Survey,
    pub walker: Walker,
    combat: Combat,
    /// When the player was last hurt, and the direction that it seemed to come from.
    pub hurt: Option<(Tic, Vec2)>,
}

impl Mind {
    pub fn new(world: World) -> Self {
        let survey = Survey::new(world.atlas.grid);
        Self { world, survey, walker: Walker::default(), combat: Combat::default(), hurt: None }
    }

    /// Brings the targets up to date, for a decision.
    pub fn reflect(&mut self, by_intents: bool) {
        if self.survey.is_due(&self.world, by_intents) {
            self.survey.renew(&mut self.world);
        } else {
            self.survey.choose(&mut self.world);
        }
    }

    /// Whether an enemy is on the screen, just was, or has just struck.
    pub fn is_threatened(&self) -> bool {
        let lately = self.world.now.saturating_sub(combat::GRUDGE);
        self.attacker().is_some()
            || self.world.memory.monsters().any(|(_, it)| it.placed && it.seen_since(lately))
    }

    pub fn can(&self, intent: Intent) -> bool {
        match intent {
            Intent::Explore => true,
            Intent::Retreat => self.is_threatened(),
            Intent::Fight => self.is_threatened() || self.survey.prey.is_some(),
            _ => self.target(intent).is_some(),
        }
    }

    fn target(&self, intent: Intent) -> Option<Target> {
        match intent {
            Intent::Explore => self.survey.explore,
            Intent::Fight => self.survey.prey,
            Intent::Retreat => None,
            Intent::Collect => self.survey.supply.or(self.survey.item),
            Intent::Use => self.survey.switch,
            Intent::Exit => self.survey.exit,
        }
    }

    /// A point in the direction of a hit that has just landed.
    fn attacker(&self) -> Option<Vec2> {
        let (_, direction) = self.hurt.filter(|&(time, _)| self.world.now < time + STARTLED)?;
        Some(self.world.player.position + direction * 256.0)
    }

    /// Notes a hit, and returns the direction that it seems to have come from.
    ///
    /// The engine does not say, but a hit pushes the player away by an eighth of its damage. If a
    /// wall has spoilt that, the nearest known monster is blamed, or else one behind.
    pub fn suffer(&mut self, damage: i32, push: Vec2) -> Vec2 {
        let (player, memory) = (&self.world.player, &self.world.memory);
        let is_clean = (0.25..2.0).contains(&(push.length() * 8.0 / damage as f32));
        let known = memory.monsters().filter(|(_, it)| it.placed && it.seen.is_some());
        let nearest =
            known.map(|(_, it)| it.position - player.position).min_by_key(|to| to.length() as u32);
        let from = is_clean.then_some(-push).or(nearest).and_then(Vec2::try_normalize);
        let from = from.unwrap_or(-Vec2::from_angle(player.angle));
        let wading = self.world.terrain.spots[self.world.atlas.grid.cell(player.position)].harmful;
        self.hurt = (is_clean || !wading).then_some((self.world.now, from));
        from
    }

    /// The controls for the next moment.
    pub fn act(&mut self, intent: Option<Intent>, fire: bool) -> Input {
        let player = self.world.player;
        let enemy = self.combat.enemy(&self.world).map(|enemy| (enemy.position, enemy.visible));
        let distance = enemy.map_or(400.0, |enemy| enemy.0.distance(player.position));
        let range = weapons::range(&player);
        let in_range =
            enemy.is_some_and(|(_, visible)| visible && distance < weapons::reach(&player));
        // An enemy that can be neither shot nor walked to is a reason to look for a way.
        let is_standoff =
            enemy.is_some() && distance >= weapons::reach(&player) && self.survey.prey.is_none();
        let intent =
            intent.map(|it| if it == Intent::Fight && is_standoff { Intent::Explore } else { it });
        let mut wish = match (intent, enemy.map(|enemy| enemy.0).or(self.attacker())) {
            (Some(Intent::Retreat), Some(threat)) => self.dodge(threat, 3.0),
            (Some(Intent::Fight), Some(threat)) if in_range => {
                self.dodge(threat, ((0.25 * range - distance) / 100.0).clamp(-1.5, 1.5))
            }
            (Some(Intent::Fight), Some(threat)) if enemy.is_none() => self.dodge(threat, 0.0),
            (Some(intent), _) => self.walk(intent),
            (None, _) => Wish::default(),
        };
        if let Some(barrel) = combat::lit_barrel(&self.world) {
            wish.velocity = self.combat.footwork(barrel, 3.0, &self.world);
        } else if let Some(aside) = combat::sidestep(&self.world, wish.velocity) {
            wish.velocity = aside;
        }
        let fights = matches!(intent, Some(Intent::Fight | Intent::Retreat));
        if !wish.busy && (fights || fire) {
            match self.combat.enemy(&self.world) {
                Some(enemy)
                    if enemy.visible && distance < range || fights && self.attacker().is_none() =>
                {
                    self.combat.aim(enemy, fire, &mut wish, &self.world);
                }
                _ if fights => wish.facing = self.attacker().or(wish.facing),
                _ => {}
            }
        }
        let weapon =
            Some(weapons::best_weapon(&player, distance)).filter(|&it| it != player.weapon);
        Input { weapon, ..motor::controls(&player, wish) }
    }

    fn dodge(&mut self, threat: Vec2, away: f32) -> Wish {
        self.walker.stop();
        let velocity = self.combat.footwork(threat, away, &self.world);
        Wish { velocity, facing: Some(threat), ..Wish::default() }
    }

    fn walk(&mut self, intent: Intent) -> Wish {
        if self.world.upset {
            self.survey.renew(&mut self.world);
        } else if self.target(intent).is_some_and(|it| !self.survey.is_open(it, &self.world)) {
            self.survey.choose(&mut self.world);
        }
        match self.target(intent) {
            Some(target) => self.walker.go(target, &mut self.world, &mut self.survey),
            None if intent == Intent::Explore => {
                let player = &self.world.player;
                let aside = player.position + Vec2::from_angle(player.angle + 0.3) * 256.0;
                Wish { facing: Some(aside), ..Wish::default() }
            }
            None => Wish { velocity: self.world.player.velocity * 0.5, ..Wish::default() },
        }
    }
}
