use crate::support::stage;

const WAIT: &str = "tree t { wait }";

#[test]
fn sight_depends_on_range_view_line_and_stance() {
    let text = "entity = [
        { name = 'A', type = 'soldier', side = 'blue', position = [0, 0], behavior = 'b' },
        { name = 'Near', side = 'red', position = [0, 290] },
        { name = 'Far', side = 'red', position = [5, 310] },
        { name = 'Behind', side = 'red', position = [0, -30] },
        { name = 'Beside', side = 'blue', position = [-30, -3] },
        { name = 'Prone', side = 'red', position = [-10, 120], stance = 'prone' },
        { name = 'Walled', side = 'red', position = [50, 50], stance = 'prone' },
        { name = 'Taller', side = 'red', position = [51, 50] },
    ]
    terrain.cover = [{ line = [[40, 49], [60, 49]], height = '1 m' }]";
    stage(text, WAIT)
        .holds("A", "can_see(Near) and can_see(Beside) and can_see(Taller)")
        .holds("A", "not (knows(Far) or knows(Behind) or knows(Prone) or knows(Walled))")
        .holds("A", "not known(distance(Behind)) and enemies == 2 and friends == 1")
        .holds(
            "A",
            "nearest_enemy == Taller and nearest_enemy(2) == Near and not known(nearest_enemy(3))",
        );
    stage(&format!("perception = 'ground truth'\n{text}"), WAIT)
        .holds("A", "distance(Behind) == 30 m and nearest_enemy == Behind and enemies == 6")
        .holds("A", "can_see(Near) and not can_see(Walled)");
}

#[test]
fn a_last_known_position_stays_put_ages_and_is_forgotten() {
    let text = "entity = [
        { name = 'A', side = 'blue', position = [0, 0], behavior = 'b' },
        { name = 'B', side = 'red', route = [[-10.5, 40], [20, 40]], speed = '1 m/s' },
    ]
    terrain.building = [{ rectangle = [[0, 20], [40, 30]] }]";
    let mut stage = stage(text, WAIT);
    stage.until(5.0).holds("A", "time_since_seen(B) == 0 s and target_speed(B) > 0.9 m/s");
    stage.until(25.0).holds("A", "east(B) == -0.5 m and time_since_seen(B) == 15 s");
    stage.holds("A", "not can_see(B) and target_speed(B) == 0 m/s and nearest_enemy == B");
    stage.until(70.0).holds("A", "knows(B)").until(71.0).holds("A", "not knows(B)");
    assert_eq!(stage.when("enemy seen"), ["0 A"]);
}

#[test]
fn steps_and_shots_are_heard_and_a_crawl_is_quieter() {
    let text = "entity = [
        { name = 'A', type = 'soldier', position = [0, 0], behavior = 'b' },
        { name = 'Walks', route = [[-2, -8], [20, -8]] },
        { name = 'Crawls', route = [[-2, -6], [20, -6]], stance = 'prone' },
        { name = 'Fires', type = 'soldier', position = [0, -500], behavior = 'b', entry = 'shoot' },
    ]
    area.butts = { center = [0, -450], radius = '1 m' }";
    let mut stage =
        stage(text, "tree t { wait }  tree shoot(butts: area) { time >= 3 s  fire_at(butts) }");
    stage.until(2.0).holds("A", "knows(Walks) and not can_see(Walks) and not knows(Crawls)");
    stage.holds("A", "not knows(Fires) and time_since(gunfire) > 1 h");
    stage.until(5.0).holds("A", "knows(Fires) and time_since(gunfire) < 1 s");
}

#[test]
fn attention_goes_to_the_nearest_but_always_to_the_target() {
    let text = "type.walker.sensor.attention = 3
    entity = [
        { name = 'A', side = 'blue', position = [0, 0], behavior = 'b', target = 'Far' },
        { name = 'F', count = 9, side = 'blue', position = [5, 5] },
        { name = 'E', count = 9, side = 'red', position = [100, 100] },
        { name = 'Far', position = [0, 200] },
    ]";
    stage(text, "tree t(target: entity) { wait }")
        .holds("A", "friends == 3 and enemies == 3 and knows(Far) and knows(F1) and not knows(F9)");
}
