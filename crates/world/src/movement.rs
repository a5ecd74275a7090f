//! The one movement model: what a body does with a command in one step.
//!
//! `lockstep` repeats it with vectors, and the judge's tests hold the two equal.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{Body, Helm, Setting, Vec2};

/// Meters from a destination at which a body counts as there.
pub(crate) const ARRIVED: f64 = 0.001;
/// Meters per second from the wanted speed at which lag ends. It would otherwise creep on forever,
/// and never count as at rest.
pub(crate) const SETTLED: f64 = 1e-4;
/// The most changes of speed in one step. More would make no visible difference.
const MOST_PARTS: f64 = 100.0;

/// Where an entity is and how it moves, at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntityState {
    /// Meters east and north.
    pub position: Vec2,
    /// A unit vector. A body moves the way it faces.
    pub heading: Vec2,
    /// Meters per second; never negative.
    pub speed: f64,
}

impl EntityState {
    /// Standing still.
    pub fn at_rest(position: Vec2, heading: Vec2) -> Self {
        Self { position, heading, speed: 0.0 }
    }
}

/// What a body is told to do. It is fixed when issued and stays in force until replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Come to rest.
    #[default]
    Stop,
    /// Come to rest, turning toward a point.
    Face(Vec2),
    /// Go to a point and stop there.
    GoTo {
        /// The destination.
        point: Vec2,
        /// Meters per second.
        speed: f64,
    },
    /// Keep going in one direction.
    Go {
        /// A unit vector.
        direction: Vec2,
        /// Meters per second.
        speed: f64,
    },
}

/// A body's limits worked out for one length of step, so that stepping needs no trigonometry.
#[derive(Clone, Copy, Debug)]
pub struct Dynamics {
    pub(crate) step: f64,
    pub(crate) per_step: f64,
    /// The speed changes this many times in a step, and the three fields after the next are per part.
    pub(crate) parts: u32,
    pub(crate) max_speed: f64,
    pub(crate) most_gained: f64,
    pub(crate) most_lost: f64,
    /// The share of a difference in speed that is closed.
    pub(crate) response: f64,
    pub(crate) braking: f64,
    /// The cosine and sine of the greatest turn in one step.
    pub(crate) turn: (f64, f64),
    pub(crate) turn_radius: f64,
    pub(crate) delay_steps: u32,
}

impl Dynamics {
    /// The limits of `body` for steps of `step` seconds.
    pub fn new(body: &Body, step: f64) -> Self {
        let turn = body.turn_rate * step;
        let (sin, cos) = if turn < 180.0 { libm::sincos(turn.to_radians()) } else { (0.0, -2.0) };
        let parts =
            if body.step > 0.0 { (step / body.step).round().clamp(1.0, MOST_PARTS) } else { 1.0 };
        let part = step / parts;
        Self {
            step,
            parts: parts as u32,
            per_step: 1.0 / step,
            max_speed: body.max_speed.min(Setting::MaxSpeed.range().1),
            most_gained: body.acceleration * part,
            most_lost: body.braking * part,
            braking: body.braking,
            response: if body.lag > 0.0 { 1.0 - libm::exp(-part / body.lag) } else { 1.0 },
            turn: (cos, sin),
            turn_radius: body.turn_radius,
            delay_steps: (body.delay / step).round() as u32,
        }
    }

    /// Seconds in one step.
    #[inline]
    pub fn step(&self) -> f64 {
        self.step
    }

    /// Meters per second that no command exceeds.
    #[inline]
    pub fn max_speed(&self) -> f64 {
        self.max_speed
    }

    /// Meters; zero for a body that turns on the spot.
    #[inline]
    pub fn turn_radius(&self) -> f64 {
        self.turn_radius
    }

