//! Units, messages, escorting and passing.

use drillmaster_world::{Command, EntityId, EntityState, Vec2, World};

use super::Simulation;
use super::state::{Contact, Letter, Request};
use crate::scenario::{Control, Recipient, share_along};
use crate::words::Audience;

/// Messages that wait for one entity. The oldest makes room for a new one.
const INBOX: usize = 32;

impl Simulation {
    /// Those of an entity's unit who are present and alive, in order of command.
    pub(super) fn ranks(&self, id: EntityId) -> &[EntityId] {
        self.scenario.placement(id).unit.map_or(&[], |unit| &self.state.units[unit].ranks)
    }

    /// The first leader up the chain of units who is someone else.
    pub(super) fn superior(&self, id: EntityId) -> Option<EntityId> {
        let chain = self.scenario.organization.chain(self.scenario.placement(id).unit);
        chain
            .filter_map(|unit| self.state.units[unit].ranks.first().copied())
            .find(|&leader| leader != id)
    }

    /// Closes the ranks after losses and entries, so that the next in command takes over.
    pub(super) fn muster(&mut self) {
        if !std::mem::take(&mut self.are_ranks_stale) {
            return;
        }
        let scenario = self.scenario.clone();
        for (number, (name, unit)) in scenario.organization.units.iter().enumerate() {
            let ranks: Vec<_> =
                unit.members.iter().copied().filter(|&id| self.entity(id).is_active()).collect();
            let before = std::mem::replace(&mut self.state.units[number].ranks, ranks);
            if let (Some(&old), Some(&new)) =
                (before.first(), self.state.units[number].ranks.first())
                && old != new
            {
                self.hand_over(old, new);
                self.log(Some(new), "took command", |scenario, details| {
                    details.put("unit", name).entity("from", Some(old), scenario);
                });
            }
        }
    }

    /// Carries out the step's requests in order of entity, and each entity's in the order made.
    pub(super) fn grant_requests(&mut self) {
        let mut requests = std::mem::take(&mut self.state.requests);
        requests.sort_by_key(|request| request.0);
        for (id, request) in requests.drain(..) {
            match request {
                Request::Stance(stance) => self.entity_mut(id).stance = stance,
                Request::Formation(formation) => {
                    if let Some(unit) = self.scenario.placement(id).unit {
                        self.state.units[unit].formation = formation;
                    }
                }
                Request::Send(to, letter, subject) => self.send(to, letter, subject, self.time()),
                Request::Report(letter, subject) => self.report(id, letter, subject),
                Request::Reassign => self.reassign(id),
                Request::CallOn(message) => self.call_on(id, message),
                Request::CloseOrder { order, is_done } => self.close_order(id, order, is_done),
                Request::Escort(charge) if self.entity(charge).keeper.is_none() => {
                    self.entity_mut(charge).keeper = Some(id);
                    self.entity_mut(id).escorting += 1;
                    self.log(Some(charge), "escorted", |scenario, details| {
                        _ = details.entity("by", Some(id), scenario)
                    });
                }
                Request::Escort(_) => {}
                Request::Release => self.release_all(id),
                Request::Pass { to, point, speed } => self.pass(id, to, point, speed),
            }
        }
        self.state.requests = requests;
    }

    /// Delivers an entity's letter, and logs it.
    pub(super) fn send(
        &mut self,
        to: Recipient,
        letter: Letter,
        subject: Option<Contact>,
        time: f64,
    ) {
        let (scenario, Some(sender)) = (self.scenario.clone(), letter.sender) else { return };
        self.post(sender, to, letter, subject, time);
        self.log_at(
            time,
            Some(sender),
            "report",
            scenario.messages.name(letter.message),
            |scenario, details| {
                match to {
                    Recipient::One(id) => details.entity("to", Some(id), scenario),
                    Recipient::All(audience) => details.put("audience", audience.name()),
                };
                details.put("value", letter.value).entity("about", letter.about, scenario);
            },
        );
    }

    fn report(&mut self, sender: EntityId, letter: Letter, subject: Option<Contact>) {
        let (scenario, superior) = (self.scenario.clone(), self.superior(sender));
        self.post(sender, Recipient::All(Audience::Upward), letter, subject, self.time());
        let message = scenario.messages.name(letter.message);
        self.log_for(sender, "report", &message.replace('_', " "), |details| {
            details.put("message", message).put("audience", Audience::Upward.name());
            details.entity("to", superior, &scenario).entity("about", letter.about, &scenario);
        });
    }

    /// Those who get a letter learn where its sender and its subject are.
    fn post(
        &mut self,
        sender: EntityId,
        to: Recipient,
        letter: Letter,
        subject: Option<Contact>,
        time: f64,
    ) {
        let scenario = self.scenario.clone();
        let own = scenario.placement(sender);
        let all = (0..).map(EntityId).zip(&scenario.entities);
        let recipients: Vec<EntityId> = match to {
            Recipient::One(id) => vec![id],
            Recipient::All(Audience::Unit) => self.ranks(sender).to_vec(),
            Recipient::All(Audience::Upward) => self.superior(sender).into_iter().collect(),
            Recipient::All(Audience::Subunits) => {
                (scenario.organization.units.iter().zip(&self.state.units))
                    .filter(|((_, unit), _)| unit.superior.is_some() && unit.superior == own.unit)
                    .filter_map(|(_, unit)| unit.ranks.first().copied())
                    .collect()
            }
            Recipient::All(Audience::Side) => all
                .filter(|(_, it)| it.side.is_some() && it.side == own.side)
                .map(|it| it.0)
                .collect(),
            Recipient::All(Audience::Everyone) => all.map(|it| it.0).collect(),
        };
        self.state.sent[letter.message] += 1;
        for id in recipients.into_iter().filter(|&id| id != sender) {
            self.deliver(id, letter, time);
            self.inform(id, Contact { time, ..self.sighting(sender) });
            subject.into_iter().for_each(|subject| self.inform(id, subject));
        }
    }

