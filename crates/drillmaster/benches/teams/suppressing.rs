//! Suppressing fire from one recording, on new routes past an enemy.

use drillmaster::Scenario;
use drillmaster::unsupported::{Stage, replay_team};
use drillmaster_world::{Polyline, Recording, Team, Track, Vec2};

use crate::learn;
use crate::overwatch::{Tactic, check_run, new_route};

const SCENARIO: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/bounding/suppressing.toml");
/// Meters from the enemy within which the recorded watcher fires.
const RANGE: f64 = 120.0;

pub(crate) fn run(routes: u64) {
    let learned =
        learn(drillmaster::unsupported::record(&Scenario::load(SCENARIO).unwrap(), 1), 2, None);
    let (mut passed, mut exposed, mut covered) = (0, 0, 0);
    let (mut rounds, mut in_a_bound, mut in_range) = (0, 0, 0);
    for route in (0..routes).map(new_route) {
        let line = Polyline::new(route.clone(), &[]);
        let enemy = line.point_beside(line.length() / 2.0, 60.0);
        let mut run = replay_team(learned.best(), &start(line, enemy), &Stage::default()).unwrap();
        // The weapon points at the enemy, so it is the body that must face the way ahead.
        run.tracks.iter_mut().for_each(|track| track.aims.clear());
        let checked = check_run(Tactic::Alternating, &run, &route);
        passed += usize::from(checked.inspect_err(|error| eprintln!("{error}")).is_ok());
        for names in [["A", "B"], ["B", "A"]] {
            let [watcher, mover] = names.map(|name| run.track(name).unwrap());
            let shots = run.events.iter().filter(|it| it.name == "fired" && it.entity == names[0]);
            let shots: Vec<f64> = shots.map(|it| it.time).collect();
            let is_near = |time: f64| watcher.position_at(time).distance(enemy) < RANGE;
            rounds += shots.len();
            in_range += shots.iter().filter(|&&time| is_near(time)).count();
            for (from, to) in bounds(mover) {
                let during = shots.iter().filter(|time| (from..=to).contains(*time)).count();
                in_a_bound += during;
                exposed += usize::from(is_near(from));
                covered += usize::from(is_near(from) && during > 0);
            }
        }
    }
    println!("Suppressing fire, with {} nodes:", learned.summary().nodes);
    println!("- {passed} of {routes} routes pass the check of alternating bounds");
    println!("- the watcher fires in {covered} of the {exposed} bounds in which it is in range");
    println!(
        "- of {rounds} rounds, {in_a_bound} go during a bound and {in_range} from within range\n"
    );
}

fn start(route: Polyline, enemy: Vec2) -> Team {
    let row = |(name, side, position): (&str, &str, Vec2)| Track {
        name: name.into(),
        side: Some(side.into()),
        times: vec![0.0],
        positions: vec![position],
        ..Track::default()
    };
    let first = route.points()[0];
    let tracks = [("A", "blue", first), ("B", "blue", first), ("E", "red", enemy)].map(row);
    let start = Recording { tracks: tracks.into(), ..Recording::default() };
    Team { route: Some(route.into()), ..Team::new("start", start.into(), vec![0, 1]) }
}

/// From when to when each move lasts. A round is logged at the end of its step, so one step more.
fn bounds(track: &Track) -> Vec<(f64, f64)> {
    let (rows, step) = (Vec::from_iter(0..track.times.len()), track.usual_interval());
    let moves = |row: usize| track.speeds[row] > 0.0;
    let runs = rows.chunk_by(|&a, &b| moves(a) == moves(b)).filter(|run| moves(run[0]));
    runs.map(|run| (track.times[run[0]], track.times[run[run.len() - 1]] + 1.5 * step)).collect()
}
