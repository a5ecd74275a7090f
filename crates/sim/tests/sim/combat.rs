use std::sync::Arc;

use crate::support::{Stage, stage, try_scenario};

const SHOOT: &str =
    "tree t(target: entity) { selector { fire  reload  wait } }  tree idle { wait }";

#[test]
fn hits_come_as_often_as_the_stated_formula_says() {
    let wall = "terrain.cover = [{ line = [[-5, 49.5], [5, 49.5]], height = '0.9 m' }]";
    for (north, stance, terrain, chance) in [
        (50, "standing", "", 0.3),
        (100, "standing", "", 0.12),
        (50, "prone", "", 0.075),
        (50, "standing", wall, 0.15),
    ] {
        let text = format!(
            "weapon.rifle = {{ interval = '0.01 s', magazine = 4000, reserve = 0, damage = 0.001 }}
            type.walker.health = 1000
            {terrain}
            entity = [
                {{ name = 'A', type = 'soldier', position = [0, 0], behavior = 'b', target = 'B' }},
                {{ name = 'B', position = [0, {north}], stance = '{stance}' }},
            ]"
        );
        let mut stage = stage(&text, SHOOT);
        assert_eq!(stage.until(45.0).events("fired").len(), 4000);
        let share = stage.events("hit").len() as f64 / 4000.0;
        assert!(
            (share - chance).abs() < 4.0 * (chance * (1.0 - chance) / 4000.0_f64).sqrt(),
            "{share} for {chance}"
        );
    }
}

#[test]
fn a_weapon_keeps_its_rate_and_reloads_from_the_reserve_at_any_step() {
    for step in ["0.5 s", "0.1 s"] {
        let text = format!(
            "step = '{step}'
            weapon.rifle = {{ magazine = 4, reserve = 6, damage = 0 }}
            entity = [
                {{ name = 'A', type = 'soldier', position = [0, 0], behavior = 'b', target = 'B' }},
                {{ name = 'B', position = [0, 50] }},
            ]"
        );
        let mut stage = stage(&text, SHOOT);
        stage
            .until(1.0)
            .holds("A", "magazine == 2")
            .until(4.0)
            .holds("A", "magazine == 0 and reserve == 6");
        stage.until(5.0).holds("A", "magazine == 4 and reserve == 2");
        stage.until(60.0).holds("A", "magazine == 0 and reserve == 0");
        assert_eq!((stage.events("fired").len(), stage.events("reload").len()), (10, 4));
    }
}

#[test]
fn two_who_fire_in_one_step_can_destroy_each_other() {
    let text = "weapon.rifle = { accuracy = 1, half_range = '1000 km', damage = 1 }
    entity = [
        { name = 'A', type = 'soldier', side = 'blue', position = [0, 0], behavior = 'b', target = 'B' },
        { name = 'B', type = 'soldier', side = 'red', position = [0, 9], heading = '180 deg', behavior = 'b', target = 'A' },
    ]";
    let mut stage = stage(text, SHOOT);
    let mut deaths = stage.until(5.0).when("destroyed");
    deaths.sort();
    assert_eq!(deaths, ["0.5 A", "0.5 B"]);
    let actions: Vec<_> =
        stage.events("fire").into_iter().filter(|it| it.entity == "A").map(|it| it.event).collect();
    assert_eq!(actions, ["start", "halt"]);
    assert_eq!(stage.events("destroyed")[0].details["cause"], "rifle");
}

#[test]
fn armor_stops_rifles_and_not_rockets() {
    for (weapon, is_harmed) in [("rifle", false), ("rocket", true)] {
        let text = format!(
            "type.soldier.weapon = '{weapon}'
            entity = [
                {{ name = 'A', type = 'soldier', position = [0, 0], behavior = 'b', target = 'T' }},
                {{ name = 'T', type = 'tank', position = [0, 40] }},
            ]"
        );
        assert_eq!(stage(&text, SHOOT).until(60.0).ask("T", "health") < 1.0, is_harmed);
    }
}

#[test]
fn fire_from_behind_suppresses_gives_the_shooter_away_and_fades() {
    let text = "weapon.rifle = { damage = 0, noise = '0 m', magazine = 20, reserve = 0 }
    entity = [
        { name = 'A', type = 'soldier', side = 'blue', position = [0, 0], behavior = 'b', target = 'B' },
        { name = 'B', type = 'soldier', side = 'red', position = [0, 50], behavior = 'b', entry = 'idle' },
    ]";
    let mut stage = stage(text, SHOOT);
    stage.holds("B", "not knows(A) and suppression == 0");
    stage
        .until(10.0)
        .holds("B", "nearest_enemy == A and suppression == 1 and time_since(fired_on) == 0 s");
    stage.until(15.0).holds("B", "abs(suppression - 0.5) < 0.01 and time_since(fired_on) == 5 s");
}

#[test]
fn a_mortar_fires_over_a_building_on_what_a_message_reports() {
    let text = "weapon.mortar.scatter = '1 m'
    type.tube = { based_on = 'soldier', weapon = 'mortar' }
    terrain.building = [{ rectangle = [[-50, 20], [50, 30]] }]
    entity = [
        { name = 'M', type = 'tube', side = 'blue', position = [0, 0], behavior = 'b' },
        { name = 'O', side = 'blue', position = [0, 100], behavior = 'b', entry = 'spot' },
        { name = 'E', side = 'red', position = [0, 300] },
    ]";
    let trees = "tree t(call: message) { fire(message_about(call)) }
        tree spot(call: message) { time == 10 s  send(call, side, about: nearest_enemy) }";
    let mut stage = stage(text, trees);
    assert_eq!(stage.until(40.0).when("fired")[0], "11 M");
    assert_eq!(stage.when("destroyed"), ["25.5 E"]);
}

#[test]
fn an_unnoticed_minefield_destroys_by_the_meter() {
    let text = "entity = [{ name = 'A', route = [[0, 0], [0, 60]], speed = '25 m/s' }]
    terrain = { discovery_range = '0 m', minefield = [{ rectangle = [[-90, 10], [90, 20]], hidden = true }] }";
    let scenario = Arc::new(try_scenario(text, "").unwrap());
    let lost = (0..400).filter(|&seed| {
        Stage::new(scenario.clone(), seed).until(5.0).events("destroyed").len() == 1
    });
    // 1 - 0.95^10 is 40%.
    assert!((125..195).contains(&lost.count()));
}

#[test]
fn cover_is_found_on_the_far_side_from_the_threat() {
    let text = "terrain.cover = [{ line = [[5, 10], [15, 10]], height = '1 m' }]
    entity = [
        { name = 'A', type = 'soldier', position = [0, 0], behavior = 'b', target = 'B' },
        { name = 'B', position = [10, 100] },
    ]";
    let mut stage = stage(text, "tree t(target: entity) { take_cover }");
    stage.holds("A", "protection(B) == 0").until(20.0).holds("A", "protection(B) > 0.5");
}
