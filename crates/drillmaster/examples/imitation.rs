//! Learns a tree from a host's own log of observations and actions. Nothing here has a position.

use drillmaster::Imitation;
use drillmaster::runtime::Vocabulary;

/// What the operator of a greenhouse does, which the learner is not told.
fn operator(warmth: f64, is_raining: bool) -> &'static str {
    match warmth {
        ..18.0 => "heat",
        25.0.. if !is_raining => "open_roof(0.5 m)",
        _ => "rest",
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words = Vocabulary::new();
    for observation in ["warmth: number", "is_raining: bool", "wind: m/s"] {
        words.declare_observation(observation)?;
    }
    for action in ["rest", "heat", "open_roof(gap: m)"] {
        words.declare_action(action)?;
    }

    let mut log = Imitation::new(&words, &["warmth", "is_raining", "wind"])?;
    for hour in 0..2000 {
        let warmth = 22.0 + 11.0 * libm::sin(f64::from(hour) * 0.26);
        let (is_raining, wind) = (hour % 31 < 9, f64::from(hour % 13));
        log.add(&[warmth, is_raining.into(), wind], operator(warmth, is_raining))?;
    }

    let report = log.learn(&())?;
    println!("{}\n{report}", report.best()?.text());
    assert!(report.summary()["nodes"].as_u64().is_some_and(|nodes| nodes <= 10));
    assert_eq!(report.summary()["agreement"], 1.0);
    Ok(())
}

#[test]
fn it_finds_the_operators_rules() {
    main().unwrap();
}
