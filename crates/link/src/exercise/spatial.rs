//! Earth-centered position and orientation, and dead reckoning.

use drillmaster_world::{Geodetic, LocalFrame, Vec2};

type Vector = [f64; 3];
/// A body's forward, right and down axes in earth-centered coordinates.
type Axes = [Vector; 3];

/// Meters from the earth's center between which a position is believed.
const BELIEVED_RADII: std::ops::Range<f64> = 6.3e6..5e7;
/// Meters or radians a second, or a second squared, beyond which a rate is not believed.
const GREATEST_RATE: f64 = 1e5;

/// Degrees by which a rate of turn may miss the next report, and still be followed until then.
const GREATEST_MISTURN: f64 = 5.0;

/// Where an entity is and how it moves, as DIS and RPR both tell it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spatial {
    /// How to reckon ahead: 1 not at all, 2 to 5 in earth-centered axes, 6 to 9 in the body's.
    pub algorithm: u8,
    /// Whether it stands still whatever its velocity, as in a paused exercise.
    pub is_frozen: bool,
    /// Earth-centered meters.
    pub position: Vector,
    /// The radians psi, theta and phi, from the earth-centered axes.
    pub orientation: Vector,
    /// Meters a second, in the algorithm's axes.
    pub velocity: Vector,
    /// Meters a second squared, in the algorithm's axes.
    pub acceleration: Vector,
    /// Radians a second about the body's axes.
    pub angular_velocity: Vector,
}

/// Where an entity is and how it moves, in the terms of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Where it is.
    pub place: Geodetic,
    /// Degrees clockwise from north.
    pub heading: f64,
    /// Meters a second east, north and up.
    pub velocity: Vector,
}

impl Pose {
    /// The pose of an entity at a position and a height in a frame.
    pub fn in_frame(
        frame: &LocalFrame,
        position: Vec2,
        height: f64,
        heading: f64,
        velocity: Vector,
    ) -> Self {
        let place = Geodetic { alt: frame.origin().alt + height, ..frame.unproject(position) };
        Self { place, heading, velocity }
    }

    /// Meters a second over the ground.
    pub fn speed(&self) -> f64 {
        Vec2::new(self.velocity[0], self.velocity[1]).length()
    }
}

impl From<Pose> for Spatial {
    /// A level body that keeps its velocity.
    fn from(pose: Pose) -> Self {
        let (here, Vec2 { x, y }) = (LocalFrame::new(pose.place), Vec2::from_heading(pose.heading));
        let axes = [[x, y, 0.0], [y, -x, 0.0], [0.0, 0.0, -1.0]].map(|it| here.vector_to_ecef(it));
        Self {
            algorithm: 2,
            position: pose.place.to_ecef(),
            orientation: angles(axes),
            velocity: here.vector_to_ecef(pose.velocity),
            ..Self::default()
        }
    }
}

impl Spatial {
    /// Whether it lies on or above the earth, and all its numbers are of use.
    pub fn is_believable(&self) -> bool {
        let others = [self.orientation, self.velocity, self.acceleration, self.angular_velocity];
        is_on_earth(self.position)
            && others.as_flattened().iter().all(|it| it.abs() < GREATEST_RATE)
    }

    /// Its place, heading and velocity.
    pub fn pose(&self) -> Pose {
        let place = Geodetic::from_ecef(self.position);
        let here = LocalFrame::new(place);
        let [east, north, _] = here.vector_to_enu(axes(self.orientation)[0]);
        let velocity = here.vector_to_enu(self.earth_velocity());
        Pose { place, heading: Vec2::new(east, north).heading(), velocity }
    }

    /// Meters a second over the ground and through the air.
    pub(crate) fn speed(&self) -> f64 {
        length(self.earth_velocity())
    }

    /// Meters between two positions.
    pub(crate) fn distance(&self, other: &Self) -> f64 {
        length(plus(self.position, -1.0, other.position))
    }

    /// Degrees between the forward axes of two orientations.
    pub(crate) fn turn(&self, other: &Self) -> f64 {
        let cosine = dot(axes(self.orientation)[0], axes(other.orientation)[0]);
        libm::acos(cosine.clamp(-1.0, 1.0)).to_degrees()
    }

    /// Meters a second between two velocities.
    pub(crate) fn velocity_change(&self, other: &Self) -> f64 {
        length(plus(self.earth_velocity(), -1.0, other.earth_velocity()))
    }

    fn earth_velocity(&self) -> Vector {
        match self.algorithm {
            _ if self.is_frozen => [0.0; 3],
            6..=9 => to_earth(axes(self.orientation), self.velocity),
            _ => self.velocity,
        }
    }

