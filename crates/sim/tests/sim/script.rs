use crate::support::stage;

#[test]
fn events_happen_at_their_times_and_conditions_and_the_first_end_that_holds_wins() {
    let text = "area.line = { corners = [[-5, 30], [5, 40]] }
    entity = [
        { name = 'A-1', side = 'blue', route = [[0, 0], [0, 99]], speed = '1 m/s' },
        { name = 'Late', side = 'red', position = [20, 0] },
    ]
    [event]
    bell = { at = '5 s', every = '10 s', message = 'ring', to = 'blue' }
    crossed = { when = 'inside(\"A-1\", line) > 0', enter = 'red' }
    [end]
    never = 'lost(blue) > 0'
    over = 'time_since(crossed) >= 3 s'
    too = 'time >= 33 s'
    [measure]
    rings = 'sent(ring)'
    apart = 'distance(blue, red)'";
    let mut stage = stage(text, "");
    assert!(stage.until(29.0).measure("apart").is_nan());
    stage.world.run();
    assert_eq!(stage.when("bell"), ["5 scenario", "15 scenario", "25 scenario"]);
    assert_eq!(stage.world.recording().track("Late").unwrap().times, [30.0, 31.0, 32.0, 33.0]);
    assert_eq!((&*stage.world.conclusion().outcome, stage.measure("rings")), ("over", 3.0));
}

#[test]
fn shelling_harms_those_who_stand_more_than_those_who_lie() {
    let text = "area.field = { center = [0, 0], radius = '0 m' }
    event.salvo = { at = '2 s', shell = 'field', weapon = 'mortar' }
    entity = [
        { name = 'Up', position = [10, 0] },
        { name = 'Down', position = [-10, 0], stance = 'prone' },
        { name = 'Off', position = [0, 50] },
    ]";
    stage(text, "")
        .until(2.0)
        .holds("Up", "health == 0.25 and time_since(shelled) == 0 s")
        .holds("Down", "health == 1 - 0.75 / 4")
        .holds("Off", "health == 1 and suppression == 0.6");
}

#[test]
fn an_action_is_logged_once_with_its_reasons_however_often_it_repeats() {
    let text = "entity = [{ name = 'A', position = [0, 0], behavior = 'b', target = 'B' }, { name = 'B', position = [0, 20] }]";
    let trees = "tree t(target: entity) { selector { reload  sequence { distance > 8 m  move_to_target }  wait } }";
    let events = stage(text, trees).until(12.0).world.recording().events;
    let log: Vec<_> =
        events.iter().map(|it| format!("{} {} {}", it.time, it.event, it.name)).collect();
    assert_eq!(
        log,
        ["0 start move_to_target", "7 end move_to_target", "8 start wait", "11 end wait"]
    );
    assert_eq!(events[2].details["because"], "reload failed, distance(B) is 8 m");
}
