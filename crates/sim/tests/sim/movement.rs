use drillmaster_world::{Vec2, World};

use crate::support::{Stage, stage, try_scenario};

#[test]
fn a_scripted_route_keeps_its_speeds_and_pauses() {
    let text = "entity = [{ name = 'A', route = [[0, 0], { at = [10, 0], speed = '2 m/s', pause = '3 s' }, [10, 3]] }]";
    let mut stage = stage(text, "");
    let places = [2.0, 5.0, 8.0, 9.0, 30.0].map(|time| <[f64; 2]>::from(stage.until(time).at("A")));
    assert_eq!(places, [[4.0, 0.0], [10.0, 0.0], [10.0, 0.0], [10.0, 1.5], [10.0, 3.0]]);
}

#[test]
fn vehicles_and_tanks_come_to_rest_at_any_point_near_them() {
    for kind in ["vehicle", "tank"] {
        for (east, north) in
            (-4..=4).flat_map(|east| (-4..=4).map(move |north| (5 * east, 5 * north)))
        {
            let text = format!(
                "entity = [{{ name = 'A', type = '{kind}', position = [0, 0], heading = '0 deg', route = [[{east}, {north}]] }}]"
            );
            let mut stage = stage(&text, "");
            let left = stage.until(60.0).at("A").distance(Vec2::new(east.into(), north.into()));
            assert!(left < 2.0, "{text} ends {left} m off");
            assert_eq!(stage.world.state(stage.id("A")).speed, 0.0);
        }
    }
}

#[test]
fn each_entity_ticks_at_its_own_tick() {
    let text = "entity = [
        { name = 'Quick', position = [0, 0], behavior = 'b', body = { tick = '0.25 s' } },
        { name = 'Slow', position = [9, 0], behavior = 'b' },
    ]";
    let mut stage = stage(text, "tree t { wait }");
    assert_eq!(stage.scenario.step(), 0.25);
    let ends = stage.until(10.0).events("wait").into_iter().filter(|event| event.event == "end");
    let times: Vec<_> = ends.map(|it| (it.entity, it.details["times"].as_u64().unwrap())).collect();
    assert_eq!(times, [("Slow".to_owned(), 5), ("Quick".to_owned(), 20)]);
}

#[test]
fn a_crowd_gets_through_a_gate_without_entering_walls_or_each_other() {
    let text = "step = '0.5 s'
    area.goal = { center = [0, 60], radius = '20 m' }
    terrain.building = [{ rectangle = [[-200, 20], [-1.5, 24]] }, { rectangle = [[1.5, 20], [200, 24]] }]
    entity = [{ name = 'A', count = 30, spacing = '1 m', type = 'soldier', position = [-3, 0], behavior = 'b' }]";
    let mut stage = stage(text, "tree t(goal: area) { go_to(goal, 3 m/s) }");
    let recording = stage.until(90.0).world.recording();
    for (index, track) in recording.tracks.iter().enumerate() {
        assert!(track.positions.last().unwrap().y > 40.0, "{} is stuck", track.name);
        assert!(
            track.positions.iter().all(|&it| stage.scenario.terrain().building_at(it).is_none())
        );
        for other in &recording.tracks[..index] {
            assert!(
                track
                    .positions
                    .iter()
                    .zip(&other.positions)
                    .all(|(a, b)| a.distance(*b) > 0.6 - 1e-9)
            );
        }
    }
}

#[test]
fn two_who_meet_head_on_pass_unless_collisions_are_off() {
    let text = "entity = [{ name = 'A', route = [[0, 0], [30, 0]] }, { name = 'B', route = [[30, 0], [0, 0]] }]";
    let mut solid = stage(text, "");
    assert!(solid.until(10.0).at("A").distance(solid.at("B")) >= 0.6);
    assert!(solid.until(30.0).at("A").distance(Vec2::new(30.0, 0.0)) < 0.01);
    let mut ghosts = stage(&format!("collisions = false\n{text}"), "");
    assert_eq!(ghosts.until(10.0).at("A"), ghosts.at("B"));
}

#[test]
fn a_behavior_resumes_its_route_and_fails_at_the_end() {
    let text = "route.way.points = [[0, 10], [10, 10], [10, 20]]
    entity = [{ name = 'A', position = [0, 0], behavior = 'b' }]";
    let trees = "tree t(way: route) { selector {
        sequence { time >= 10 s and time < 20 s  wait }
        follow_route(way)
        sequence { has_finished(way) and progress(way) > 2.9  set_stance(prone) }
    } }";
    let mut stage = stage(text, trees);
    let halted = stage.until(11.0).at("A");
    assert!(halted.x > 2.0 && stage.until(19.0).at("A") == halted);
    assert!(stage.until(22.0).at("A").x > halted.x);
    stage.until(40.0).holds("A", "stance == prone and abs(north - 20 m) < 0.3 m");
}

#[test]
fn a_fallen_bridge_is_discovered_and_gone_around() {
    let text = "duration = '10 min'
    area.goal = { center = [0, 300], radius = '5 m' }
    entity = [{ name = 'A', position = [0, 0], behavior = 'b' }]
    event.blown = { at = '5 s', block = 'near' }
    end.arrived = 'inside(A, goal) == 1'
    [terrain]
    impassable = [{ rectangle = [[-900, 200], [900, 210]] }]
    bridge = [{ name = 'near', rectangle = [[-3, 195], [3, 215]] }, { rectangle = [[97, 195], [103, 215]] }]";
    let mut stage = stage(text, "tree t(goal: area) { go_to(goal) }");
    stage.world.run();
    assert_eq!(stage.world.conclusion().outcome, "arrived");
    assert_eq!(stage.events("blocked")[0].details["feature"], "near");
    assert!(stage.world.recording().tracks[0].positions.iter().any(|it| it.x > 95.0));
}

#[test]
fn a_herd_written_as_data_gathers_and_moves_one_way() {
    let text = "area.pasture = { center = [0, 0], radius = '60 m' }
    entity = [{ name = 'S', count = 20, side = 'blue', position = 'pasture', behavior = 'b' }]";
    let trees = "tree graze { selector {
        sequence { is_within(2 m, nearest_friend)  move_away(0.5 m/s, nearest_friend) }
        sequence { crowd_distance(own_side) > 10 m  steer(crowd_bearing(own_side)) }
        steer(crowd_heading(own_side), 1 m/s)
    } }";
    let scenario = std::sync::Arc::new(try_scenario(text, trees).unwrap());
    assert_ne!(Stage::new(scenario.clone(), 1).at("S1"), Stage::new(scenario.clone(), 2).at("S1"));
    let mut stage = Stage::new(scenario, 1);
    let center = |stage: &Stage| {
        (1..=20).fold(Vec2::ZERO, |sum, it| sum + stage.at(&format!("S{it}")) * 0.05)
    };
    let gathered = center(stage.until(80.0));
    let moved = center(stage.until(120.0));
    assert!((1..=20).all(|it| stage.at(&format!("S{it}")).distance(moved) < 20.0));
    assert!(gathered.distance(moved) > 15.0);
}
