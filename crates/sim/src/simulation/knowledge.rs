//! What each entity knows of the others: its perceived truth.

use drillmaster_world::{EntityId, SAME_TIME, Vec2, World};

use super::Simulation;
use super::state::Contact;
use crate::words::Relation;

/// Where an observer takes another to be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Belief {
    pub(super) position: Vec2,
    pub(super) is_alive: bool,
    /// The contact that it is remembered by; none if its present state is known.
    pub(super) memory: Option<Contact>,
}

impl Simulation {
    /// Members of a unit know each other's present state.
    #[inline]
    pub(super) fn belief(&self, observer: EntityId, id: EntityId) -> Option<Belief> {
        let unit = |id| self.scenario.placement(id).unit;
        if !(self.scenario.is_ground_truth
            || observer == id
            || unit(observer).is_some() && unit(observer) == unit(id))
        {
            let contacts = &self.entity(observer).contacts;
            let contact = contacts[contacts.binary_search_by_key(&id, |it| it.entity).ok()?];
            if !contact.is_in_sight {
                return Some(Belief {
                    position: contact.position,
                    is_alive: contact.is_alive,
                    memory: Some(contact),
                });
            }
        }
        let entity = self.entity(id);
        entity.is_present.then(|| Belief {
            position: entity.state.position,
            is_alive: entity.is_alive(),
            memory: None,
        })
    }

    /// Visits those that an observer takes to be alive and so related to it, in order of entity.
    pub(super) fn each_known(
        &self,
        observer: EntityId,
        relation: Relation,
        mut visit: impl FnMut(EntityId, Vec2),
    ) {
        let consider = |id: EntityId| {
            if id != observer
                && self.is_related(observer, id, relation)
                && let Some(belief) = self.belief(observer, id).filter(|belief| belief.is_alive)
            {
                visit(id, belief.position);
            }
        };
        match self.scenario.is_ground_truth {
            true => (0..self.state.entities.len() as u32).map(EntityId).for_each(consider),
            false => self.entity(observer).contacts.iter().map(|it| it.entity).for_each(consider),
        }
    }

    pub(super) fn is_related(&self, observer: EntityId, id: EntityId, relation: Relation) -> bool {
        let (own, other) = (self.scenario.placement(observer), self.scenario.placement(id));
        let actual = match () {
            () if other.entity_type.object.is_some() => Relation::Object,
            () if own.side.is_some() && own.side == other.side => Relation::Friend,
            () if self.scenario.organization.are_enemies(own.side, other.side) => Relation::Enemy,
            () => Relation::Neutral,
        };
        match relation {
            Relation::Unescorted => actual == Relation::Neutral && self.entity(id).keeper.is_none(),
            Relation::Any => actual != Relation::Object,
            _ => actual == relation,
        }
    }

    /// An entity as it is now, for someone who does not go on seeing it.
    pub(super) fn sighting(&self, id: EntityId) -> Contact {
        let entity = self.entity(id);
        Contact {
            entity: id,
            is_in_sight: false,
            is_alive: entity.is_alive(),
            position: entity.state.position,
            time: self.time(),
            trail_length: entity.history.trail_length(),
        }
    }

    /// Tells an observer of an entity, unless it knows better.
    pub(super) fn inform(&mut self, observer: EntityId, news: Contact) {
        let placement = self.scenario.placement(observer);
        if self.scenario.is_ground_truth
            || observer == news.entity
            || !(placement.control.decides() || placement.is_surveyed)
        {
            return;
        }
        let contacts = &mut self.entity_mut(observer).contacts;
        match contacts.binary_search_by_key(&news.entity, |it| it.entity) {
            Ok(place) if contacts[place].is_in_sight || contacts[place].time > news.time => {}
            Ok(place) => contacts[place] = news,
            Err(place) => contacts.insert(place, news),
        }
    }

    /// Makes an entity's contacts those just `noticed`, and the newest of the others that have
    /// not faded: enemies first, and no more than it can attend to.
    pub(super) fn remember(&mut self, id: EntityId, noticed: &mut Vec<Contact>) {
        let (now, placement) = (self.time(), self.scenario.placement(id));
        let sensor = &placement.entity_type.sensor;
        noticed.sort_unstable_by_key(|it| it.entity);
        let fresh = noticed.len();
        for mut contact in self.entity(id).contacts.iter().copied() {
            if noticed[..fresh].binary_search_by_key(&contact.entity, |it| it.entity).is_ok() {
                continue;
            }
            if contact.is_in_sight {
                let position = self.entity(contact.entity).history.previous();
                contact = Contact {
                    position,
                    time: now - self.scenario.step,
                    is_alive: contact.is_alive,
                    ..self.sighting(contact.entity)
                };
                contact.trail_length = contact.trail_length.saturating_sub(1);
            }
            if now - contact.time <= sensor.memory + SAME_TIME
                || placement.watched.contains(&contact.entity)
            {
                noticed.push(contact);
            }
        }
        let most = sensor.attention as usize + placement.watched.len();
        if noticed.len() > fresh + most {
            let rank = |it: &Contact| {
                let is_enemy = self
                    .scenario
                    .organization
                    .are_enemies(placement.side, self.scenario.placement(it.entity).side);
                (
                    !placement.watched.contains(&it.entity),
                    !is_enemy,
                    (now - it.time).to_bits(),
                    it.entity,
                )
            };
            noticed[fresh..].select_nth_unstable_by_key(most, rank);
            noticed.truncate(fresh + most);
        }
        noticed.sort_unstable_by_key(|it| it.entity);
        self.entity_mut(id).contacts.clone_from(noticed);
    }
}
