//! Entities that another simulator owns, and the fire that passes between them and ours.
//!
//! A remote entity is perceived and fired on like any other. Its state is only what we are told,
//! so what our rounds do to it is for its owner to decide.

use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_world::{Condition, EntityId, EntityState, Vec2, World};

use super::Simulation;
use super::history::History;
use super::recorder::Recorder;
use super::start::{self, Traits};
use super::state::{Entity, Round};
use crate::Scenario;
use crate::scenario::{Control, Placement};
use crate::terrain::Mobility;
use crate::words::Stimulus;

/// Meters beyond an entity's radius within which a round that was aimed at it has struck it.
const GRAZE: f64 = 0.5;

/// Who an entity is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity<'a> {
    /// Unique in its world.
    pub name: &'a str,
    /// Its side's name.
    pub side: Option<&'a str>,
    /// Its type's name.
    pub entity_type: &'a str,
}

/// A round that is fired, or that comes down.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    /// Who fired it.
    pub by: Option<EntityId>,
    /// Whom it is aimed at or, when it comes down, strikes.
    pub target: Option<EntityId>,
    /// The weapon's name. For an unknown one, the shooter's own is taken, or else a rifle.
    pub weapon: Option<String>,
    /// Where it comes down.
    pub point: Vec2,
}

/// What a round of ours has done.
#[derive(Clone, Debug, PartialEq)]
pub enum Firing {
    /// It was fired.
    Fired {
        /// The round.
        shot: Shot,
        /// Whether it will land, and is not stopped on its way.
        arrives: bool,
    },
    /// It came down. One shooter's rounds do so in the order of firing.
    Landed(Shot),
}

/// What passes between a world and the others of its exercise. It is not saved.
#[derive(Clone, Debug, Default)]
pub(super) struct Exchange {
    /// The states that remote entities will have at the end of this step.
    told: BTreeMap<EntityId, (EntityState, Condition)>,
    firings: Vec<Firing>,
}

impl Exchange {
    /// Gives a remote entity the state that was told, or else takes it away.
    pub(super) fn reflect(&mut self, id: EntityId, entity: &mut Entity) {
        let Some((state, condition)) = self.told.remove(&id) else {
            entity.is_present = false;
            return;
        };
        if !std::mem::replace(&mut entity.is_present, true) {
            entity.history = History::default();
        }
        (entity.state, entity.aim, entity.health) = (state, condition.aim, 1.0 - condition.damage);
        entity.stance = condition.stance.unwrap_or_default();
    }
}

impl Scenario {
    /// Its entities, in order.
    pub fn identities(&self) -> impl Iterator<Item = Identity<'_>> {
        self.entities.iter().map(|it| Identity {
            name: &it.name,
            side: it.side.map(|side| self.organization.sides.name(side)),
            entity_type: &it.entity_type.name,
        })
    }

    /// The names of its types, each with the built-in one that moves as it does, if it moves.
    pub fn type_names(&self) -> Vec<(&str, Option<&str>)> {
        let like = |mobility| match mobility {
            Mobility::Foot => "soldier",
            Mobility::Wheeled => "vehicle",
            Mobility::Tracked => "tank",
        };
        let types = self.catalog.types.iter();
        types.map(|(name, it)| (name, it.object.is_none().then(|| like(it.mobility)))).collect()
    }

    /// The side of this name, which is added if it is new.
    fn side(&mut self, name: &str) -> usize {
        let number = self.organization.sides.number(name);
        number.unwrap_or_else(|| {
            Arc::make_mut(&mut self.organization).sides.insert(name, Default::default())
        })
    }

    /// Makes an entity remote: it is absent but for the steps for which its state is
    /// [told](Simulation::tell).
    pub fn make_remote(&mut self, id: EntityId) {
        let placement = &mut self.entities[id.0 as usize];
        (placement.control, placement.enters_later) = (Control::Remote, true);
    }
}

impl Simulation {
    /// From now on, keeps what its rounds do for [`take_firings`](Self::take_firings).
    pub fn join_exercise(&mut self) {
        self.exchange.get_or_insert_default();
    }

    /// Whether an entity has entered, and not left.
    pub fn is_present(&self, id: EntityId) -> bool {
        self.entity(id).is_present
    }