    /// Where dead reckoning puts it some seconds later.
    pub fn after(&self, seconds: f64) -> Self {
        if self.is_frozen || !(2..=9).contains(&self.algorithm) {
            return *self;
        }
        let only = |is_used: bool, vector| if is_used { vector } else { [0.0; 3] };
        let acceleration = only(matches!(self.algorithm, 4 | 5 | 8 | 9), self.acceleration);
        let spin = only(matches!(self.algorithm, 3 | 4 | 7 | 8), self.angular_velocity);
        let mut later = *self;
        if spin != [0.0; 3] {
            let before = axes(self.orientation);
            let turned = |axis| to_earth(before, rotated(axis, spin, seconds));
            later.orientation =
                angles([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(turned));
        }
        if self.algorithm <= 5 {
            later.position =
                plus(self.position, seconds, plus(self.velocity, seconds / 2.0, acceleration));
            later.velocity = plus(self.velocity, seconds, acceleration);
            return later;
        }
        // The stated acceleration includes the centripetal part, which turning the axes supplies.
        let gain = match self.algorithm {
            8 => plus(acceleration, -1.0, cross(spin, self.velocity)),
            _ => acceleration,
        };
        let travel = travel(self.velocity, gain, spin, seconds);
        later.position = plus(self.position, 1.0, to_earth(axes(self.orientation), travel));
        later.velocity = plus(self.velocity, seconds, gain);
        later
    }

    /// Where it was `elapsed` seconds into the `gap` before its `next` report: where dead
    /// reckoning puts it, eased over to the next report so that its track has no jump.
    pub fn between(&self, next: &Self, elapsed: f64, gap: f64) -> Self {
        let (mut now, end) = (self.after(elapsed), self.after(gap));
        // Simulators leave a stale rate of turn in their reports, which would spin the body around.
        if end.orientation != self.orientation && end.turn(next) > GREATEST_MISTURN {
            let unturning = Self { angular_velocity: [0.0; 3], ..*self };
            let (from, to, share) = (axes(self.orientation), axes(next.orientation), elapsed / gap);
            let mixed =
                [0, 1, 2].map(|axis| plus(from[axis], share, plus(to[axis], -1.0, from[axis])));
            return Self { orientation: angles(mixed), ..unturning.between(next, elapsed, gap) };
        }
        let error = plus(next.position, -1.0, end.position);
        // The seconds in which an even acceleration makes up both the error and the new velocity.
        let easing = 2.0 * length(error) / end.velocity_change(next);
        let share = match easing < gap {
            _ if self.is_frozen => 0.0,
            true => (1.0 - (gap - elapsed) / easing).max(0.0).powi(2),
            false => elapsed / gap,
        };
        now.position = plus(now.position, share, error);
        now
    }
}

/// Whether an earth-centered position lies on or above the earth.
pub(super) fn is_on_earth(position: Vector) -> bool {
    BELIEVED_RADII.contains(&length(position))
}

fn axes([psi, theta, phi]: Vector) -> Axes {
    let ((sin_psi, cos_psi), (sin_theta, cos_theta)) = (libm::sincos(psi), libm::sincos(theta));
    let (sin_phi, cos_phi) = libm::sincos(phi);
    let forward = [cos_psi * cos_theta, sin_psi * cos_theta, -sin_theta];
    let unrolled = [-sin_psi, cos_psi, 0.0];
    let right = plus(unrolled.map(|it| it * cos_phi), sin_phi, cross(forward, unrolled));
    [forward, right, cross(forward, right)]
}

fn angles([forward, right, _]: Axes) -> Vector {
    // Phi is measured from whatever psi comes out, which keeps a body along the earth's axis right.
    let psi = libm::atan2(forward[1], forward[0]);
    let theta = libm::atan2(-forward[2], Vec2::new(forward[0], forward[1]).length());
    let [_, unrolled, below] = axes([psi, theta, 0.0]);
    [psi, theta, libm::atan2(dot(right, below), dot(right, unrolled))]
}

fn to_earth(axes: Axes, vector: Vector) -> Vector {
    (0..3).fold([0.0; 3], |sum, index| plus(sum, vector[index], axes[index]))
}

/// A vector's parts along a spin, across it, and a quarter turn on from that.
fn split(vector: Vector, spin: Vector) -> [Vector; 3] {
    let axis = spin.map(|it| it / length(spin));
    let along = axis.map(|it| it * dot(axis, vector));
    [along, plus(vector, -1.0, along), cross(axis, vector)]
}

fn rotated(vector: Vector, spin: Vector, seconds: f64) -> Vector {
    let (sin, cos) = libm::sincos(length(spin) * seconds);
    to_earth(split(vector, spin), [1.0, cos, sin])
}

/// The integral of a velocity that grows by `gain` in axes that spin, in those axes at the start.
fn travel(velocity: Vector, gain: Vector, spin: Vector, seconds: f64) -> Vector {
    let (rate, half_square) = (length(spin), seconds * seconds / 2.0);
    let angle = rate * seconds;
    if angle.abs() < 1e-5 {
        return plus(velocity.map(|it| it * seconds), half_square, gain);
    }
    let (sin, cos) = libm::sincos(angle);
    let steady = to_earth(split(velocity, spin), [seconds, sin / rate, (1.0 - cos) / rate]);
    let square = rate * rate;
    let weights = [half_square, (cos + angle * sin - 1.0) / square, (sin - angle * cos) / square];
    plus(steady, 1.0, to_earth(split(gain, spin), weights))
}

fn plus(a: Vector, factor: f64, b: Vector) -> Vector {
    [0, 1, 2].map(|index| a[index] + factor * b[index])
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn length(vector: Vector) -> f64 {
    dot(vector, vector).sqrt()
}