    /// The state one step later: the body turns, then changes speed, then moves.
    #[inline]
    pub fn advance(&self, state: &EntityState, command: &Command) -> EntityState {
        let (wanted_heading, wanted_speed) = self.intent(state, command);
        let mut wanted_speed = lesser(wanted_speed, self.max_speed);
        let (cos, sin) = self.greatest_turn(state.speed);
        let mut heading = wanted_heading;
        if state.heading.dot(wanted_heading) < cos && state.heading != wanted_heading {
            let side = state.heading.cross(wanted_heading);
            heading = state.heading.rotated(cos, if side < 0.0 { -sin } else { sin });
            // One Newton step keeps the length at 1 through any number of turns.
            heading = heading * (1.5 - 0.5 * heading.length_squared());
            // A walker that ran on while turning would circle a near destination forever.
            if self.turn_radius == 0.0 {
                wanted_speed *= greater(heading.dot(wanted_heading), 0.0);
            }
        }
        let (speed, mean_speed) = self.speeds(state.speed, wanted_speed);
        EntityState {
            position: state.position + heading * (mean_speed * self.step),
            heading,
            speed,
        }
    }

    /// The speed one step later, and the mean speed during that step.
    #[inline]
    pub fn speeds(&self, speed: f64, wanted: f64) -> (f64, f64) {
        let mut speed = self.next_speed(speed, wanted);
        if self.parts == 1 || speed == wanted {
            return (speed, speed);
        }
        let mut sum = speed;
        for _ in 1..self.parts {
            speed = self.next_speed(speed, wanted);
            sum += speed;
        }
        (speed, sum / f64::from(self.parts))
    }

    #[inline]
    fn next_speed(&self, speed: f64, wanted: f64) -> f64 {
        let settles = self.response == 1.0 || (wanted - speed).abs() < SETTLED;
        let eased = if settles { wanted } else { speed + (wanted - speed) * self.response };
        greater(lesser(eased, speed + self.most_gained), speed - self.most_lost)
    }

    #[inline]
    fn intent(&self, state: &EntityState, command: &Command) -> (Vec2, f64) {
        match *command {
            Command::Stop => (state.heading, 0.0),
            Command::Go { direction, speed } => (direction, speed),
            Command::Face(point) => {
                ((point - state.position).direction().unwrap_or(state.heading), 0.0)
            }
            Command::GoTo { point, mut speed } => {
                let offset = point - state.position;
                let distance = offset.length();
                if distance < ARRIVED {
                    return (state.heading, 0.0);
                }
                if speed * self.step > distance {
                    speed = distance * self.per_step;
                }
                let stoppable = 2.0 * self.braking * distance;
                if speed * speed > stoppable {
                    speed = stoppable.sqrt();
                }
                (offset * (1.0 / distance), speed)
            }
        }
    }

    #[inline]
    fn greatest_turn(&self, speed: f64) -> (f64, f64) {
        if self.turn_radius == 0.0 {
            return self.turn;
        }
        // A step is a chord of the turning circle, which gives the sine of half the turn.
        let half = lesser(speed * self.step / (2.0 * self.turn_radius), 1.0);
        let cos = 1.0 - 2.0 * half * half;
        if cos > self.turn.0 { (cos, 2.0 * half * (1.0 - half * half).sqrt()) } else { self.turn }
    }
}

// `f64::min` and `max` spend instructions on NaN, which cannot occur here.
#[inline]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The command in force for one body, and those that its delay still holds back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Orders {
    current: Command,
    /// Oldest first, each with the steps that it has yet to wait.
    delayed: VecDeque<(u32, Command)>,
    /// Which action gave the latest command.
    pub helm: Helm,
}

impl Orders {
    /// A body that starts in motion carries on until its first command takes effect.
    pub fn coasting(state: &EntityState) -> Self {
        let current = Command::Go { direction: state.heading, speed: state.speed };
        Self { current, ..Self::default() }
    }

    /// Replaces the command in force, once the body's delay has passed.
    #[inline]
    pub fn issue(&mut self, command: Command, dynamics: &Dynamics) {
        match dynamics.delay_steps {
            0 => self.current = command,
            steps => self.delayed.push_back((steps, command)),
        }
    }

