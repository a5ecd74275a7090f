//! Moving every body by one step.

use drillmaster_world::{Command, EntityId, Vec2, World};

use super::Simulation;
use super::collisions::Stride;
use super::navigation::Driver;
use super::playback::play;
use super::state::Round;
use crate::scenario::Control;
use crate::terrain::News;

/// Meters that an escorted entity leaves between itself and its escort.
const ESCORT_GAP: f64 = 1.5;
/// Meters from its escort within which an entity backs off. Nobody can push, so two who stood their
/// ground could pin their escort to a wall for good.
const ELBOW_ROOM: f64 = 0.7;
/// Seconds in which one who keeps a place beside another makes up for a difference.
pub(super) const CATCHING_UP: f64 = 2.0;

impl Simulation {
    /// `interval` is the seconds until the entity's next command.
    pub(super) fn driver(&self, id: EntityId, interval: f64) -> Driver<'_> {
        let entity = self.entity(id);
        Driver {
            state: entity.state,
            body: &self.scenario.placement(id).body,
            interval,
            kept_off: entity.kept_off,
            navigator: (!self.scenario.terrain.is_open()).then_some(&entity.navigator),
        }
    }

    /// The command that keeps an entity on a place that moves with a velocity, and makes up for
    /// a difference in `response` seconds.
    pub(super) fn keeping(
        &self,
        id: EntityId,
        place: Vec2,
        velocity: Vec2,
        response: f64,
    ) -> Command {
        let body = &self.scenario.placement(id).body;
        let seconds = response.max(2.0 * body.tick);
        let point = place + velocity * seconds;
        let speed = self.entity(id).state.position.distance(point) / seconds;
        Command::GoTo { point, speed: speed.min(velocity.length() + body.speed) }
    }

    /// Gives their commands to those on scripted routes and those who are escorted.
    pub(super) fn steer_scripted(&mut self) {
        let (scenario, now) = (self.scenario.clone(), self.time());
        for (id, placement) in (0..).map(EntityId).zip(&scenario.entities) {
            let command = match (&placement.control, self.entity(id).keeper) {
                (Control::Route { route, speed }, _) if self.entity(id).is_active() => {
                    let (driver, mut progress) =
                        (self.driver(id, scenario.step), self.entity(id).progress_on(None));
                    let command = driver.along_to_rest(route, &mut progress, *speed, now);
                    self.entity_mut(id).set_progress(None, progress);
                    command
                }
                (Control::Idle, Some(escort)) if placement.entity_type.object.is_none() => {
                    let (here, ahead) = (self.entity(id).state.position, self.entity(escort).state);
                    let gap = ESCORT_GAP
                        + placement.entity_type.radius
                        + scenario.placement(escort).entity_type.radius;
                    let speed = ahead.speed
                        + (here.distance(ahead.position) - gap) / CATCHING_UP.max(scenario.step);
                    let is_in_the_way =
                        here.distance(ahead.position) < gap - ESCORT_GAP + ELBOW_ROOM;
                    match (here - ahead.position).direction().filter(|_| is_in_the_way) {
                        Some(direction) => Command::Go { direction, speed: placement.body.speed },
                        None => Command::GoTo {
                            point: ahead.position,
                            speed: speed.clamp(0.0, ahead.speed + placement.body.speed),
                        },
                    }
                }
                _ => continue,
            };
            self.command(id, command);
        }
    }

    /// The clock already shows the end of the step.
    pub(super) fn move_bodies(&mut self) {
        let (scenario, now) = (self.scenario.clone(), self.time());
        let (mut strides, mut news) = (std::mem::take(&mut self.strides), Vec::new());
        strides.clear();
        let entities = self.state.entities.iter_mut().zip(&scenario.entities).zip(&*self.traits);
        for (id, ((entity, placement), traits)) in (0..).map(EntityId).zip(entities) {
            let (kind, before, was_present) =
                (&placement.entity_type, entity.state, entity.is_present);
            let (mut goal, mut yields) = (None, false);
            if let Control::Replay { recording, track } = &placement.control {
                let was_active = entity.is_active();
                play(entity, &recording.tracks[*track], now, scenario.step);
                self.are_ranks_stale |= was_active != entity.is_active();
            } else if let (Control::Remote, Some(exchange)) =
                (&placement.control, &mut self.exchange)
            {
                let was_active = entity.is_active();
                exchange.reflect(id, entity);
                self.are_ranks_stale |= was_active != entity.is_active();
            } else if !entity.is_active() {
                entity.state.speed = 0.0;
            } else if kind.object.is_none() {
                let mut command = *entity.orders.next_command();
                if let Command::Go { speed, .. } | Command::GoTo { speed, .. } = &mut command {
                    *speed = speed.min(kind.posture(entity.stance).pace * placement.body.speed);
                }
                if let Command::GoTo { point, .. } = command {
                    goal = Some(point);
                }
                let ground = scenario.terrain.ground(kind.mover(), &self.state.hazards);
                let tell = |told| news.push((id, told));
                entity.state =
                    entity.navigator.advance(&ground, &traits.dynamics, &before, &command, tell);
                yields = true;
                // Eyes and weapon turn back to the front once the body moves or turns.
                if entity.gun.order.is_none()
                    && (entity.state.speed > 0.0 || entity.state.heading != before.heading)
                {
                    entity.aim = entity.state.heading;
                }
            }
            let is_solid = was_present && entity.is_active() && kind.object.is_none();
            let (radius, by) =
                (if is_solid { kind.radius } else { 0.0 }, entity.state.position - before.position);
            strides.push(Stride { from: before.position, by, radius, yields, goal, kept_off: 0.0 });
        }
        if scenario.has_collisions {
            self.keep_apart(&mut strides);
        }
        self.trip_mines(&strides);
        self.strides = strides;
        news.into_iter().for_each(|(id, news)| self.log_news(id, news));
    }

    fn keep_apart(&mut self, strides: &mut [Stride]) {
        let (scenario, hazards) = (&self.scenario, &self.state.hazards);
        self.collider.resolve(strides, |index, stride| {
            let ground =
                scenario.terrain.ground(scenario.entities[index].entity_type.mover(), hazards);
            ground.slide(stride.from, stride.from + stride.by) - stride.from
        });
        for (entity, stride) in self.state.entities.iter_mut().zip(strides) {
            entity.kept_off = stride.kept_off;
            if stride.kept_off > 0.0 {
                entity.state.position = stride.from + stride.by;
                entity.state.speed = stride.by.length() / scenario.step;
            }
        }
    }

    fn trip_mines(&mut self, strides: &[Stride]) {
        if self.state.hazards.iter().next().is_none() {
            return;
        }
        let (scenario, lands_at) = (self.scenario.clone(), self.time());
        let weapon = scenario.catalog.mine();
        let chance = scenario.catalog.weapons[weapon].accuracy;
        for (id, stride) in (0..).map(EntityId).zip(strides).filter(|(_, it)| it.yields) {
            // A piece for each meter, so that no field is stepped over.
            let length = stride.by.length();
            let pieces = length.ceil().min(1000.0);
            for piece in 1..=pieces as u32 {
                let point = stride.from + stride.by * (f64::from(piece) / pieces);
                if scenario.terrain.minefield_at(point, &self.state.hazards).is_some()
                    && self.entity_mut(id).dice.draw() < chance * length / pieces
                {
                    self.entity_mut(id).state.position = point;
                    self.state.rounds.push(Round {
                        lands_at,
                        point,
                        weapon,
                        by: None,
                        hits: Some(id),
                        is_indirect: true,
                    });
                    break;
                }
            }
        }
    }

    fn log_news(&mut self, id: EntityId, news: News) {
        let (name, feature) = match news {
            News::Noticed(feature) => ("noticed", Some(feature)),
            News::Blocked(feature) => ("blocked", Some(feature)),
            News::NoWay => ("no way", None),
        };
        self.log(Some(id), name, |scenario, details| {
            if let Some(feature) = feature.map(|id| scenario.terrain.feature(id)) {
                details.put("kind", feature.kind.name()).put("feature", &*feature.name);
            }
        });
    }
}
