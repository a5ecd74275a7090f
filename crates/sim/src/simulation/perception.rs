//! What each entity sees and hears.

use drillmaster_world::{EntityId, SAME_TIME, Vec2, World};

use super::Simulation;
use super::grid::Grid;
use super::state::Contact;
use crate::scenario::Control;
use crate::words::Stimulus;

/// Of an entity's height, where its eyes and weapon are.
const EYE_LEVEL: f64 = 0.9;
/// Seconds for which a shot can be heard, unless some entity listens less often.
const SHOT_RINGS: f64 = 1.0;

/// What is rebuilt at each step, so that a look touches little memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Surroundings {
    grid: Grid,
    signs: Vec<Sign>,
    /// The greatest of the signs' noises.
    loudest: f64,
    /// Whether these show the present positions.
    pub(super) is_current: bool,
    candidates: Vec<(u64, u32)>,
    noticed: Vec<Contact>,
}

/// How an entity shows to others.
#[derive(Clone, Copy, Debug)]
struct Sign {
    position: Vec2,
    height: f64,
    visibility: f64,
    /// Meters within which it is heard.
    noise: f64,
    side: Option<u16>,
    unit: Option<u32>,
    is_alive: bool,
    is_firing: bool,
}

impl Simulation {
    /// Whether one entity has another in range, in its field of view and in a clear line, now.
    pub(super) fn sees(&self, observer: EntityId, id: EntityId) -> bool {
        let (there, posture) = (self.entity(id).state.position, self.posture(id));
        self.entity(id).is_present
            && self.view(observer).covers(there, posture.visibility)
            && self.has_line(observer, there, posture.height)
    }

    /// Whether the line from an entity's eyes to the eye level of something `height` tall is clear.
    pub(super) fn has_line(&self, observer: EntityId, point: Vec2, height: f64) -> bool {
        let (here, eyes) = (self.entity(observer).state.position, self.posture(observer).height);
        self.scenario.terrain.line_of_sight(here, EYE_LEVEL * eyes, point, EYE_LEVEL * height)
    }

    fn view(&self, observer: EntityId) -> View {
        let entity = self.entity(observer);
        View {
            from: entity.state.position,
            aim: entity.aim,
            range: self.scenario.placement(observer).entity_type.sensor.range,
            cosine: self.traits[observer.0 as usize].view_cosine,
        }
    }

    /// The entities that are present within a radius, in order of entity, with their distances.
    pub(super) fn near(&mut self, point: Vec2, radius: f64) -> Vec<(EntityId, f64)> {
        self.survey_surroundings();
        let mut found = Vec::new();
        self.surroundings
            .grid
            .within(point, radius, |index, squared| found.push((EntityId(index), squared.sqrt())));
        found.sort_unstable_by_key(|it| it.0);
        found
    }

    fn survey_surroundings(&mut self) {
        if self.surroundings.is_current {
            return;
        }
        let (now, scenario) = (self.time(), &*self.scenario);
        let Surroundings { grid, signs, loudest, is_current, .. } = &mut self.surroundings;
        let sensors = || scenario.catalog.types.iter().map(|(_, kind)| kind.sensor);
        let rings =
            sensors().map(|sensor| sensor.interval).fold(SHOT_RINGS.max(scenario.step), f64::max);
        let mut ranges = 0.0;
        signs.clear();
        signs.extend(self.state.entities.iter().zip(&scenario.entities).map(
            |(entity, placement)| {
                let (kind, posture) =
                    (&placement.entity_type, placement.entity_type.posture(entity.stance));
                let is_firing = now - entity.felt[Stimulus::OwnShot as usize] < rings - SAME_TIME;
                let effort = if entity.state.speed > 0.0 {
                    (entity.state.speed / placement.body.speed).min(2.0)
                } else {
                    0.0
                };
                let shots =
                    kind.weapon.as_ref().filter(|_| is_firing).map_or(0.0, |weapon| weapon.noise);
                ranges += kind.sensor.range;
                Sign {
                    position: entity.state.position,
                    height: posture.height,
                    visibility: posture.visibility,
                    noise: shots.max(kind.noise * effort),
                    side: placement.side.map(|side| side as u16),
                    unit: placement.unit.map(|unit| unit as u32),
                    is_alive: entity.is_alive(),
                    is_firing,
                }
            },
        ));
        *loudest = signs.iter().map(|sign| sign.noise).fold(0.0, f64::max);
        let present = (0..).zip(&self.state.entities).filter(|(_, entity)| entity.is_present);
        grid.rebuild(
            0.5 * ranges / signs.len() as f64,
            present.map(|(index, it)| (index, it.state.position)),
        );
        *is_current = true;
    }

    /// Lets those look and listen whose time it is.
    pub(super) fn perceive(&mut self) {
        self.surroundings.is_current = false;
        self.before_looking.clear();
        for id in (0..self.state.entities.len() as u32).map(EntityId) {
            let (traits, steps) = (&self.traits[id.0 as usize], self.state.steps);
            let control = &self.scenario.placement(id).control;
            if (steps == 0 || steps % traits.look_period == traits.first_look)
                && (control.decides() || self.scenario.placement(id).is_surveyed)
                && self.entity(id).is_active()
            {
                if matches!(control, Control::Outside) {
                    self.before_looking.push((
                        id,
                        self.entity(id).contacts.clone(),
                        self.entity(id).felt,
                    ));
                }
                self.look(id);
            }
        }
    }

