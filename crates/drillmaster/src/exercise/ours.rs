//! Our entities and their fire, as the others get to know them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use drillmaster_link::exercise::{
    Detonation, EntityReport, Fire, Identifier, Impact, Mapping, Message, Publisher, fitted_marking,
};
use drillmaster_sim::{Firing, Identity, Shot, Simulation};
use drillmaster_world::{Condition, EntityId, EntityState, Vec2, World};

use super::Settings;
use super::ground::Ground;
use super::others::Others;
use crate::pairs::listed;
use crate::{Error, Result};

/// Meters a second. The built-in world has no flight paths, so this only gives tracers a direction.
const MUZZLE_VELOCITY: f64 = 800.0;

/// An entity of ours at one time, if it is present.
pub(super) type Glimpse = Option<(EntityState, Condition)>;

pub(super) struct Ours {
    /// Each with its present state, and whether it is present.
    reports: BTreeMap<EntityId, (EntityReport, bool)>,
    entities: BTreeMap<Identifier, EntityId>,
    publisher: Publisher,
    /// The number of the latest shot.
    event: Identifier,
    /// Each shooter's rounds that have yet to land, with their targets.
    in_flight: BTreeMap<EntityId, VecDeque<(Identifier, Option<Identifier>)>>,
}

/// `id` is none if all are taken.
fn first_report(
    id: Option<Identifier>,
    identity: Identity<'_>,
    mapping: &Mapping,
) -> Result<EntityReport> {
    Ok(EntityReport {
        id: id.ok_or_else(|| {
            Error::input("an application has at most 65532 entities; split the scenario")
        })?,
        marking: fitted_marking(identity.name).into(),
        enumeration: mapping.enumeration(identity.entity_type).unwrap_or_default(),
        force: mapping.force(identity.side),
        ..EntityReport::default()
    })
}

impl Ours {
    pub(super) fn new(ground: &Ground, settings: &Settings) -> Result<Self> {
        let stated: BTreeSet<_> = settings.identifiers.values().collect();
        let numbered = (1..=Identifier::LAST_ENTITY)
            .map(|entity| Identifier { entity, ..settings.application });
        let mut free = numbered.filter(|id| !stated.contains(id));
        let (mut reports, mut cut) = (BTreeMap::new(), Vec::new());
        let all = (0..).map(EntityId).zip(ground.scenario.0.identities());
        for (entity, identity) in all.filter(|it| !settings.remote.contains(&it.0)) {
            let id = settings.identifiers.get(&entity).copied().or_else(|| free.next());
            let report = first_report(id, identity, &settings.mapping)?;
            cut.extend((*report.marking != *identity.name).then_some(identity.name));
            reports.insert(entity, (report, false));
        }
        if !cut.is_empty() {
            tracing::warn!(
                "a marking holds 11 ASCII characters, so these names change: {}",
                listed(&cut)
            );
        }
        Ok(Self {
            entities: reports.iter().map(|(&entity, it)| (it.0.id, entity)).collect(),
            reports,
            publisher: Publisher::new(settings.thresholds),
            event: settings.application,
            in_flight: BTreeMap::new(),
        })
    }

    pub(super) fn add(
        &mut self,
        entity: EntityId,
        identity: Identity<'_>,
        mapping: &Mapping,
    ) -> Result<()> {
        let mut numbered =
            (1..=Identifier::LAST_ENTITY).map(|entity| Identifier { entity, ..self.event });
        let report =
            first_report(numbered.find(|id| !self.entities.contains_key(id)), identity, mapping)?;
        self.entities.insert(report.id, entity);
        self.reports.insert(entity, (report, false));
        Ok(())
    }