    /// The command for the coming step. Call it once per step.
    #[inline]
    pub fn next_command(&mut self) -> &Command {
        if !self.delayed.is_empty() {
            while let Some(&(0, command)) = self.delayed.front() {
                self.current = command;
                self.delayed.pop_front();
            }
            self.delayed.iter_mut().for_each(|(steps, _)| *steps -= 1);
        }
        &self.current
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const START: EntityState =
        EntityState { position: Vec2::ZERO, heading: Vec2::NORTH, speed: 0.0 };

    fn run(body: Body, command: Command, steps: usize) -> Vec<EntityState> {
        let dynamics = Dynamics::new(&body, body.tick);
        let mut orders = Orders::default();
        orders.issue(command, &dynamics);
        let next = |state: &EntityState| Some(dynamics.advance(state, orders.next_command()));
        std::iter::successors(Some(START), next).take(steps + 1).collect()
    }

    #[test]
    fn a_body_stops_on_its_destination() {
        let states =
            run(Body::default(), Command::GoTo { point: Vec2::new(0.0, 4.0), speed: 1.5 }, 5);
        let north: Vec<f64> = states.iter().map(|state| state.position.y).collect();
        assert_eq!(north, [0.0, 1.5, 3.0, 4.0, 4.0, 4.0]);
    }

    #[test]
    fn no_command_sends_a_body_off_the_map_in_a_step() {
        let states = run(Body::default(), Command::Go { direction: Vec2::NORTH, speed: 1e308 }, 1);
        assert_eq!(states[1].position, Vec2::new(0.0, 10_000.0));
    }

    #[test]
    fn a_delay_holds_a_command_back() {
        let body = Body { delay: 2.0, ..Body::default() };
        let states = run(body, Command::Go { direction: Vec2::NORTH, speed: 1.0 }, 4);
        assert_eq!(
            states.iter().map(|state| state.speed).collect::<Vec<_>>(),
            [0.0, 0.0, 0.0, 1.0, 1.0]
        );
    }

    #[test]
    fn lag_closes_63_percent_in_its_time_at_any_step() {
        for (tick, steps) in [(2.0, 1), (0.1, 20)] {
            let body = Body { tick, lag: 2.0, ..Body::default() };
            let states = run(body, Command::Go { direction: Vec2::NORTH, speed: 1.0 }, steps);
            assert!((states[steps].speed - 0.632).abs() < 0.001);
        }
    }

    #[test]
    fn a_body_with_small_steps_moves_alike_at_any_tick() {
        let go = Command::Go { direction: Vec2::NORTH, speed: 3.0 };
        let body = Body { acceleration: 1.5, lag: 0.8, step: 0.1, ..Body::default() };
        let (coarse, fine) = (run(body, go, 4), run(Body { tick: 0.1, ..body }, go, 40));
        assert!(coarse[4].position.distance(fine[40].position) < 1e-9);
    }

    #[test]
    fn a_walker_turns_on_the_spot_and_a_vehicle_cannot() {
        let east = Command::Face(Vec2::new(10.0, 0.0));
        let walker = Body { turn_rate: 30.0, ..Body::default() };
        assert!((run(walker, east, 2)[2].heading.heading() - 60.0).abs() < 1e-9);
        assert_eq!(run(Body { turn_radius: 5.0, ..walker }, east, 2)[2], START);
    }

    #[test]
    fn a_vehicle_turns_around_on_its_turning_circle() {
        let body = Body { tick: 0.05, turn_radius: 6.0, ..Body::default() };
        let states = run(body, Command::Go { direction: -Vec2::NORTH, speed: 3.0 }, 200);
        assert!((states[200].position.x.abs() - 12.0).abs() < 0.05);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_command_takes_a_body_past_its_limits(
            (acceleration, braking, turn_rate) in (0.1..5.0, 0.1..5.0, 5.0..170.0),
            goals in prop::collection::vec((-50.0..50.0, -50.0..50.0, 0.0..9.0), 1..20),
        ) {
            let body = Body { tick: 0.5, max_speed: 4.0, acceleration, braking, turn_rate, ..Body::default() };
            let dynamics = Dynamics::new(&body, body.tick);
            let mut state = START;
            for (x, y, speed) in goals.into_iter().flat_map(|goal| [goal; 5]) {
                let next = dynamics.advance(&state, &Command::GoTo { point: Vec2::new(x, y), speed });
                let change = (next.speed - state.speed) / body.tick;
                prop_assert!((0.0..=4.0).contains(&next.speed));
                prop_assert!((-braking - 1e-9..=acceleration + 1e-9).contains(&change));
                prop_assert!(next.heading.dot(state.heading) >= libm::cos((turn_rate * body.tick).to_radians()) - 1e-9);
                prop_assert!((next.heading.length() - 1.0).abs() < 1e-12);
                state = next;
            }
        }
    }
}