    pub(super) fn deliver(&mut self, id: EntityId, letter: Letter, time: f64) {
        let entity = self.entity_mut(id);
        if !entity.is_active() {
            return;
        }
        if entity.inbox.len() == INBOX {
            entity.inbox.remove(0);
        }
        entity.inbox.push(letter);
        entity.heard.retain(|it| it.0 != letter.message);
        entity.heard.push((letter.message, time));
    }

    fn release_all(&mut self, escort: EntityId) {
        if self.entity(escort).escorting == 0 {
            return;
        }
        for id in (0..self.state.entities.len() as u32).map(EntityId) {
            if self.entity(id).keeper == Some(escort) && self.entity(escort).held != Some(id) {
                self.release(id);
            }
        }
    }

    fn release(&mut self, id: EntityId) {
        let Some(escort) = self.entity_mut(id).keeper.take() else { return };
        self.entity_mut(escort).escorting -= 1;
        if matches!(self.scenario.placement(id).control, Control::Idle) {
            self.command(id, Command::Stop);
        }
        self.log(Some(id), "released", |scenario, details| {
            _ = details.entity("by", Some(escort), scenario)
        });
    }

    /// Ends all holding and escorting by or of an entity.
    pub(super) fn part_from_all(&mut self, id: EntityId) {
        self.release_all(id);
        if let Some(object) = self.entity_mut(id).held.take() {
            let object = self.entity_mut(object);
            (object.keeper, object.state.speed) = (None, 0.0);
        }
        match self.entity(id).keeper {
            Some(holder) if self.entity(holder).held == Some(id) => {
                (self.entity_mut(holder).held, self.entity_mut(id).keeper) = (None, None);
            }
            _ => self.release(id),
        }
    }

    fn pass(&mut self, from: EntityId, to: EntityId, point: Vec2, speed: f64) {
        let Some(id) = self.entity_mut(from).held.take() else { return };
        let object = self.entity_mut(id);
        let heading = (point - object.state.position).direction().unwrap_or(object.state.heading);
        (object.keeper, object.pass) = (None, Some((from, to)));
        object.state = EntityState { heading, speed, ..object.state };
        self.log(Some(from), "passed", |scenario, details| {
            details.entity("object", Some(id), scenario).entity("to", Some(to), scenario);
        });
    }

    /// Moves objects with their holders, or on along their way until they are caught or stop.
    pub(super) fn move_objects(&mut self) {
        let scenario = self.scenario.clone();
        for (id, placement) in (0..).map(EntityId).zip(&scenario.entities) {
            let (Some(object), Control::Idle) = (placement.entity_type.object, &placement.control)
            else {
                continue;
            };
            let entity = self.entity(id);
            if let Some(holder) = entity.keeper {
                self.entity_mut(id).state = self.entity(holder).state;
            } else if entity.is_active() {
                let EntityState { position: from, heading, speed } = entity.state;
                let ground =
                    scenario.terrain.ground(placement.entity_type.mover(), &self.state.hazards);
                let position = ground.slide(from, from + heading * (speed * scenario.step));
                let speed = (position.distance(from) / scenario.step
                    - object.slowing * scenario.step)
                    .max(0.0);
                self.entity_mut(id).state = EntityState { position, heading, speed };
                self.offer(id, from, object.reach);
            }
        }
    }

    /// Gives a loose object to the first with free hands that it has come near since `from`.
    fn offer(&mut self, id: EntityId, from: Vec2, reach: f64) {
        let (to, pass) = (self.entity(id).state.position, self.entity(id).pass);
        let near = self.near(from.lerp(to, 0.5), from.distance(to) / 2.0 + reach);
        let meeting = |(other, _): (EntityId, f64)| {
            let entity = self.entity(other);
            let share = share_along(from, to, entity.state.position);
            let distance = from.lerp(to, share).distance(entity.state.position);
            // A pass leaves its sender, and whoever stands behind, until it has stopped.
            let is_leaving = from != to
                && (pass.is_some_and(|it| it.0 == other)
                    || share == 0.0 && pass.is_some_and(|it| it.1 != other));
            let is_free = entity.is_alive()
                && entity.held.is_none()
                && self.scenario.placement(other).entity_type.object.is_none();
            (distance <= reach && is_free && !is_leaving).then_some((share, distance, other))
        };
        let first = near
            .into_iter()
            .filter_map(meeting)
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let Some((_, _, catcher)) = first else { return };
        self.entity_mut(catcher).held = Some(id);
        let state = self.entity(catcher).state;
        let object = self.entity_mut(id);
        (object.keeper, object.pass, object.state) = (Some(catcher), None, state);
        if let Some((sender, _)) = pass.filter(|it| it.1 == catcher) {
            self.entity_mut(sender).passes += 1;
        }
        self.log(Some(catcher), "caught", |scenario, details| {
            details.entity("object", Some(id), scenario).entity(
                "from",
                pass.map(|it| it.0),
                scenario,
            );
        });
    }
}
