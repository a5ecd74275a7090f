//! Ticks the same trees on the same inputs through our runtime, `bonsai-bt` and hand-written Rust.
//!
//! `cargo bench -p drillmaster --bench ticks`

mod engines;
mod trees;
mod world;

use std::process::ExitCode;

use cpu_time::ThreadTime;

use crate::engines::{Bonsai, ByHand, Drillmaster, Engine};
use crate::trees::{Follower, Large, Tree};
use crate::world::{ENTITIES, World};

/// The engines take turns, so that a busy machine slows them alike. Each one's median counts.
const ROUNDS: usize = 9;
const TICKS_PER_ROUND: usize = 20;

fn main() -> ExitCode {
    println!("CPU nanoseconds per tick and bytes per entity, with {ENTITIES} entities\n");
    println!(
        "| Nodes | Actions | Ours | bonsai-bt | By hand | bonsai-bt / ours | Ours / by hand | Our bytes | bonsai-bt's bytes | Checksum |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    let agreed = [
        compare::<Follower>(true),
        compare::<Large>(true),
        compare::<Follower>(false),
        compare::<Large>(false),
    ];
    if agreed.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// Prints one row, and tells whether all engines took the same actions.
fn compare<T: Tree>(actions_last: bool) -> bool {
    let shape = T::shape();
    let engines: [&mut dyn Engine; 3] =
        [&mut Drillmaster::new(&shape), &mut Bonsai::new(&shape), &mut ByHand::<T>::new()];
    let mut runs = engines.map(|engine| (engine, World::new(actions_last), Vec::new()));
    for _ in 0..ROUNDS {
        for (engine, world, times) in &mut runs {
            let start = ThreadTime::now();
            for _ in 0..TICKS_PER_ROUND {
                engine.tick(world);
                world.advance();
            }
            times.push(start.elapsed().as_secs_f64() * 1e9 / (TICKS_PER_ROUND * ENTITIES) as f64);
        }
    }

    let checksums = runs.each_ref().map(|(_, world, _)| world.checksum);
    let [our_bytes, bonsai_bytes, _] =
        runs.each_ref().map(|(engine, ..)| engine.bytes_per_entity());
    let [ours, bonsai, by_hand] = runs.map(|(_, _, mut times)| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    println!(
        "| {} | {} | {ours:.1} | {bonsai:.0} | {by_hand:.1} | {:.0} | {:.1} | {our_bytes} | over {bonsai_bytes} | {:016x} |",
        shape.size(),
        if actions_last { "two ticks" } else { "one tick" },
        bonsai / ours,
        ours / by_hand,
        checksums[0],
    );
    let agreed = checksums.iter().all(|&checksum| checksum == checksums[0]);
    if !agreed {
        eprintln!("error: the checksums of ours, bonsai-bt and by hand differ: {checksums:016x?}");
    }
    agreed
}
