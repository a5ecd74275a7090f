//! Aiming, firing, reloading, and what rounds do where they land.

use drillmaster_world::{AT_REST, EntityId, SAME_TIME, Vec2, World};

use super::Simulation;
use super::state::{AimOrder, Contact, Mark, Round};
use crate::scenario::Weapon;
use crate::words::Stimulus;

/// The cosine of 3°, within which a weapon points well enough to fire.
const ON_TARGET: f64 = 0.998_629_534_754_573_8;
/// Meters above the ground at which rounds pass over a mark, and still suppress whoever is there.
const OVERHEAD: f64 = 2.5;
/// Meters from a mark within which someone that the shooter cannot see may be hit.
const SPREAD: f64 = 1.0;
/// Meters above the ground from which a blast spreads.
const BURST_HEIGHT: f64 = 0.5;

impl Simulation {
    pub(super) fn weapon(&self, id: EntityId) -> Option<&Weapon> {
        self.traits[id.0 as usize].weapon.map(|weapon| &*self.scenario.catalog.weapons[weapon])
    }

    /// Whether an entity's weapon is loaded, and a point lies within its ranges.
    pub(super) fn can_reach(&self, id: EntityId, point: Vec2) -> bool {
        let entity = self.entity(id);
        let distance = entity.state.position.distance(point);
        let is_loaded = entity.gun.magazine > 0 && entity.gun.loaded_at.is_none();
        is_loaded
            && self.weapon(id).is_some_and(|it| (it.least_range..=it.range).contains(&distance))
    }

    /// Turns weapons and fires them, from the state at the start of a step.
    pub(super) fn use_weapons(&mut self) {
        let now = self.time();
        for id in (0..self.state.entities.len() as u32).map(EntityId) {
            let entity = self.entity(id);
            match entity.gun.order {
                Some(order) if entity.is_active() && now < order.until - SAME_TIME => {
                    self.obey(id, order)
                }
                Some(_) => self.entity_mut(id).gun.order = None,
                None => {}
            }
        }
    }

    fn obey(&mut self, id: EntityId, order: AimOrder) {
        let state = self.entity(id).state;
        let (point, target) = match order.mark {
            Mark::Entity(target) => match self.belief(id, target) {
                Some(belief) if belief.is_alive || !order.fires => (belief.position, Some(target)),
                _ => return,
            },
            Mark::Point(point) => (point, None),
            Mark::Aside(cos, sin) => (state.position + state.heading.rotated(cos, sin), None),
        };
        let (cos, sin) = self.traits[id.0 as usize].aim_turn;
        let aim = &mut self.entity_mut(id).aim;
        let wanted = (point - state.position).direction().unwrap_or(*aim);
        *aim = match aim.dot(wanted) >= cos {
            true => wanted,
            false => aim
                .rotated(cos, if aim.cross(wanted) < 0.0 { -sin } else { sin })
                .direction()
                .unwrap_or(wanted),
        };
        if !order.fires || aim.dot(wanted) < ON_TARGET {
            return;
        }
        // A weapon keeps its own rate, whatever the length of a step.
        let (now, step) = (self.time(), self.scenario.step);
        while self.can_reach(id, point) && self.entity(id).gun.ready_at < now + step - SAME_TIME {
            self.shoot(id, point, target);
        }
    }

