//! Earth-centered orientation and dead reckoning.

use drillmaster_link::exercise::{Pose, Publisher, Spatial, Thresholds};
use drillmaster_world::{Geodetic, LocalFrame, Stance, Vec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{frame, soldier};

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_heading_comes_back_anywhere_on_earth(
        lat in prop_oneof![Just(0.0), -89.0..89.0], lon in -180.0..180.0,
        heading in prop_oneof![Just(0.0), Just(180.0), 0.0..360.0],
    ) {
        let pose = Pose { place: Geodetic::new(lat, lon, 50.0), heading, velocity: [1.0, 2.0, 3.0] };
        let back = Spatial::from(pose).pose();
        prop_assert!(Vec2::from_heading(back.heading).distance(Vec2::from_heading(heading)) < 1e-7);
        prop_assert!((0..3).all(|axis| (back.velocity[axis] - pose.velocity[axis]).abs() < 1e-9));
    }
}

#[test]
fn a_level_body_on_the_equator_that_faces_east_has_the_textbook_angles() {
    let spatial = Spatial::from(Pose { heading: 90.0, ..Pose::default() });
    let [psi, theta, phi] = spatial.orientation.map(f64::to_degrees);
    assert!((psi - 90.0).abs() + theta.abs() + (phi + 90.0).abs() < 1e-9, "{psi} {theta} {phi}");
}

#[test]
fn each_algorithm_uses_its_own_rates_and_axes() {
    // Facing east at 10 m/s, gaining 1 m/s^2 and turning right at 0.1 rad/s, for 2 s.
    let (sin, cos) = libm::sincos(0.2);
    let circle = [100.0 * sin, 100.0 * (cos - 1.0)];
    let spiral = [circle[0] + (cos + 0.2 * sin - 1.0) / 0.01, circle[1] - (sin - 0.2 * cos) / 0.01];
    let turned = 90.0 + 0.2_f64.to_degrees();
    for (algorithm, [east, north], heading) in [
        (1, [0.0, 0.0], 90.0),
        (2, [20.0, 0.0], 90.0),
        (3, [20.0, 0.0], turned),
        (4, [22.0, 0.0], turned),
        (5, [22.0, 0.0], 90.0),
        (6, [20.0, 0.0], 90.0),
        (7, circle, turned),
        (8, spiral, turned),
        (9, [22.0, 0.0], 90.0),
    ] {
        let along = |size: f64| match algorithm {
            ..=5 => frame().vector_to_ecef([size, 0.0, 0.0]),
            _ => [size, 0.0, 0.0],
        };
        let mut spatial = Spatial {
            algorithm,
            velocity: along(10.0),
            acceleration: along(1.0),
            angular_velocity: [0.0, 0.0, 0.1],
            ..soldier(1, "", 0.0, 0.0).spatial
        };
        if algorithm == 8 {
            // What turns the velocity is part of the stated acceleration.
            spatial.acceleration[1] = 1.0;
        }
        let later = spatial.after(2.0).pose();
        let position = LocalFrame::project(&frame(), later.place.lat, later.place.lon);
        assert!(position.distance(Vec2::new(east, north)) < 1e-4, "{algorithm}: {position:?}");
        assert!((later.heading - heading).abs() < 1e-3, "{algorithm}: {}", later.heading);
        let frozen = Spatial { is_frozen: true, ..spatial };
        assert_eq!(frozen.after(2.0), frozen);
    }
}

#[test]
fn a_rate_of_turn_is_followed_only_if_the_next_report_bears_it_out() {
    let still = soldier(1, "", 0.0, 0.0).spatial;
    let turning = Spatial { algorithm: 4, angular_velocity: [0.0, 0.0, 1.0], ..still };
    let midway = |next: &Spatial| turning.between(next, 2.5, 5.0).pose().heading;
    assert!((midway(&turning.after(5.0)) - 90.0 - 2.5_f64.to_degrees()).abs() < 1e-6);
    assert!((midway(&turning.after(0.2)) - 90.0 - 0.1_f64.to_degrees()).abs() < 1e-6);
}

#[test]
fn an_entity_is_reported_when_it_strays_or_changes_and_at_each_heartbeat() {
    let mut publisher = Publisher::new(Thresholds::default());
    let mut is_due = |time, east, stance| {
        let mut report = soldier(1, "A", east, 1.0);
        report.stance = Some(stance);
        publisher.is_due(time, &report)
    };
    assert!(is_due(0.0, 0.0, Stance::Standing));
    assert!(!is_due(4.0, 4.05, Stance::Standing));
    assert!(is_due(5.0, 5.0, Stance::Standing));
    assert!(is_due(6.0, 6.2, Stance::Standing));
    assert!(is_due(7.0, 7.2, Stance::Prone));
}
