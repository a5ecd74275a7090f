use super::read;
use crate::sandbox::Sandbox;

/// The leader walks the route, and the other runs it once the leader has called from the end.
const RELAY: &str = "drill 1
body { tick = 0.5 s  cadence = 0.5 s }
blackboard { come: message }
tree relay(route: route) {
  selector {
    sequence { has_finished(route)  set_stance(prone)  wait }
    sequence { rank == 1  advance(route, route_length(route), 2 m/s)  send(come) }
    sequence { take_message(come)  advance(route, route_length(route), 4 m/s) }
    wait
  }
}";

fn relay() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("relay.drill", RELAY);
    sandbox.write("start.csv", "time,entity,x,y\n100,A,0,0\n100,B,0,0\n100,C,9,9\n110,C,9,20\n");
    sandbox.write("route.csv", "x,y\n0,0\n40,0\n40,40\n");
    sandbox
}

#[test]
fn a_team_starts_from_one_row_each_takes_its_parts_by_rank_and_ends_on_arrival() {
    let sandbox = relay();
    sandbox.run("replay relay.drill start.csv --team B,A --route route.csv --out out.csv");
    let out = read(&sandbox, "out.csv");
    let [a, b, c] = ["A", "B", "C"].map(|name| out.track(name).unwrap());
    assert_eq!((a.position_at(139.0).length(), b.position_at(110.0).x), (0.0, 20.0));
    let end = *a.times.last().unwrap();
    assert!((160.0..163.0).contains(&end), "{end}");
    assert!([a, b].iter().all(|it| (it.position_at(end).y - 40.0).abs() < 0.1));
    assert_eq!(b.stances.last().unwrap().unwrap().name(), "prone");
    assert_eq!(c.times, [100.0, 110.0]);
    assert!(
        out.events.iter().any(|it| (&*it.entity, &*it.event, &*it.name) == ("B", "report", "come"))
    );
}

#[test]
fn a_route_that_a_scenario_gives_only_the_leader_is_the_whole_teams() {
    let sandbox = relay();
    for leader in
        ["route = 'lane'", "position = [0, 0], behavior = 'relay.drill', arguments.route = 'lane'"]
    {
        let setting =
            "scenario = 1\nduration = '1 s'\ncollisions = false\nroute.lane.file = 'route.csv'";
        sandbox.write("s.toml", format!("{setting}\nentity = [{{ name = 'A', {leader} }}]"));
        for (subjects, last) in [("--subject A", "A"), ("--team A,B", "B")] {
            sandbox.run(&format!(
                "replay relay.drill start.csv {subjects} --scenario s.toml --out out.csv"
            ));
            let end = *read(&sandbox, "out.csv").track(last).unwrap().positions.last().unwrap();
            assert!(
                (end.x - 40.0).abs() < 1.0 && (end.y - 40.0).abs() < 1.0,
                "{leader}, {subjects}: {end:?}"
            );
        }
    }
}

#[test]
fn the_behavior_that_made_a_recording_scores_no_error_with_or_without_a_scenario() {
    let sandbox = relay();
    sandbox.run("replay relay.drill start.csv --team A,B --route route.csv --out run.csv");
    sandbox.write(
        "s.toml",
        "scenario = 1\nduration = '1 s'\ncollisions = false\nroute.route.file = 'route.csv'",
    );
    for setting in ["--route route.csv", "--scenario s.toml"] {
        sandbox.run(&format!("score relay.drill run.csv --team A,B {setting} --out scores"));
        let replay = &sandbox.json("scores/summary.json")["replays"][0];
        assert!(replay["position_error"].as_f64().unwrap() < 1e-6, "{replay}");
    }
    sandbox.run("score relay.drill run.csv --team B,A --route route.csv --out scores");
    assert!(
        sandbox.json("scores/summary.json")["replays"][0]["position_error"].as_f64() > Some(10.0)
    );
}

#[test]
fn slope_comes_from_the_heights_of_a_route_and_the_seed_decides_chance() {
    let sandbox = relay();
    let tree = "follow_route(route, if(slope > 0.1, 1 m/s, 2 m/s) + random * 0.01 m/s)";
    sandbox.write("walk.drill", format!("drill 1 tree walk(route: route) {{ {tree} }}"));
    sandbox.write("hill.csv", "x,y,z\n0,0,0\n100,0,20\n200,0,20\n");
    let walk = |seed: u64| {
        let options = format!("--subject A --route hill.csv --seed {seed} --out out.csv");
        sandbox.run(&format!("replay walk.drill start.csv {options}"));
        read(&sandbox, "out.csv").track("A").unwrap().clone()
    };
    let track = walk(1);
    assert!((track.times.last().unwrap() - 250.0).abs() < 3.0);
    assert!((track.heights[50] - 10.0).abs() < 0.2);
    assert!(track == walk(1) && track.positions != walk(2).positions);
}

#[test]
fn an_experiment_names_a_team_and_its_route() {
    let sandbox = relay();
    sandbox.run("replay relay.drill start.csv --team A,B --route route.csv --out run.csv");
    let experiment =
        "experiment = 1\nteam = ['A', 'B']\nroute = 'route.csv'\n[[recording]]\npath = 'run.csv'\n";
    sandbox.write("e.toml", experiment);
    sandbox.run("learn e.toml --out file");
    sandbox.run("learn run.csv --team A,B --route route.csv --out flags");
    assert_eq!(sandbox.read("file/summary.json"), sandbox.read("flags/summary.json"));
    assert_eq!(sandbox.json("file/summary.json")["route_given"], true);
    sandbox.write("e.toml", format!("subject = 'A'\n{experiment}"));
    sandbox.refuses("learn e.toml --out file", &["e.toml", "named twice"]);
}

#[test]
fn what_cannot_be_done_is_refused_with_the_fix() {
    let sandbox = relay();
    let replay = |options: &str| format!("replay relay.drill start.csv --out out.csv {options}");
    sandbox.refuses(&replay("--team A,Z --route route.csv"), &["no entity `Z`", "`A`, `B`, `C`"]);
    sandbox.refuses(&replay("--team A,A --route route.csv"), &["`A` twice"]);
    sandbox.refuses(&replay("--team A,B"), &["relay.drill", "--route"]);
    sandbox.refuses(&replay("--team A,B --route none.csv"), &["none.csv"]);
    sandbox.refuses(&replay("--team A,B --pair A:B"), &["--pair"]);
    sandbox.refuses("learn start.csv --team A,B --out out", &["too short"]);
    sandbox.refuses("score relay.drill start.csv --subject A --out out", &["no rows"]);
}