    fn shoot(&mut self, id: EntityId, mark: Vec2, target: Option<EntityId>) {
        let (scenario, now) = (self.scenario.clone(), self.time());
        let Some(number) = self.traits[id.0 as usize].weapon else { return };
        let weapon = &scenario.catalog.weapons[number];
        let chance = target.map_or(0.0, |target| self.chance_to_hit(id, weapon, mark, target));
        let arrives = weapon.is_indirect || chance > 0.0 || self.has_line(id, mark, OVERHEAD);
        let there = target.map(|target| self.entity(target).state.position);

        let shooter = self.entity_mut(id);
        shooter.gun.magazine -= 1;
        shooter.gun.shots += 1;
        shooter.gun.ready_at = shooter.gun.ready_at.max(now) + weapon.interval;
        shooter.felt[Stimulus::OwnShot as usize] = now + scenario.step;
        let hits = target.filter(|_| !weapon.is_indirect && shooter.dice.draw() < chance);
        let point = match there.filter(|_| hits.is_some()) {
            Some(there) => there,
            None if weapon.is_indirect => mark + shooter.dice.within(weapon.scatter),
            None => mark + shooter.dice.within(weapon.suppression_radius / 2.0),
        };
        let (lands_at, is_indirect) = (now + weapon.flight, weapon.is_indirect);
        let round = Round { lands_at, point, weapon: number, by: Some(id), hits, is_indirect };
        self.note_fired(&round, target, arrives);
        self.state.rounds.extend(arrives.then_some(round));
        self.log_at(
            now + scenario.step,
            Some(id),
            "situation",
            Stimulus::OwnShot.event(),
            |scenario, details| {
                details
                    .put("weapon", &*weapon.name)
                    .entity("target", target, scenario)
                    .point("at", point);
            },
        );
    }

    fn chance_to_hit(&self, id: EntityId, weapon: &Weapon, mark: Vec2, target: EntityId) -> f64 {
        let (shooter, victim, posture) =
            (self.entity(id), self.entity(target), self.posture(target));
        let (here, there) = (shooter.state.position, victim.state.position);
        let is_at_mark =
            there.distance(mark) <= SPREAD + self.scenario.placement(target).entity_type.radius;
        if !(victim.is_active() && is_at_mark && self.has_line(id, there, posture.height)) {
            return 0.0;
        }
        let far = here.distance(there) / weapon.half_range;
        let moving = if shooter.state.speed >= AT_REST { weapon.on_the_move } else { 1.0 };
        let nerve = 1.0 - shooter.suppression * (1.0 - weapon.when_suppressed);
        let exposed = posture.exposure
            * (1.0 - self.scenario.terrain.protection(there, posture.height, here));
        weapon.accuracy / (1.0 + far * far) * moving * nerve * exposed
    }

    /// Lets suppression fade and reloading end.
    pub(super) fn recover(&mut self) {
        let (now, scenario) = (self.time(), &*self.scenario);
        for (entity, placement) in self.state.entities.iter_mut().zip(&scenario.entities) {
            if entity.suppression > 0.0 {
                entity.suppression =
                    (entity.suppression - scenario.step / placement.entity_type.recovery).max(0.0);
            }
            let gun = &mut entity.gun;
            if gun.loaded_at.take_if(|time| *time <= now + SAME_TIME).is_some() {
                let full =
                    placement.entity_type.weapon.as_ref().map_or(0, |weapon| weapon.magazine);
                let rounds = full.saturating_sub(gun.magazine).min(gun.reserve);
                (gun.magazine, gun.reserve) = (gun.magazine + rounds, gun.reserve - rounds);
            }
        }
    }

    /// Lands the rounds that are due, in the order in which they were fired.
    pub(super) fn land_rounds(&mut self) {
        let now = self.time();
        let due: Vec<Round> =
            self.state.rounds.extract_if(.., |it| it.lands_at <= now + SAME_TIME).collect();
        due.into_iter().for_each(|round| self.land(round));
    }