    /// Takes back a look of this step by an entity that has since been put elsewhere, and repeats it.
    pub(super) fn look_again(&mut self, id: EntityId) {
        self.surroundings.is_current = false;
        if let Some((_, contacts, felt)) = self.before_looking.iter().find(|it| it.0 == id).cloned()
        {
            let entity = self.entity_mut(id);
            (entity.contacts, entity.felt) = (contacts, felt);
            self.look(id);
        }
    }

    pub(super) fn look(&mut self, id: EntityId) {
        self.survey_surroundings();
        let mut surroundings = std::mem::take(&mut self.surroundings);
        let (enemy, has_heard_shots) = self.notice(id, &mut surroundings);
        if !self.scenario.is_ground_truth {
            self.remember(id, &mut surroundings.noticed);
        }
        self.surroundings = surroundings;
        let (now, memory) = (self.time(), self.scenario.placement(id).entity_type.sensor.memory);
        let felt = &mut self.entity_mut(id).felt;
        if has_heard_shots {
            felt[Stimulus::Gunfire as usize] = now;
        }
        if let Some(enemy) = enemy
            && now - std::mem::replace(&mut felt[Stimulus::EnemySeen as usize], now)
                > memory.max(SHOT_RINGS)
        {
            self.log(Some(id), Stimulus::EnemySeen.event(), |scenario, details| {
                details.put("target", &*scenario.placement(enemy).name);
            });
        }
    }

    /// Fills `noticed`. Gives the nearest living enemy in sight, and whether shots were heard.
    fn notice(&self, id: EntityId, surroundings: &mut Surroundings) -> (Option<EntityId>, bool) {
        let Surroundings { grid, signs, loudest, candidates, noticed, .. } = surroundings;
        let (placement, view, own) =
            (self.scenario.placement(id), self.view(id), signs[id.0 as usize]);
        let (sensor, contacts) = (&placement.entity_type.sensor, &self.entity(id).contacts);
        let hears = |sign: &Sign, squared: f64| {
            squared < (sign.noise * sensor.hearing) * (sign.noise * sensor.hearing)
        };
        let is_mate = |sign: &Sign| own.unit.is_some() && sign.unit == own.unit;
        let mut has_heard_shots = false;
        candidates.clear();
        grid.within(view.from, view.range.max(*loudest * sensor.hearing), |other, squared| {
            let sign = &signs[other as usize];
            let is_heard = hears(sign, squared);
            if other != id.0
                && (is_heard || is_mate(sign) || view.covers(sign.position, sign.visibility))
            {
                has_heard_shots |= is_heard && sign.is_firing;
                // The bits of numbers that are not negative sort as the numbers do.
                candidates.push((squared.to_bits(), other));
            }
        });
        candidates.sort_unstable();

        let (mut room, mut enemy) = ([sensor.attention; 2], None);
        noticed.clear();
        for &(squared, other) in candidates.iter() {
            let (sign, other) = (&signs[other as usize], EntityId(other));
            let is_enemy =
                self.scenario.organization.are_enemies(placement.side, sign.side.map(usize::from));
            let room = &mut room[usize::from(is_enemy)];
            let is_of_interest = match sign.is_alive {
                true => *room > 0,
                false => contacts.iter().any(|it| it.entity == other && it.is_alive),
            };
            if !is_of_interest && !placement.watched.contains(&other) {
                continue;
            }
            let is_in_sight = is_mate(sign)
                || view.covers(sign.position, sign.visibility)
                    && self.scenario.terrain.line_of_sight(
                        view.from,
                        EYE_LEVEL * own.height,
                        sign.position,
                        EYE_LEVEL * sign.height,
                    );
            if is_in_sight || hears(sign, f64::from_bits(squared)) {
                *room = room.saturating_sub(sign.is_alive.into());
                enemy = enemy.or((is_in_sight && is_enemy && sign.is_alive).then_some(other));
                let trail_length =
                    if is_in_sight { 0 } else { self.entity(other).history.trail_length() };
                let Sign { is_alive, position, .. } = *sign;
                noticed.push(Contact {
                    entity: other,
                    is_in_sight,
                    is_alive,
                    position,
                    time: self.time(),
                    trail_length,
                });
            }
        }
        (enemy, has_heard_shots)
    }
}

/// The sector that an entity looks at.
struct View {
    from: Vec2,
    aim: Vec2,
    range: f64,
    cosine: f64,
}

impl View {
    #[inline]
    fn covers(&self, point: Vec2, visibility: f64) -> bool {
        let (offset, range) = (point - self.from, self.range * visibility);
        let (along, squared) = (self.aim.dot(offset), offset.length_squared());
        // Squaring with the sign kept preserves order and saves a root.
        squared <= range * range && along * along.abs() >= self.cosine * self.cosine.abs() * squared
    }
}
