//! Ticks the same trees on the same inputs through our runtime, `bonsai-bt` and hand-written Rust.
//!
//! `cargo bench -p drillmaster --bench ticks -- --require 50`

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

/// Of an entity's state for the small tree.
const MOST_BYTES: usize = 32;
const USAGE: &str = "usage: ticks [--require RATIO]
  --require RATIO   fail unless ours is this many times as fast as bonsai-bt; for release builds";

fn required_ratio() -> Option<f64> {
    match &std::env::args().skip(1).filter(|it| it != "--bench").collect::<Vec<_>>()[..] {
        [] => Some(0.0),
        [flag, ratio] if flag == "--require" => ratio.parse().ok().filter(|&it: &f64| it > 0.0),
        _ => None,
    }
}

fn main() -> ExitCode {
    let Some(required) = required_ratio() else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    println!("CPU nanoseconds per tick and bytes per entity, with {ENTITIES} entities\n");
    println!(
        "| Nodes | Actions | Ours | bonsai-bt | By hand | bonsai-bt / ours | Ours / by hand | Our bytes | bonsai-bt's bytes | Checksum |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    let passed = [
        compare::<Follower>(true, required, MOST_BYTES),
        compare::<Large>(true, required, usize::MAX),
        compare::<Follower>(false, required, MOST_BYTES),
        compare::<Large>(false, required, usize::MAX),
    ];
    if passed.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// Prints one row, and tells whether all engines took the same actions and ours met its targets.
fn compare<T: Tree>(actions_last: bool, required: f64, most_bytes: usize) -> bool {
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
    let (is_fast, is_small) = (bonsai >= required * ours, our_bytes <= most_bytes);
    if !is_fast {
        eprintln!("error: ours is {:.1} times as fast as bonsai-bt, not {required}", bonsai / ours);
    }
    if !is_small {
        eprintln!("error: our state has {our_bytes} bytes, which is more than {most_bytes}");
    }
    agreed && is_fast && is_small
}
