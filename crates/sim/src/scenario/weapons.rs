//! Weapons.

use drillmaster_behavior::Dimension;

use super::document::{Read, Table, Value};

pub(super) const KEYS: &[&str] = &[
    "based_on",
    "range",
    "least_range",
    "accuracy",
    "half_range",
    "on_the_move",
    "when_suppressed",
    "damage",
    "penetration",
    "interval",
    "magazine",
    "reserve",
    "reload",
    "suppression",
    "suppression_radius",
    "blast_radius",
    "blast_damage",
    "noise",
    "indirect",
    "flight",
    "scatter",
];
pub(super) const MOST_ROUNDS: u32 = 1_000_000;

/// In meters and seconds. Chances and factors run from 0 to 1.
#[derive(Clone, Debug)]
pub(crate) struct Weapon {
    pub(crate) name: String,
    pub(crate) range: f64,
    pub(crate) least_range: f64,
    /// The chance of hitting a standing target from close by.
    pub(crate) accuracy: f64,
    /// The distance at which that chance has halved.
    pub(crate) half_range: f64,
    /// What is left of the chance while the shooter moves.
    pub(crate) on_the_move: f64,
    /// What is left of it when the shooter is wholly suppressed.
    pub(crate) when_suppressed: f64,
    /// Health taken by a hit.
    pub(crate) damage: f64,
    /// The heaviest armor that a hit harms.
    pub(crate) penetration: f64,
    /// The time between two shots.
    pub(crate) interval: f64,
    pub(crate) magazine: u32,
    pub(crate) reserve: u32,
    pub(crate) reload: f64,
    /// Added by each round to the suppression of those near where it lands.
    pub(crate) suppression: f64,
    pub(crate) suppression_radius: f64,
    pub(crate) blast_radius: f64,
    /// Health taken from an unarmored, standing entity at the center of the blast.
    pub(crate) blast_damage: f64,
    /// How far a shot is heard.
    pub(crate) noise: f64,
    /// Whether rounds need no line of sight, and land after `flight`.
    pub(crate) is_indirect: bool,
    pub(crate) flight: f64,
    /// How far from its aim an indirect round may land.
    pub(crate) scatter: f64,
}

impl Default for Weapon {
    /// Harmless, and without handicaps.
    fn default() -> Self {
        Self {
            name: String::new(),
            range: 0.0,
            least_range: 0.0,
            accuracy: 1.0,
            half_range: f64::INFINITY,
            on_the_move: 1.0,
            when_suppressed: 1.0,
            damage: 0.0,
            penetration: 0.0,
            interval: 1.0,
            magazine: MOST_ROUNDS,
            reserve: 0,
            reload: 0.0,
            suppression: 0.0,
            suppression_radius: 0.0,
            blast_radius: 0.0,
            blast_damage: 0.0,
            noise: 0.0,
            is_indirect: false,
            flight: 0.0,
            scatter: 0.0,
        }
    }
}

impl Weapon {
    pub(super) fn change(&mut self, table: &Table<'_>) -> Read<()> {
        table.set_each(
            Value::length,
            [
                ("range", &mut self.range),
                ("least_range", &mut self.least_range),
                ("suppression_radius", &mut self.suppression_radius),
                ("blast_radius", &mut self.blast_radius),
                ("noise", &mut self.noise),
                ("scatter", &mut self.scatter),
            ],
        )?;
        table.set_each(
            Value::share,
            [
                ("accuracy", &mut self.accuracy),
                ("on_the_move", &mut self.on_the_move),
                ("when_suppressed", &mut self.when_suppressed),
                ("suppression", &mut self.suppression),
            ],
        )?;
        table.set_each(
            Value::amount,
            [
                ("damage", &mut self.damage),
                ("penetration", &mut self.penetration),
                ("blast_damage", &mut self.blast_damage),
            ],
        )?;
        table.set_each(
            Value::seconds,
            [("reload", &mut self.reload), ("flight", &mut self.flight)],
        )?;
        table.set("half_range", &mut self.half_range, |it| {
            it.quantity(Dimension::LENGTH, 0.01..=1e6)
        })?;
        table.set("interval", &mut self.interval, |it| it.quantity(Dimension::TIME, 0.01..=1e6))?;
        table.set("magazine", &mut self.magazine, |it| it.count(1..=MOST_ROUNDS))?;
        table.set("reserve", &mut self.reserve, |it| it.count(0..=MOST_ROUNDS))?;
        table.set("indirect", &mut self.is_indirect, Value::flag)
    }
}
