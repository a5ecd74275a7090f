//! Runs 1,000 and 10,000 moving, sensing soldiers at equal density, in the open and in a town.
//!
//! `cargo bench -p drillmaster --bench world`

use std::fmt::Write;
use std::process::ExitCode;
use std::sync::Arc;

use cpu_time::ThreadTime;
use drillmaster_sim::{Scenario, Simulation};
use drillmaster_world::{AT_REST, EntityId, World};

/// Simulated seconds, at ten steps and ten ticks a second.
const SECONDS: u32 = 60;
/// Meters on a side of a district, in which this many soldiers wander.
const DISTRICT: usize = 250;
const SOLDIERS: usize = 25;
/// Columns and rows of districts.
const WORLDS: [(usize, usize); 2] = [(8, 5), (20, 20)];
/// How many times the time and memory ten times the entities may take.
const MOST_GROWTH: f64 = 15.0;

/// Nobody fires, so that all go on moving and sensing to the end.
const BEHAVIOR: &str = "drill 1
body { tick = 0.1 s  cadence = 0.5 s }
tree roam(home: area) {
  selector {
    sequence { can_see(nearest_enemy)  is_within(15 m, nearest_enemy)  move_away(3 m/s, nearest_enemy) }
    wander(home)
  }
}";

struct Trial {
    entities: usize,
    buildings: usize,
    simulation: Simulation,
    /// CPU seconds, from reading the scenario on.
    seconds: f64,
    /// What it holds between steps, and the most that it has held.
    bytes: usize,
    most_bytes: usize,
}

fn main() -> ExitCode {
    println!("{SECONDS} simulated seconds at 10 Hz on one core, loading included\n");
    println!(
        "| Ground | Entities | Buildings | Moving | Known to each | CPU seconds | Times real time | Peak heap (MB) |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let mut growths = Vec::new();
    for (ground, has_buildings) in [("open", false), ("town", true)] {
        let mut trials = WORLDS.map(|(columns, rows)| Trial::new(columns, rows, has_buildings));
        // The two take turns, so that a busy machine slows them alike.
        for _ in 0..SECONDS {
            trials.iter_mut().for_each(Trial::run_one_second);
        }
        trials.iter_mut().for_each(|trial| trial.print(ground));
        let [small, large] = trials;
        growths.push((
            ground,
            large.seconds / small.seconds,
            large.most_bytes as f64 / small.most_bytes as f64,
        ));
    }
    println!();
    for (ground, time, memory) in &growths {
        println!(
            "{ground}: ten times the entities take {time:.1} times the time and {memory:.1} times the memory"
        );
    }
    let is_linear = growths.iter().all(|(_, time, memory)| time.max(*memory) <= MOST_GROWTH);
    if is_linear { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The result of some work, its CPU seconds, and the bytes that it kept and needed at most.
fn measure<T>(work: impl FnOnce() -> T) -> (T, f64, isize, usize) {
    let (mut result, start) = (None, ThreadTime::now());
    let heap = allocation_counter::measure(|| result = Some(work()));
    let seconds = start.elapsed().as_secs_f64();
    (result.unwrap(), seconds, heap.bytes_current as isize, heap.bytes_max as usize)
}

impl Trial {
    fn new(columns: usize, rows: usize, has_buildings: bool) -> Self {
        let text = scenario(columns, rows, has_buildings);
        let ((buildings, simulation), seconds, kept, most_bytes) = measure(|| {
            let scenario =
                Scenario::parse("world", &text, &[("roam.drill", BEHAVIOR)].as_slice()).unwrap();
            (scenario.terrain().features().len(), Simulation::new(Arc::new(scenario), 1))
        });
        Self {
            entities: columns * rows * SOLDIERS,
            buildings,
            simulation,
            seconds,
            bytes: kept as usize,
            most_bytes,
        }
    }

    fn run_one_second(&mut self) {
        let ((), seconds, kept, most) = measure(|| (0..10).for_each(|_| self.simulation.advance()));
        self.seconds += seconds;
        self.most_bytes = self.most_bytes.max(self.bytes + most);
        self.bytes = self.bytes.saturating_add_signed(kept);
    }

    fn print(&mut self, ground: &str) {
        let Self { entities, buildings, simulation, seconds, most_bytes, .. } = self;
        let all = || (0..*entities as u32).map(EntityId);
        let moving = all().filter(|&id| simulation.state(id).speed >= AT_REST).count();
        let words = drillmaster_sim::vocabulary();
        let mut known = 0.0;
        for word in ["enemies", "friends"].map(|name| words.find_observation(name).unwrap()) {
            known += all().map(|id| simulation.observe(id, word, &[f64::INFINITY])).sum::<f64>();
        }
        println!(
            "| {ground} | {entities} | {buildings} | {:.0}% | {:.0} | {seconds:.2} | {:.1} | {:.1} |",
            100.0 * moving as f64 / *entities as f64,
            known / *entities as f64,
            f64::from(SECONDS) / *seconds,
            *most_bytes as f64 / 1e6,
        );
    }
}

/// The sides hold the districts as the colors do a chessboard. A town has 16 buildings in each.
fn scenario(columns: usize, rows: usize, has_buildings: bool) -> String {
    let mut text = format!("scenario = 1\nduration = \"{SECONDS} s\"\n[side.blue]\n[side.red]\n");
    for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
        let (x, y, name) = (column * DISTRICT, row * DISTRICT, format!("d{column}_{row}_"));
        let (east, north, side) = (x + DISTRICT, y + DISTRICT, ["blue", "red"][(column + row) % 2]);
        let _ = write!(
            text,
            r#"[area.{name}]
            corners = [[{x}, {y}], [{east}, {north}]]
            [[entity]]
            name = "{name}"
            count = {SOLDIERS}
            type = "soldier"
            side = "{side}"
            position = "{name}"
            behavior = "roam.drill"
            arguments.home = "{name}"
            "#
        );
        for lot in (0..16).filter(|_| has_buildings) {
            let (x, y) = (x + lot % 4 * 62 + lot * 7 % 20, y + lot / 4 * 62 + lot * 11 % 20);
            let (east, north) = (x + 15 + lot * 5 % 20, y + 15 + lot * 3 % 20);
            let _ =
                writeln!(text, "[[terrain.building]]\nrectangle = [[{x}, {y}], [{east}, {north}]]");
        }
    }
    text
}
