//! Runs 1,000 and 10,000 moving, sensing soldiers at equal density, in the open and in a town.

use std::fmt::Write;
use std::sync::Arc;

use cpu_time::ThreadTime;
use drillmaster_sim::{Scenario, Simulation};
use drillmaster_world::{AT_REST, EntityId, World};

use crate::{Row, Target};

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

pub(crate) fn measure() -> Vec<Row> {
    [compare("in the open", false), compare("in a town", true)].into_iter().flatten().collect()
}

fn compare(ground: &str, has_buildings: bool) -> [Row; 3] {
    let mut trials = WORLDS.map(|(columns, rows)| Trial::new(columns, rows, has_buildings));
    // The two take turns, so that a busy machine slows them alike.
    for _ in 0..SECONDS {
        trials.iter_mut().for_each(Trial::run_one_second);
    }
    let [small, mut large] = trials;
    let scene = large.describe();
    let growth = |cost, [large, small]: [f64; 2], unit| Row {
        work: format!("10,000 soldiers against 1,000, {ground}: {cost}"),
        ratio: large / small,
        target: Target::AtMost(MOST_GROWTH),
        amounts: format!("{large:.2} and {small:.2} {unit}"),
    };
    [
        Row {
            work: format!("10,000 soldiers {ground} at 10 Hz: simulated time / one core's"),
            ratio: f64::from(SECONDS) / large.seconds,
            target: Target::AtLeast(1.0),
            amounts: format!("{SECONDS} and {:.1} s; {scene}", large.seconds),
        },
        growth("time", [large.seconds, small.seconds], "s"),
        growth("memory", [large.most_bytes, small.most_bytes].map(|it| it as f64 / 1e6), "MB"),
    ]
}

/// The result of some work, its CPU seconds, and the bytes that it kept and needed at most.
fn cost_of<T>(work: impl FnOnce() -> T) -> (T, f64, isize, usize) {
    let (mut result, start) = (None, ThreadTime::now());
    let heap = allocation_counter::measure(|| result = Some(work()));
    let seconds = start.elapsed().as_secs_f64();
    (result.unwrap(), seconds, heap.bytes_current as isize, heap.bytes_max as usize)
}

impl Trial {
    fn new(columns: usize, rows: usize, has_buildings: bool) -> Self {
        let text = scenario(columns, rows, has_buildings);
        let ((buildings, simulation), seconds, kept, most_bytes) = cost_of(|| {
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
        let ((), seconds, kept, most) = cost_of(|| (0..10).for_each(|_| self.simulation.advance()));
        self.seconds += seconds;
        self.most_bytes = self.most_bytes.max(self.bytes + most);
        self.bytes = self.bytes.saturating_add_signed(kept);
    }

    fn describe(&mut self) -> String {
        let Self { entities, buildings, simulation, .. } = self;
        let all = || (0..*entities as u32).map(EntityId);
        let moving = all().filter(|&id| simulation.state(id).speed >= AT_REST).count();
        let words = drillmaster_sim::vocabulary();
        let mut known = 0.0;
        for word in ["enemies", "friends"].map(|name| words.find_observation(name).unwrap()) {
            known += all().map(|id| simulation.observe(id, word, &[f64::INFINITY])).sum::<f64>();
        }
        format!(
            "{buildings} buildings, {:.0}% moving, {:.0} known to each",
            100.0 * moving as f64 / *entities as f64,
            known / *entities as f64,
        )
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
