use std::sync::Arc;

use drillmaster_sim::Scenario;
use drillmaster_world::{Command, EntityState, Task, Vec2, World};

use crate::support::{Stage, stage};

const TEXT: &str = "weapon.rifle.damage = 0
    entity = [
        { name = 'A', type = 'soldier', side = 'blue', position = [0, 0], behavior = 'b', target = 'B' },
        { name = 'B', type = 'soldier', side = 'red', position = [0, 50], behavior = 'b', entry = 'duck' },
    ]";
const TREES: &str = "tree t(target: entity, warning: message) {
        time == 6 s  set_stance(kneeling)  fire  send(warning, everyone, 7)
    }
    tree duck(warning: message) { selector { sequence { has_message(warning)  set_stance(prone) }  wait } }";

#[test]
fn replayed_tracks_and_events_are_perceived_as_the_originals_were() {
    let mut original = stage(TEXT, TREES);
    let mut recording = original.until(20.0).world.recording();
    recording.tracks.truncate(1);
    let mut scenario = Scenario::clone(&original.scenario);
    scenario.replay_entity(original.id("A"), Arc::new(recording));
    let (mut original, mut replayed) = (Stage::new(original.scenario, 1), Stage::new(scenario, 9));
    for time in (0..40).map(|step| f64::from(step) / 2.0) {
        for question in
            ["time_since(fired_on)", "time_since(gunfire)", "suppression", "stance", "distance(A)"]
        {
            let answers = [&mut original, &mut replayed]
                .map(|it| it.until(time).ask("B", question).to_bits());
            assert_eq!(answers[0], answers[1], "{question} at {time}");
        }
    }
    replayed.holds("B", "stance == prone and time_since(fired_on) < 20 s");
}

#[test]
fn an_entity_driven_from_outside_can_be_restarted() {
    let text = "step = '1 s'
        terrain.building = [{ rectangle = [[20, -99], [30, 99]] }]
        entity = [{ name = 'W', route = [[0, 0], [0, 99]] }, { name = 'S', position = [5, 0] }]";
    let mut stage = stage(text, "");
    let subject = stage.id("S");
    assert!(stage.world.obey_task(subject, &Task::TakeOver));
    stage.until(10.0);
    stage.holds("S", "north(W) == 15 m and target_speed(W) == 1.5 m/s");
    stage.world.command(subject, Command::Go { direction: Vec2::NORTH, speed: 1.0 });
    assert_eq!(stage.until(12.0).at("S"), Vec2::new(5.0, 2.0));
    let hidden = [38.0, 40.0].map(|east| EntityState::at_rest(Vec2::new(east, 0.0), Vec2::NORTH));
    stage.world.restart(subject, &hidden).unwrap();
    stage.holds("S", "speed == 2 m/s and not can_see(W) and north(W) == 16.5 m");
}
