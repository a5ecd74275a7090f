//! Breeds a tree for the reward that it earns in a world of your own.

use drillmaster::runtime::{
    ActionId, Call, Entity, EntityId, Host, ObservationId, Runtime, Status, Vocabulary,
};
use drillmaster::{Behavior, Practice, Result, World};

/// A room that cools by itself, and is best at 20 degrees.
struct Room {
    warmth: f64,
    is_heating: bool,
}

const HEAT: ActionId = ActionId(0);

impl Host for Room {
    fn observe(&mut self, _: EntityId, _: ObservationId, _: &[f64]) -> f64 {
        self.warmth
    }

    fn act(&mut self, _: EntityId, action: ActionId, _: &[f64], _: Call<'_>) -> Status {
        self.is_heating = action == HEAT;
        Status::Success
    }

    fn halt(&mut self, _: EntityId, _: ActionId) {}
}

struct Winter(Vocabulary);

impl World for Winter {
    fn name(&self) -> String {
        "a room in winter".to_owned()
    }

    fn vocabulary(&self) -> Vocabulary {
        self.0.clone()
    }

    fn never_fails(&self, _: ActionId) -> bool {
        true
    }

    fn play(&self, behavior: &Behavior, seed: u64) -> Result<f64> {
        let mut runtime = Runtime::new(self.vocabulary(), seed);
        runtime.load("candidate", behavior.text(), None)?;
        runtime.add(Entity::new(EntityId(0), "candidate"))?;
        let mut room = Room { warmth: 15.0 + (seed % 10) as f64, is_heating: false };
        let mut reward = 0.0;
        for minute in 0..100 {
            runtime.tick(60.0 * f64::from(minute), &mut room);
            room.warmth += if room.is_heating { 0.5 } else { -0.3 };
            reward -= (room.warmth - 20.0).abs() / 100.0;
        }
        Ok(reward)
    }
}

fn main() -> Result<()> {
    let mut words = Vocabulary::new();
    words.declare_observation("warmth: number")?;
    words.declare_action("heat")?;
    words.declare_action("rest")?;

    let practice = Practice::new(Winter(words), &["heat", "rest", "warmth < 0..40"]);
    let report = practice.population(60).generations(5).learn(&())?;
    println!("{}\n{report}", report.best()?.text());
    assert!(report.summary()["reward"]["mean"].as_f64().is_some_and(|mean| mean > -0.6));
    Ok(())
}

#[test]
fn it_finds_a_thermostat() {
    main().unwrap();
}