    pub(super) fn entity(&self, id: Identifier) -> Option<EntityId> {
        self.entities.get(&id).copied()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = EntityId> {
        self.reports.keys().copied()
    }

    pub(super) fn glimpse(&self, world: &Simulation) -> Vec<Glimpse> {
        let glimpse = |id| world.is_present(id).then(|| world.state(id)).zip(world.condition(id));
        self.all().map(glimpse).collect()
    }

    /// Takes them as they were in `glimpses`, on their way to where the world has them `seconds`
    /// later. Dead reckoning then follows a step exactly.
    pub(super) fn update(
        &mut self,
        glimpses: &[Glimpse],
        world: &Simulation,
        seconds: f64,
        ground: &Ground,
    ) {
        for ((&entity, (report, is_present)), glimpse) in self.reports.iter_mut().zip(glimpses) {
            *is_present = glimpse.is_some();
            if let Some((state, condition)) = *glimpse {
                report.spatial = ground.spatial(state, world.state(entity).position, seconds);
                (report.stance, report.damage) = (condition.stance, condition.damage);
                report.aim = Some(condition.aim.heading());
            }
        }
    }

    pub(super) fn freeze(&mut self) {
        self.reports.values_mut().for_each(|it| it.0.spatial.is_frozen = true);
    }

    /// What must be told at `time`, which is `elapsed` seconds after the latest update.
    pub(super) fn news(&mut self, time: f64, elapsed: f64) -> Vec<Message> {
        let news = |(report, is_present): &(EntityReport, bool)| {
            if !is_present {
                return self.publisher.forget(report.id).then_some(Message::Left(report.id));
            }
            let report = EntityReport { spatial: report.spatial.after(elapsed), ..report.clone() };
            self.publisher.is_due(time, &report).then_some(Message::Entity(report))
        };
        self.reports.values().filter_map(news).collect()
    }

    /// The last state of each, and that it leaves.
    pub(super) fn farewells(&self) -> Vec<Message> {
        let present = self.reports.values().filter(|it| it.1);
        present
            .flat_map(|(report, _)| [Message::Entity(report.clone()), Message::Left(report.id)])
            .collect()
    }

    /// What our rounds have done since this was last asked.
    pub(super) fn fire(
        &mut self,
        world: &mut Simulation,
        others: &Others,
        ground: &Ground,
        mapping: &Mapping,
    ) -> Vec<Message> {
        let mut messages = Vec::new();
        for firing in world.take_firings() {
            let (Firing::Fired { shot, .. } | Firing::Landed(shot)) = &firing;
            let Shot { by, target, weapon, point } = shot;
            let id = |entity| self.reports.get(&entity).map(|it| it.0.id).or(others.id(entity));
            let (shooter, target, position) =
                (by.and_then(id), target.and_then(id), ground.above(*point));
            let munition = weapon.as_ref().and_then(|name| mapping.munition(name));
            let munition = munition.or(mapping.munition("rifle")).unwrap_or_default();
            messages.push(match (&firing, *by) {
                (&Firing::Fired { arrives, .. }, Some(by)) => {
                    let (event, from) = (self.next_event(), world.state(by).position);
                    self.in_flight
                        .entry(by)
                        .or_default()
                        .extend(arrives.then_some((event, target)));
                    let Vec2 { x, y } =
                        (*point - from).direction().unwrap_or_default() * MUZZLE_VELOCITY;
                    let (position, velocity) =
                        (ground.above(from), ground.frame.vector_to_ecef([x, y, 0.0]));
                    let range = from.distance(*point);
                    Message::Fire(Fire {
                        event,
                        shooter,
                        target,
                        munition,
                        position,
                        velocity,
                        range,
                    })
                }
                _ => {
                    let fired = by.and_then(|by| self.in_flight.get_mut(&by)?.pop_front());
                    let (event, aimed_at) = fired.unwrap_or_else(|| (self.next_event(), None));
                    let impact = match (target, aimed_at) {
                        (Some(_), _) => Impact::Hit,
                        (None, Some(_)) => Impact::Near,
                        (None, None) => Impact::Elsewhere,
                    };
                    let target = target.or(aimed_at);
                    Message::Detonation(Detonation {
                        event,
                        shooter,
                        target,
                        munition,
                        position,
                        impact,
                    })
                }
            });
        }
        messages
    }

    fn next_event(&mut self) -> Identifier {
        self.event.entity = self.event.entity % Identifier::LAST_ENTITY + 1;
        self.event
    }
}
