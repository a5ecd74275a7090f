use drillmaster_sim::{RestoreError, Scenario, Simulation};

use crate::support::{SKIRMISH, skirmish, stage};

/// Restores at every step, so that anything that a save lacks shows at the next.
fn assert_restores_exactly(scenario: std::sync::Arc<Scenario>, steps: usize) {
    let mut original = Simulation::new(scenario.clone(), 3);
    let mut restored = original.clone();
    for step in 0..steps {
        restored = Simulation::restore(scenario.clone(), &restored.save()).unwrap();
        original.advance();
        restored.advance();
        assert!(original.save() == restored.save(), "they differ after step {step}");
    }
}

#[test]
fn a_restored_battle_goes_on_exactly_beside_the_original() {
    assert_restores_exactly(skirmish(), 700);
}

#[test]
fn so_do_trails_delays_passes_escorts_and_events() {
    let text = "area.yard = { center = [0, 0], radius = '30 m' }
    event.rain = { at = '20 s', every = '7 s', shell = 'yard', weapon = 'mortar' }
    entity = [
        { name = 'A', count = 6, side = 'blue', position = 'yard', behavior = 'b', body.delay = '2 s' },
        { name = 'F-A1', position = [40, 0], behavior = 'b', entry = 'tail' },
        { name = 'H', count = 3, position = 'yard' },
        { name = 'Ball', type = 'ball', holder = 'A1' },
    ]";
    let trees = "tree t(yard: area) { selector { pass_to(nearest_friend)  escort(nearest_unescorted, 9 m)  wander(yard) } }
        tree tail(target: entity) { follow(3 m, path: trail) }";
    assert_restores_exactly(stage(text, trees).scenario, 80);
}

#[test]
fn recording_changes_nothing_and_survives_a_save() {
    let mut plain = Simulation::new(skirmish(), 5);
    let mut recorded = Simulation::recorded(skirmish(), 5);
    (0..400).for_each(|_| recorded.advance());
    let mut restored = Simulation::restore(skirmish(), &recorded.save()).unwrap();
    [&mut plain, &mut recorded, &mut restored].into_iter().for_each(Simulation::run);
    assert_eq!((plain.conclusion(), plain.elapsed()), (recorded.conclusion(), recorded.elapsed()));
    assert!(recorded.recording() == restored.recording());
}

#[test]
fn a_cut_off_changed_or_foreign_save_is_refused() {
    let (scenario, mut world) = (skirmish(), Simulation::new(skirmish(), 1));
    world.advance();
    let save = world.save();
    for place in 0..save.len() {
        assert!(Simulation::restore(scenario.clone(), &save[..place]).is_err());
        let mut changed = save.clone();
        changed[place] ^= 1;
        assert!(Simulation::restore(scenario.clone(), &changed).is_err());
    }
    let edited = SKIRMISH[2].1.replace("220 m", "221 m");
    let files = [SKIRMISH[1], ("defend.drill", &*edited)];
    let other = Scenario::parse(SKIRMISH[0].0, SKIRMISH[0].1, &files.as_slice()).unwrap();
    assert_eq!(Simulation::restore(other.into(), &save).unwrap_err(), RestoreError::OtherScenario);
}
