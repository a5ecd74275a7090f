//! A simulator of its own, with its own vocabulary: three sentries on a fence, and an intruder.
//!
//! `cargo run -p drillmaster-runtime --example sentries`

use drillmaster_runtime::{
    ActionId, Call, Entity, EntityId, Host, ObservationId, Result, Runtime, Status, Vocabulary,
};

const BEHAVIOR: &str = include_str!("sentries.drill");
/// Seconds.
const TICK: f64 = 0.5;
/// Meters along the fence.
const INTRUDER: f64 = 40.0;

#[derive(Clone, Debug, PartialEq)]
struct Fence {
    position: ObservationId,
    walk_to: ActionId,
    /// Meters along the fence, by entity.
    positions: [f64; 3],
    /// Meters per second, as commanded.
    speeds: [f64; 3],
}

impl Host for Fence {
    fn observe(&mut self, entity: EntityId, id: ObservationId, _: &[f64]) -> f64 {
        let position = self.positions[entity.0 as usize];
        if id == self.position { position } else { ((position - INTRUDER).abs() < 10.0).into() }
    }

    fn act(&mut self, entity: EntityId, id: ActionId, arguments: &[f64], _: Call<'_>) -> Status {
        if id != self.walk_to {
            return Status::Running;
        }
        let (sentry, place, pace) = (entity.0 as usize, arguments[0], arguments[1]);
        let gap = place - self.positions[sentry];
        self.speeds[sentry] = (gap / TICK).clamp(-pace, pace);
        if gap.abs() < 0.01 { Status::Success } else { Status::Running }
    }

    fn halt(&mut self, entity: EntityId, _: ActionId) {
        self.speeds[entity.0 as usize] = 0.0;
    }
}

fn run_for(seconds: f64, runtime: &mut Runtime, fence: &mut Fence) {
    for _ in 0..(seconds / TICK) as usize {
        runtime.tick(runtime.now() + TICK, fence);
        fence.positions.iter_mut().zip(fence.speeds).for_each(|(at, speed)| *at += speed * TICK);
    }
}

fn main() -> Result<()> {
    let mut words = Vocabulary::new();
    let position = words.declare_observation("position: m")?;
    words.declare_observation("sees_intruder: bool")?;
    let walk_to = words.declare_action("walk_to(place: m, pace: m/s = 1.5 m/s)")?;
    words.declare_action("stand")?;
    let mut fence = Fence { position, walk_to, positions: [0.0; 3], speeds: [0.0; 3] };

    let mut runtime = Runtime::new(words, 1);
    runtime.load("sentries.drill", BEHAVIOR, None)?;
    for (id, beat) in (0..).map(EntityId).zip([-20.0, 20.0, 60.0]) {
        runtime.add(Entity::new(id, "sentries.drill").group("side", 1))?;
        runtime.set(id, "beat", beat)?;
    }
    runtime.watch(EntityId(0), true)?;

    run_for(23.0, &mut runtime, &mut fence);
    print!("Why sentry 0 runs:\n{}", runtime.why(EntityId(0))?);
    let (saved, saved_fence) = (runtime.save(), fence.clone());

    run_for(20.0, &mut runtime, &mut fence);
    println!("They gather: {:?}", fence.positions);
    assert_eq!(fence.positions, [runtime.get(EntityId(0), "post")?; 3]);

    // Back to the save, and on with an edited behavior.
    runtime.restore(&saved)?;
    fence = saved_fence;
    let edited = BEHAVIOR.replace("walk_to(post,", "walk_to(post - 5 m,");
    runtime.reload("sentries.drill", &edited, &mut fence)?;
    run_for(20.0, &mut runtime, &mut fence);
    println!("After the edit, the others keep their distance: {:?}", fence.positions);
    assert_eq!(fence.positions[0], fence.positions[2] - 5.0);
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