    pub(super) fn land(&mut self, round: Round) {
        self.note_landed(&round);
        let (scenario, now) = (self.scenario.clone(), self.time());
        let Round { point, by, hits, .. } = round;
        let weapon = &scenario.catalog.weapons[round.weapon];
        let armor = |id| scenario.placement(id).entity_type.armor;
        let side = |id| scenario.placement(id).side;
        if round.is_indirect {
            self.log(by, "burst", |_, details| {
                details
                    .put("weapon", &*weapon.name)
                    .point("at", point)
                    .put("radius", weapon.blast_radius);
            });
        }
        let mut near = self.near(point, weapon.suppression_radius.max(weapon.blast_radius));
        near.extend(
            hits.filter(|&victim| near.iter().all(|it| it.0 != victim)).map(|victim| (victim, 0.0)),
        );
        for (id, distance) in near {
            if !self.entity(id).is_alive() || scenario.placement(id).entity_type.object.is_some() {
                continue;
            }
            let is_hit = hits == Some(id);
            let is_friendly =
                by.is_some_and(|by| by == id || side(by).is_some() && side(by) == side(id));
            if is_hit
                || distance <= weapon.suppression_radius && (round.is_indirect || !is_friendly)
            {
                let stimulus =
                    if round.is_indirect { Stimulus::Shelled } else { Stimulus::FiredOn };
                self.feel(id, stimulus, now, by, Some(round.weapon));
                self.suppress(id, weapon.suppression);
            }
            let (there, posture) = (self.entity(id).state.position, self.posture(id));
            let damage = if is_hit {
                if weapon.penetration >= armor(id) { weapon.damage } else { 0.0 }
            } else if distance < weapon.blast_radius
                && armor(id) == 0.0
                && scenario.terrain.line_of_sight(point, BURST_HEIGHT, there, posture.height)
            {
                weapon.blast_damage * (1.0 - distance / weapon.blast_radius) * posture.exposure
            } else {
                0.0
            };
            if damage > 0.0 {
                self.harm(id, damage, &round);
            }
        }
    }

    /// Direct fire gives the shooter away.
    pub(super) fn feel(
        &mut self,
        id: EntityId,
        stimulus: Stimulus,
        time: f64,
        by: Option<EntityId>,
        weapon: Option<usize>,
    ) {
        self.entity_mut(id).felt[stimulus as usize] = time;
        if let (Stimulus::FiredOn, Some(shooter)) = (stimulus, by) {
            self.inform(id, Contact { time, ..self.sighting(shooter) });
        }
        self.log_at(time, Some(id), "situation", stimulus.event(), |scenario, details| {
            details.entity("by", by.filter(|&by| by != id), scenario);
            if let Some(weapon) = weapon {
                details.put("weapon", scenario.catalog.weapons.name(weapon));
            }
        });
    }

    pub(super) fn suppress(&mut self, id: EntityId, amount: f64) {
        let suppression = &mut self.entity_mut(id).suppression;
        *suppression = (*suppression + amount).min(1.0);
    }

    /// A replayed or remote entity has only the damage that it is said to have.
    fn harm(&mut self, id: EntityId, damage: f64, round: &Round) {
        let (scenario, now) = (self.scenario.clone(), self.time());
        let (placement, weapon) =
            (scenario.placement(id), scenario.catalog.weapons.name(round.weapon));
        if !placement.control.is_simulated() {
            return;
        }
        let entity = self.entity_mut(id);
        let share = (damage / placement.entity_type.health).min(entity.health);
        entity.health -= share;
        entity.felt[Stimulus::Hit as usize] = now;
        // Ten hits of a tenth each destroy, whatever rounding leaves.
        let is_destroyed = entity.health < 1e-9;
        self.log(Some(id), Stimulus::Hit.event(), |scenario, details| {
            details.entity("by", round.by, scenario).put("weapon", weapon).put("damage", share);
        });
        if is_destroyed {
            self.destroy(id, round.by, weapon);
        }
    }

    /// `cause` is a weapon, or an event of the scenario.
    pub(super) fn destroy(&mut self, id: EntityId, by: Option<EntityId>, cause: &str) {
        let entity = self.entity_mut(id);
        entity.health = 0.0;
        let position = entity.state.position;
        self.are_ranks_stale = true;
        self.log(Some(id), "destroyed", |scenario, details| {
            details.entity("by", by, scenario).put("cause", cause).point("at", position);
        });
        self.part_from_all(id);
    }
}