    /// Adds remote entities, which get the next numbers. An unknown type is a walker's.
    pub fn admit(&mut self, newcomers: &[Identity<'_>]) {
        if newcomers.is_empty() {
            return;
        }
        let (scenario, mut traits) = (Arc::make_mut(&mut self.scenario), self.traits.to_vec());
        for &Identity { name, side, entity_type } in newcomers {
            let kind = scenario.catalog.types.get(entity_type).cloned();
            let kind = kind.unwrap_or_else(|| scenario.catalog.walker());
            let nowhere = EntityState::at_rest(Vec2::ZERO, Vec2::NORTH);
            let placement = Placement {
                side: side.map(|name| scenario.side(name)),
                control: Control::Remote,
                enters_later: true,
                ..Placement::new(name.to_owned(), kind, nowhere)
            };
            let mut entity = start::entity(scenario, &placement, self.state.seed);
            entity.history.push(Vec2::ZERO, self.retention);
            traits.push(Traits::new(scenario, &placement));
            self.state.entities.push(entity);
            scenario.entities.push(placement);
            self.recorder.iter_mut().for_each(Recorder::add_entity);
        }
        self.traits = traits.into();
    }

    /// Says what state a remote entity will have at the end of the next step. One that is not told
    /// of is absent by then.
    pub fn tell(&mut self, id: EntityId, state: EntityState, condition: Condition) {
        if !self.is_present(id) {
            // It may fire before it is seen, and so give away where it is.
            self.entity_mut(id).state = state;
        } else if self.entity(id).is_alive() && condition.damage >= 1.0 {
            self.destroy(id, None, "its owner's word");
        }
        self.exchange.get_or_insert_default().told.insert(id, (state, condition));
    }

    /// What our rounds have done since this was last asked.
    pub fn take_firings(&mut self) -> Vec<Firing> {
        self.exchange.as_mut().map(|it| std::mem::take(&mut it.firings)).unwrap_or_default()
    }

    /// Lets a remote entity's shot be heard. If `is_felt`, its target knows that it is fired on,
    /// which it otherwise learns when the round comes down.
    pub fn hear_shot(&mut self, shot: &Shot, is_felt: bool) {
        let (now, weapon) = (self.time(), self.weapon_of(shot));
        if let Some(id) = shot.by {
            let shooter = self.entity_mut(id);
            (shooter.felt[Stimulus::OwnShot as usize], shooter.gun.shots) =
                (now, shooter.gun.shots + 1);
            self.log(Some(id), Stimulus::OwnShot.event(), |scenario, details| {
                let weapon = scenario.catalog.weapons.name(weapon);
                details.put("weapon", weapon).entity("target", shot.target, scenario);
            });
        }
        let is_direct = !self.scenario.catalog.weapons[weapon].is_indirect;
        if let Some(target) =
            shot.target.filter(|&it| is_felt && is_direct && self.entity(it).is_active())
        {
            self.feel(target, Stimulus::FiredOn, now, shot.by, Some(weapon));
        }
    }

    /// Lets another simulator's round come down now, and strike its target if it has one.
    pub fn land_remote_round(&mut self, shot: &Shot) {
        let weapon = self.weapon_of(shot);
        let is_indirect = self.scenario.catalog.weapons[weapon].is_indirect;
        let (point, by, hits) =
            (shot.point, shot.by, shot.target.filter(|&it| self.is_present(it)));
        // It is not ours to tell of.
        let exchange = self.exchange.take();
        self.land(Round { lands_at: self.time(), point, weapon, by, hits, is_indirect });
        self.exchange = exchange;
    }

    /// Whether a point lies on an entity's body.
    pub fn is_struck(&self, id: EntityId, point: Vec2) -> bool {
        let radius = self.scenario.placement(id).entity_type.radius;
        self.is_present(id) && self.entity(id).state.position.distance(point) <= radius + GRAZE
    }

    fn weapon_of(&self, shot: &Shot) -> usize {
        let weapons = &self.scenario.catalog.weapons;
        let named = shot.weapon.as_ref().and_then(|name| weapons.number(name));
        let carried = || self.traits[shot.by?.0 as usize].weapon;
        named.or_else(carried).or(weapons.number("rifle")).unwrap_or(0)
    }

    /// Keeps a round's firing, if others are to be told.
    pub(super) fn note_fired(&mut self, round: &Round, target: Option<EntityId>, arrives: bool) {
        self.note(round, |shot| Firing::Fired { shot: Shot { target, ..shot }, arrives });
    }

    pub(super) fn note_landed(&mut self, round: &Round) {
        self.note(round, Firing::Landed);
    }

    fn note(&mut self, round: &Round, firing: impl FnOnce(Shot) -> Firing) {
        if let Some(exchange) = &mut self.exchange {
            let weapon = Some(self.scenario.catalog.weapons.name(round.weapon).to_owned());
            let (by, target, point) = (round.by, round.hits, round.point);
            exchange.firings.push(firing(Shot { by, target, weapon, point }));
        }
    }

    /// This world's scenario as it was read again, with the remote entities that it has by now.
    pub(super) fn with_remotes(&self, mut edited: Arc<Scenario>) -> Arc<Scenario> {
        if self.exchange.is_none() {
            return edited;
        }
        let merged = Arc::make_mut(&mut edited);
        (merged.organization, merged.frame) =
            (self.scenario.organization.clone(), self.scenario.frame);
        let numbered = self.scenario.entities.iter().enumerate();
        for (index, remote) in numbered.filter(|it| matches!(it.1.control, Control::Remote)) {
            match merged.entities.get_mut(index) {
                Some(listed) => *listed = remote.clone(),
                None => merged.entities.push(remote.clone()),
            }
        }
        edited
    }
}
