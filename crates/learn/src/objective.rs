//! How far a simulated subject is from the recorded one.

use std::ops::Range;

use drillmaster_behavior::ast::{File, Parameter};
use drillmaster_behavior::{Dimension, Expression, Nowhere, Type, Vocabulary, parse_expr, render};
use drillmaster_world::lockstep::Weights;
use drillmaster_world::{EntityState, Episode};

use crate::error::{LearnError, Result};

/// Something to minimize. Learning divides its sum by the number of ticks that count.
pub trait Objective: Send + Sync {
    /// What reports call it. Two objectives that differ must differ in name: checkpoints compare it.
    fn name(&self) -> String;

    /// The total error over those of `ticks` at which the episode is known; never negative.
    fn error(&self, episode: &Episode, simulated: &[EntityState], ticks: Range<usize>) -> f64;

    /// Its weights, if it is a sum of squared differences. Only then is it scored in lock step.
    fn weights(&self) -> Option<Weights> {
        None
    }
}

/// How a simulated subject differs from the recorded one at one tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// Meters that it is farther from the target.
    pub distance: f64,
    /// The squared meters between the two.
    pub position_squared: f64,
    /// Meters per second that it is faster.
    pub speed: f64,
}

impl Difference {
    /// At each of `ticks` at which the episode is known.
    #[inline]
    pub fn over(
        episode: &Episode,
        simulated: &[EntityState],
        ticks: Range<usize>,
    ) -> impl Iterator<Item = Self> {
        let recorded =
            episode.subject[ticks.clone()].iter().zip(&episode.distances()[ticks.clone()]);
        let simulated = simulated[ticks.clone()].iter().zip(&episode.target()[ticks.clone()]);
        let has_positions = f64::from(u8::from(episode.has_positions));
        (recorded.zip(simulated).zip(&episode.is_known[ticks]))
            .filter(|&(_, &is_known)| is_known)
            .map(move |(((recorded, distance), (simulated, &target)), _)| Self {
                distance: simulated.position.distance(target) - distance,
                position_squared: has_positions
                    * (simulated.position - recorded.position).length_squared(),
                speed: has_positions * (simulated.speed - recorded.speed),
            })
    }
}

/// A weighted sum of squared differences.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Squares {
    name: &'static str,
    distance: f64,
    position: f64,
    speed: f64,
}

impl Squares {
    /// Equation 6.1 of the thesis.
    pub(crate) const DISTANCE: Self =
        Self { name: "distance", distance: 1.0, position: 0.0, speed: 0.0 };
    pub(crate) const POSITION: Self =
        Self { name: "position", distance: 0.0, position: 1.0, speed: 0.0 };
    pub(crate) const SPEED: Self = Self { name: "speed", distance: 0.0, position: 0.0, speed: 1.0 };
    /// Position mostly repeats distance, so it counts less. Speed counts as the meters of one
    /// second, enough that a tree which flickers between stop and go cannot win.
    pub(crate) const LIKENESS: Self =
        Self { name: "likeness", distance: 1.0, position: 0.25, speed: 1.0 };
}

impl Objective for Squares {
    fn name(&self) -> String {
        self.name.to_owned()
    }

    fn error(&self, episode: &Episode, simulated: &[EntityState], ticks: Range<usize>) -> f64 {
        let weigh = |off: Difference| {
            self.distance * off.distance * off.distance
                + self.position * off.position_squared
                + self.speed * off.speed * off.speed
        };
        Difference::over(episode, simulated, ticks).map(weigh).sum()
    }

    fn weights(&self) -> Option<Weights> {
        Some(Weights { distance: self.distance, position: self.position, speed: self.speed })
    }
}

/// Reads an objective as an experiment gives it: `distance`, `position` or `speed` for a squared
/// difference, `likeness` for all three, or an expression over `distance_error`, `position_error`
/// and `speed_error`.
pub fn objective(text: &str) -> Result<Box<dyn Objective>> {
    let named = [Squares::DISTANCE, Squares::POSITION, Squares::SPEED, Squares::LIKENESS];
    if let Some(squares) = named.into_iter().find(|squares| squares.name == text.trim()) {
        return Ok(Box::new(squares));
    }
    let parameters = [
        Parameter::new("distance_error", Type::Number(Dimension::LENGTH)),
        Parameter::new("position_error", Type::Number(Dimension::LENGTH)),
        Parameter::new("speed_error", Type::Number(Dimension::SPEED)),
    ];
    let compiled = parse_expr(text).and_then(|expr| {
        Expression::compile(&expr, &parameters, &File::default(), &Vocabulary::new())
    });
    let expression = compiled.map_err(|errors| {
        LearnError::Input(format!(
            "{}\nAn objective is distance, position, speed, likeness, or an expression over distance_error, position_error and speed_error.",
            render("objectives", text, &errors).trim_end()
        ))
    })?;
    Ok(Box::new(Formula { text: text.to_owned(), expression }))
}

struct Formula {
    text: String,
    expression: Expression,
}

impl Objective for Formula {
    fn name(&self) -> String {
        self.text.clone()
    }

    fn error(&self, episode: &Episode, simulated: &[EntityState], ticks: Range<usize>) -> f64 {
        let evaluate = |off: Difference| {
            self.expression
                .evaluate(&[off.distance, off.position_squared.sqrt(), off.speed], &mut Nowhere)
                .abs()
        };
        Difference::over(episode, simulated, ticks).map(evaluate).sum()
    }
}
