//! What a simulator tells of its entities: their states, what they perceive, and their fire.

use drillmaster_world::{EntityId, Happening, HappeningKind, Snapshot};

use super::{Actor, Phase, Served, Server, identifier};
use crate::exercise::{Detonation, EntityReport, Fire, Identifier, Impact, Message, Pose, Spatial};
use crate::hla::federation::objects::Object;
use crate::hla::federation::{Federation, Result, etr};
use crate::hla::fom::Value;

impl<S: Served> Server<S> {
    pub(super) fn publish(&mut self) -> Result<()> {
        let Federation { member, objects, .. } = &mut self.federation;
        let is_current = |(index, actor): (usize, &Actor)| {
            let known = objects.ours.get(&identifier(EntityId(index as u32)));
            known.is_none_or(|it| it.unique_id == Some(actor.unique_id))
        };
        if objects.ours.len() > self.actors.len() || !self.actors.iter().enumerate().all(is_current)
        {
            let old: Vec<Identifier> = objects.ours.keys().copied().collect();
            old.into_iter().try_for_each(|id| objects.withdraw(member, id, self.next))?;
        }
        let entities = (0..self.actors.len() as u32).map(EntityId);
        let snapshots: Vec<_> =
            entities.clone().map(|entity| self.world.snapshot(entity)).collect();
        snapshots
            .iter()
            .flatten()
            .take(1)
            .try_for_each(|it| objects.publish_shared(member, &it.values, self.next))?;
        for (entity, snapshot) in entities.zip(snapshots) {
            match snapshot {
                Some(snapshot) => self.publish_entity(entity, snapshot)?,
                None => self.federation.tell(self.next, &Message::Left(identifier(entity)))?,
            }
        }
        Ok(())
    }

    fn publish_entity(&mut self, entity: EntityId, snapshot: Snapshot) -> Result<()> {
        let Snapshot { state, height, stance, aim, damage, values, sightings } = snapshot;
        let (identity, actor) =
            (&self.staged.identities[entity.0 as usize], &self.actors[entity.0 as usize]);
        let (kind, velocity) =
            (identity.entity_type.as_deref().unwrap_or_default(), state.heading * state.speed);
        let pose = Pose::in_frame(
            &self.staged.frame,
            state.position,
            height,
            state.heading.heading(),
            [velocity.x, velocity.y, 0.0],
        );
        let report = EntityReport {
            id: identifier(entity),
            marking: identity.name.as_str().into(),
            // Only life forms carry a stance.
            enumeration: self
                .names
                .enumeration(kind)
                .or(stance.and(self.names.enumeration("soldier")))
                .unwrap_or_default(),
            force: self.names.force(identity.side.as_deref()),
            spatial: Spatial {
                is_frozen: self.phase != Phase::Running && !self.world.has_ended(),
                ..pose.into()
            },
            stance,
            damage,
            aim: aim.map(|it| it.heading()),
            values: Vec::new(),
        };
        let (Federation { member, objects, .. }, own_id) =
            (&mut self.federation, etr::uuid(actor.unique_id));
        let class = member.model.binding.classes.iter().find(|it| it.0 == kind).map(|it| it.1);
        let mut object = Object::new(report, String::new(), values);
        object.unique_id = Some(actor.unique_id);
        objects.publish(member, object, class, self.next)?;

        if let Some(sightings) = sightings {
            let tracks = sightings.iter().map(|it| {
                etr::track(
                    it,
                    self.ground(),
                    etr::uuid(self.actors[it.entity.0 as usize].unique_id),
                )
            });
            self.send(
                etr::SENSOR_UPDATE,
                &Value::record([
                    ("ProducingEntity", own_id),
                    ("Tracks", Value::List(tracks.collect())),
                ]),
            )?;
        }
        self.complete_tasks(entity, state)
    }

    pub(super) fn tell_fire(
        &mut self,
        Happening { entity, kind, other, name }: &Happening,
    ) -> Result<()> {
        let (own, other) = (identifier(*entity), other.map(identifier));
        let position = self
            .federation
            .objects
            .ours
            .get(&own)
            .map(|it| it.report.spatial.position)
            .unwrap_or_default();
        let munition = name
            .as_ref()
            .and_then(|it| self.names.munition(it))
            .or(self.names.munition("rifle"))
            .unwrap_or_default();
        self.shots = self.shots.wrapping_add((*kind == HappeningKind::Fired).into());
        let event = Identifier { entity: self.shots, ..own };
        let impact = if *kind == HappeningKind::Hit { Impact::Hit } else { Impact::Near };
        let message = match kind {
            HappeningKind::Fired => Message::Fire(Fire {
                event,
                shooter: Some(own),
                target: other,
                munition,
                position,
                ..Fire::default()
            }),
            _ => Message::Detonation(Detonation {
                event,
                shooter: other,
                target: Some(own),
                munition,
                position,
                impact,
            }),
        };
        self.federation.tell(self.next, &message)
    }
}
