//! Ticks the same trees on the same inputs through our runtime, `bonsai-bt` and hand-written Rust.

mod engines;
mod trees;
mod world;

use self::engines::{Bonsai, ByHand, Drillmaster, Engine};
use self::trees::{Follower, Large, Tree};
use self::world::{ENTITIES, World};
use crate::{Row, Target, cpu_seconds, medians};

const TICKS_PER_ROUND: usize = 36;
/// Of an entity's state for the small tree.
const MOST_BYTES: usize = 32;

pub(crate) fn measure() -> Vec<Row> {
    let mut rows = Vec::new();
    // Other parts count allocations, which would slow `bonsai-bt` alone.
    allocation_counter::opt_out(|| {
        for actions_last in [true, false] {
            rows.extend(compare::<Follower>(actions_last, MOST_BYTES));
            rows.extend(compare::<Large>(actions_last, usize::MAX));
        }
    });
    rows
}

fn compare<T: Tree>(actions_last: bool, most_bytes: usize) -> [Row; 2] {
    let shape = T::shape();
    let engines: [&mut dyn Engine; 3] =
        [&mut Drillmaster::new(&shape), &mut Bonsai::new(&shape), &mut ByHand::<T>::new()];
    let mut runs = engines.map(|engine| (engine, World::new(actions_last)));
    let mut rounds = runs.each_mut().map(|(engine, world)| move || time_round(*engine, world));
    let [ours, bonsai, by_hand] = medians(rounds.each_mut().map(|round| round as _));

    let checksums = runs.each_ref().map(|(_, world)| world.checksum);
    assert_eq!(checksums, [checksums[0]; 3], "ours, bonsai-bt and the Rust must act alike");
    let [our_bytes, bonsai_bytes, _] = runs.map(|(engine, _)| engine.bytes_per_entity());
    assert!(our_bytes <= most_bytes, "our state has {our_bytes} bytes, more than {most_bytes}");

    let duration = if actions_last { "two ticks" } else { "one tick" };
    let name = format!("A tree of {} nodes, actions of {duration}", shape.size());
    [
        Row {
            work: format!("{name}: `bonsai-bt`'s time / ours"),
            ratio: bonsai / ours,
            target: Target::AtLeast(50.0),
            amounts: format!(
                "{bonsai:.0} and {ours:.1} ns a tick; over {bonsai_bytes} and {our_bytes} bytes an entity"
            ),
        },
        Row {
            work: format!("{name}: our time / hand-written Rust's"),
            ratio: ours / by_hand,
            target: Target::AtMost(10.0),
            amounts: format!(
                "{ours:.1} and {by_hand:.1} ns a tick; checksum {:016x}",
                checksums[0]
            ),
        },
    ]
}

/// CPU nanoseconds for each entity and tick.
fn time_round(engine: &mut dyn Engine, world: &mut World) -> f64 {
    let seconds = cpu_seconds(|| {
        for _ in 0..TICKS_PER_ROUND {
            engine.tick(world);
            world.advance();
        }
    });
    seconds * 1e9 / (TICKS_PER_ROUND * ENTITIES) as f64
}
