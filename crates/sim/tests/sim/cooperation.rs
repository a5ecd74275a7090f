use drillmaster_world::Vec2;

use crate::support::stage;

#[test]
fn a_unit_keeps_formation_changes_it_and_replaces_its_leader() {
    let text = "unit.team = { side = 'blue', formation = 'line', spacing = '4 m' }
    route.way.points = [[300, 0]]
    event.loss = { at = '60 s', destroy = 'A1' }
    entity = [{ name = 'A', count = 3, type = 'soldier', unit = 'team', position = [0, 0], behavior = 'b' }]";
    let trees = "tree t(way: route, column: formation) { selector {
        sequence { time == 30 s  set_formation(column) }
        keep_formation
        follow_route(way)
    } }";
    let mut stage = stage(text, trees);
    assert_eq!([stage.at("A2"), stage.at("A3")], [Vec2::new(4.0, 0.0), Vec2::new(-4.0, 0.0)]);
    for (time, leader, member, offset) in [
        (29.0, "A1", "A2", [0.0, -4.0]),
        (59.0, "A1", "A3", [-8.0, 0.0]),
        (100.0, "A2", "A3", [-4.0, 0.0]),
    ] {
        let found = stage.until(time).at(member) - stage.at(leader);
        assert!(found.distance(offset.into()) < 0.5, "{found:?} at {time}");
    }
    assert_eq!(stage.when("took command"), ["60 A2"]);
    stage.holds("A3", "leader == A2 and member(2) == A3 and unit_strength == 2 / 3");
}

#[test]
fn messages_arrive_after_the_step_in_order_of_sender_and_then_of_sending() {
    let text = "unit = { company = { side = 'blue' }, first = { part_of = 'company' }, second = { part_of = 'company' } }
    entity = [
        { name = 'One', unit = 'first', position = [0, 0], behavior = 'b', arguments.number = 10 },
        { name = 'Boss', unit = 'company', position = [0, 900], behavior = 'b', entry = 'relay' },
        { name = 'Two', unit = 'second', position = [9, 0], behavior = 'b', arguments.number = 20 },
    ]";
    let trees = "blackboard { news: message  order: message }
        tree t(number: number) { time == 0 s  send(news, upward, number)  send(news, upward, number + 1) }
        tree relay { has_message(news)  send(order, subunits, message_value(news))  take_message(news) }";
    let mut stage = stage(text, trees);
    let relayed = stage
        .until(9.0)
        .events("order")
        .into_iter()
        .map(|it| (it.time, it.details["value"].as_f64().unwrap()));
    assert_eq!(relayed.collect::<Vec<_>>(), [(2.0, 10.0), (3.0, 11.0), (4.0, 20.0), (5.0, 21.0)]);
    stage.holds("Two", "superior == Boss and knows(Boss) and not can_see(Boss)");
}

#[test]
fn hostages_follow_their_escort_until_it_falls() {
    let text = "area.home = { center = [0, 0], radius = '6 m' }
    event.ambush = { when = 'inside(H, home) == 2', destroy = 'R' }
    entity = [
        { name = 'R', type = 'soldier', side = 'blue', position = [0, 0], behavior = 'b' },
        { name = 'H', count = 2, position = [0, 40] },
    ]";
    let trees = "tree t(home: area) { selector { escort(nearest_unescorted)  move_to_target(nearest_unescorted)  go_to(home) } }";
    let mut stage = stage(text, trees);
    stage.until(45.0).holds("R", "escorting == 2").holds("H1", "escorted_by == R or not knows(R)");
    assert_eq!(stage.until(100.0).events("ambush").len(), 1);
    assert_eq!(stage.events("released").len(), 2);
    stage.holds("R", "escorting == 0");
}

#[test]
fn a_pass_reaches_a_moving_teammate_unless_an_opponent_is_in_the_way() {
    for (opponent, catcher) in [("[-9, 9]", "B"), ("[0.6, 9]", "X")] {
        let text = format!(
            "step = '0.1 s'
            measure.passes = 'passes(blue)'
            entity = [
                {{ name = 'A', side = 'blue', position = [0, 0], behavior = 'b' }},
                {{ name = 'B', side = 'blue', route = [[-6, 20], [50, 20]], speed = '2 m/s' }},
                {{ name = 'X', side = 'red', position = {opponent} }},
                {{ name = 'Puck', type = 'ball', holder = 'A' }},
            ]"
        );
        let mut stage = stage(&text, "tree t { time == 2 s  pass_to(nearest_friend) }");
        stage.until(2.0).holds("A", "has_object and holder == A");
        assert_eq!(stage.ask("A", "is_covered(B)") == 1.0, catcher == "X");
        stage.until(8.0).holds("A", &format!("not has_object and holder(Puck) == {catcher}"));
        assert_eq!(stage.at("Puck"), stage.at(catcher));
        assert_eq!(stage.measure("passes"), if catcher == "B" { 1.0 } else { 0.0 });
    }
}

#[test]
fn two_soldiers_can_bound_along_a_route_by_turns() {
    let text = "unit.pair.side = 'blue'
    route.way.points = [[0, 0], [0, 15], [0, 30], [15, 30], [30, 30]]
    entity = [
        { name = 'A', type = 'soldier', unit = 'pair', position = [0, 0], behavior = 'b', target = 'B', arguments = { next = 2, moves = true } },
        { name = 'B', type = 'soldier', unit = 'pair', position = [1, -1], behavior = 'b', target = 'A', arguments = { next = 3 } },
    ]";
    let trees = "blackboard { way: route  go: message  next: number = 0  moves: bool = false }
        tree t(target: entity) { selector {
            sequence { take_message(go)  set moves = next <= waypoints(way) }
            sequence { moves and progress(way) < next - 0.02  set_stance(standing)  go_to_waypoint(way, next, 3 m/s) }
            sequence { moves  face_waypoint(way, next + 1)  set_stance(kneeling)  tell(target, go)  set next = next + 2  set moves = false }
            wait
        } }";
    let mut stage = stage(text, trees);
    let recording = stage.until(90.0).world.recording();
    let (a, b) = (&recording.tracks[0].speeds, &recording.tracks[1].speeds);
    assert!(a.iter().zip(b).all(|(a, b)| a.min(*b) < 0.05));
    assert!(
        stage.at("A").distance(Vec2::new(15.0, 30.0)) < 1.0
            && stage.at("B").distance(Vec2::new(30.0, 30.0)) < 1.0
    );
}
