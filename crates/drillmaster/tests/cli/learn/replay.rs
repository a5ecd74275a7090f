//! `replay`.

use super::*;

const CHASE: &str =
    "drill 1  body { tick = 1 s  speed = 2 m/s }  tree t(target: entity) { move_to_target }";

#[test]
fn the_true_behavior_gives_the_recording_again() {
    let sandbox = recorded();
    sandbox.run("replay truth.drill walk --out again.csv");
    let (recorded, replayed) = (read(sandbox.path("walk")), read(sandbox.path("again.csv")));
    assert!(mean(&squared_errors(&recorded, &replayed, ("F1", "W1"))) < 1e-18);
    assert!(recorded.tracks[1] == replayed.tracks[1]);
    let [theirs, ours] = [recorded, replayed].map(|recording| {
        let events = recording.events.into_iter().filter(|event| event.time < 600.0);
        events
            .map(|it| (it.time, it.event, it.name, it.details.get("times").cloned()))
            .collect::<Vec<_>>()
    });
    assert_eq!(theirs, ours);
}

#[test]
fn rows_are_at_ticks_and_at_the_targets_samples_until_its_end() {
    let sandbox = Sandbox::new();
    sandbox.write("chase.drill", CHASE);
    let others = "100.1,b,0,90\n100.5,b,0,90\n102.1000001,b,0,90\n103.7,b,0,90\n109,c,5,5\n";
    sandbox.write("in.csv", format!("time,entity,x,y\n100.1,a,0,0\n{others}"));
    sandbox
        .write("in.events.jsonl", r#"{"time":101,"entity":"a","event":"situation","name":"shot"}"#);
    sandbox.run("replay chase.drill in.csv --pair a:b --out out.csv");
    let replayed = read(sandbox.path("out.csv"));
    let subject = replayed.track("a").unwrap();
    assert_eq!(subject.times, [100.1, 100.5, 101.1, 102.1000001, 103.1, 103.7]);
    for (time, position) in subject.times.iter().zip(&subject.positions) {
        assert!((position.y - 2.0 * (time - 100.1)).abs() < 1e-5, "{time} {position:?}");
    }
    assert_eq!(replayed.tracks[1..], read(sandbox.path("in.csv")).tracks[1..]);
    let events: Vec<_> = replayed.events.iter().map(|it| (it.time, it.name.as_str())).collect();
    assert_eq!(events[..2], [(100.1, "move_to_target"), (101.0, "shot")]);
}

#[test]
fn only_the_subjects_start_is_used() {
    let sandbox = recorded();
    let is_late = |line: &str| line.contains("F1") && line.split(',').next().unwrap().len() > 1;
    let text = sandbox.read("walk/tracks.csv");
    sandbox.write("cut.csv", text.lines().filter(|it| !is_late(it)).collect::<Vec<_>>().join("\n"));
    sandbox.write("chase.drill", CHASE);
    sandbox.run("replay chase.drill walk --out whole.csv");
    sandbox.run("replay chase.drill cut.csv --out part.csv");
    assert!(sandbox.read("whole.csv") == sandbox.read("part.csv"));
    sandbox.run("replay chase.drill walk --from 100 --to 200 --out part.csv");
    let times = read(sandbox.path("part.csv")).tracks.swap_remove(0).times;
    assert_eq!((times[0], times.len()), (100.0, 101));
}

#[test]
fn what_cannot_be_replayed_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", column_of(&["a", "b", "c"]));
    sandbox.write("chase.drill", CHASE);
    let open = "drill 1\ntree t(target: entity, pace: m/s) { move_toward(pace) }\nindividual \"b\" { pace = 1 m/s }";
    sandbox.write("open.drill", open);
    sandbox.refuses(
        "replay open.drill in.csv --pair c:b --out out.csv",
        &["open.drill:2:", "`pace` has no value"],
    );
    sandbox
        .refuses("replay chase.drill in.csv --pair c:b --pair b:a --out out.csv", &["one subject"]);
    sandbox.refuses("replay chase.drill in.csv --pair c:b --from 99 --out out.csv", &["too short"]);
    sandbox.refuses("replay chase.drill in.csv --pair c:b --out in.csv", &["the recording itself"]);
    assert!(!sandbox.path("out.csv").exists());
    sandbox.run("replay open.drill in.csv --pair b:a --out out.csv");
}
