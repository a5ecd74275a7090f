//! Behaviors put on a force: by criteria, with rules for targets, and with drawn numbers.

use drillmaster_sim::Simulation;
use drillmaster_world::World;

use crate::support::{Stage, stage, try_scenario};

const WALKER: &str = "tree walk(pace: m/s = 1 m/s) { steer(0 deg, pace) }";
const FOLLOWER: &str = "tree behind(target: entity) { follow(5 m, 0 s, 2 s, path: trail) }";

#[test]
fn the_last_assignment_that_fits_counts_and_an_entitys_own_table_goes_first() {
    let mut stage = stage(
        "unit = { company = { side = 'blue' }, first = { part_of = 'company' } }
        entity = [
            { name = 'A', unit = 'first', position = [0, 0] },
            { name = 'B', unit = 'company', type = 'soldier', position = [10, 0] },
            { name = 'C7[c]', unit = 'company', position = [20, 0] },
            { name = 'C8', unit = 'company', position = [30, 0], behavior = 'b' },
            { name = 'C77', side = 'red', type = 'soldier', position = [40, 0] },
        ]
        assign = [
            { unit = 'company', behavior = 'b', arguments = { pace = '2 m/s' } },
            { side = 'blue', type = 'soldier', behavior = 'b', arguments = { pace = '3 m/s' } },
            { marking = 'C?', behavior = 'b', arguments = { pace = '4 m/s' } },
        ]",
        WALKER,
    );
    stage.until(10.0);
    let speeds = ["A", "B", "C7[c]", "C8", "C77"].map(|it| stage.world.state(stage.id(it)).speed);
    assert_eq!(speeds, [2.0, 3.0, 4.0, 1.0, 0.0]);
}

#[test]
fn a_file_closes_up_after_a_loss_and_its_next_in_command_takes_the_route() {
    let mut stage = stage(
        "route.road.points = [[0, 40], [60, 40], [60, 140]]
        unit.file = { route = 'road', speed = '2 m/s' }
        entity = [{ name = 'A', count = 5, unit = 'file', position = [0, 0] }]
        assign = [{ unit = 'file', behavior = 'b', target = 'the one ahead' }]
        event = { one = { at = '20 s', destroy = 'A3' }, two = { at = '40 s', destroy = 'A1' } }",
        FOLLOWER,
    );
    stage
        .until(90.0)
        .holds("A4", "abs(distance(A2) - 5 m) < 1 m and abs(distance(A5) - 5 m) < 1 m");
    assert!(
        stage.until(120.0).at("A2").distance([60.0, 140.0].into()) < 0.5,
        "{:?}",
        stage.at("A2")
    );
    assert_eq!(stage.when("bound"), ["0 A2", "0 A3", "0 A4", "0 A5", "20 A4", "40 A2"]);
    let tracks = stage.world.recording().tracks;
    assert!(tracks[1].positions.windows(2).all(|it| it[1].x >= it[0].x - 0.5), "it turned back");
}

#[test]
fn the_nearest_enemy_is_bound_again_when_it_falls() {
    let mut stage = stage(
        "entity = [
            { name = 'A', side = 'blue', position = [0, 0], behavior = 'b', target = 'the nearest enemy' },
            { name = 'X', side = 'red', position = [30, 0] },
            { name = 'Y', side = 'red', position = [-50, 0] },
        ]
        event.loss = { at = '30 s', destroy = 'X' }",
        FOLLOWER,
    );
    stage.until(30.0).holds("A", "distance(X) < 6 m").until(90.0).holds("A", "distance(Y) < 6 m");
}

#[test]
fn a_place_on_the_trail_bends_at_a_corner_where_one_by_heading_swings() {
    let mut stage = stage(
        "collisions = false
        unit.team = {}
        entity = [
            { name = 'L', unit = 'team', route = [[0, 0], [0, 60], [100, 60]] },
            { name = 'T', unit = 'team', behavior = 'b', arguments = { way = 'trail' } },
            { name = 'H', unit = 'team', behavior = 'b', arguments = { way = 'heading' } },
        ]",
        "tree keep(way: choice(heading, trail)) { keep_place(3 m, -20 m, way) }",
    );
    stage.until(45.0).holds("T", "rank == 2 and abs(east - 3 m) < 0.2 m").holds("H", "east < -1 m");
    stage.until(90.0);
    for name in ["T", "H"] {
        assert!((stage.at(name) - stage.at("L")).distance([-20.0, -3.0].into()) < 0.5, "{name}");
    }
}

#[test]
fn drawn_numbers_have_the_individuals_spread_go_together_and_are_restored() {
    let text = "collisions = false
        entity = [{ name = 'A', count = 300, position = [0, 0] }]
        assign = [{ marking = 'A*', behavior = 'b', vary = true }]";
    let individuals = "individual \"1\" { pace = 0.8 m/s  speed = 1.6 m/s }
        individual \"2\" { pace = 1 m/s  speed = 2 m/s }
        individual \"3\" { pace = 1.25 m/s  speed = 2.5 m/s }";
    let mut stage = stage(text, &format!("{individuals}\n{WALKER}"));
    stage.until(3.0).holds("A7", "abs(usual_speed - 2 * speed) < 1e-6 m/s");
    let paces = |stage: &Stage| -> Vec<f64> {
        (1..=300).map(|it| stage.world.state(stage.id(&format!("A{it}"))).speed).collect()
    };
    let mut logarithms: Vec<f64> = paces(&stage).into_iter().map(libm::log).collect();
    let deviation = (logarithms.iter().map(|it| it * it).sum::<f64>() / 300.0).sqrt();
    assert!((deviation / libm::log(1.25) - 1.0).abs() < 0.12, "{deviation}");
    logarithms.sort_by(f64::total_cmp);
    assert!(logarithms.windows(2).all(|pair| pair[0] < pair[1]));
    assert_ne!(paces(&stage), paces(Stage::new(stage.scenario.clone(), 2).until(3.0)));
    let mut restored = Simulation::restore(stage.scenario.clone(), &stage.world.save()).unwrap();
    restored.advance();
    assert_eq!(restored.save(), stage.until(4.0).world.save());
}

#[test]
fn a_stated_value_is_not_drawn() {
    let mut stage = stage(
        "entity = [{ name = 'A', position = [0, 0], body = { speed = '3 m/s' } }]
        assign = [{ marking = 'A', behavior = 'b', vary = true, arguments = { pace = '2 m/s' } }]",
        &format!("spread {{ pace = 0.2 m/s  speed = 0.2 m/s }}\n{WALKER}"),
    );
    stage.until(3.0).holds("A", "usual_speed == 3 m/s and speed == 2 m/s");
}

#[test]
fn assignments_that_cannot_work_say_why() {
    for (keys, cause) in [
        ("", "does not say who it is for"),
        ("marking = 'B*',", "no entity fits"),
        ("marking = 'A', vary = true, target = 'A',", "--individuals"),
        ("marking = 'A', target = 'the leader',", "`A` has no unit"),
        ("marking = 'A', target = 'the nearest enemi',", "the nearest enemy"),
        ("unit = 'first',", "unknown unit `first`"),
    ] {
        let text = format!(
            "entity = [{{ name = 'A', position = [0, 0] }}]\nassign = [{{ {keys} behavior = 'b' }}]"
        );
        let message = try_scenario(&text, FOLLOWER).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("s.toml:5"), "{message}");
    }
}
