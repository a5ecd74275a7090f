//! Programs that die while they are needed.

use std::process::Stdio;
use std::time::Duration;

use super::learning::THESIS;
use super::{Federation, Program, WALK, tracks, with_walk};
use crate::sandbox::Sandbox;

const LEARN: &str = "learn thesis.toml --epochs 6 --threads 1";

fn with_thesis() -> Sandbox {
    let sandbox = with_walk();
    sandbox.write("thesis.toml", THESIS);
    sandbox.run("run walk.toml --out shown");
    sandbox
}

/// Does `harm` once a score is in the checkpoint. Gives the exit code and the messages.
fn harmed(
    sandbox: &Sandbox,
    mut command: std::process::Command,
    harm: impl FnOnce(),
) -> (Option<i32>, String) {
    let messages = std::fs::File::create(sandbox.path("messages")).unwrap();
    // The pause at each tick keeps it at work until the harm is done.
    command
        .args(["--out", "harmed", "--tick-delay", "0.001"])
        .stdout(Stdio::null())
        .stderr(messages);
    let mut learner = Program(command.spawn().unwrap());
    while !std::fs::read_to_string(sandbox.path("harmed/checkpoint.jsonl"))
        .is_ok_and(|it| it.lines().count() > 2)
    {
        assert!(learner.0.try_wait().unwrap().is_none(), "{}", sandbox.read("messages"));
        std::thread::sleep(Duration::from_millis(5));
    }
    harm();
    (learner.0.wait().unwrap().code(), sandbox.read("messages"))
}

#[test]
fn the_loss_of_anothers_simulator_or_rti_is_an_error_that_leaves_a_checkpoint() {
    let sandbox = with_thesis();
    let whole = Federation::simulating(&sandbox, "walk.toml");
    sandbox.run(&format!("{LEARN} {} --out whole", whole.hla));
    for (kills_rti, cause) in [(false, "no simulator"), (true, "cannot reach an RTI")] {
        let _ = std::fs::remove_dir_all(sandbox.path("harmed"));
        let mut federation = Federation::simulating(&sandbox, "walk.toml");
        let learn = sandbox.command(&format!("{LEARN} {} --patience 2", federation.hla));
        let (code, messages) = harmed(&sandbox, learn, || {
            *if kills_rti { &mut federation.rti } else { &mut federation.simulator } = None
        });
        assert!(
            code == Some(1) && messages.contains(cause) && messages.contains("--resume"),
            "{messages}"
        );
        sandbox.run(&format!("{LEARN} {} --resume --out harmed", whole.hla));
        assert_eq!(sandbox.read("harmed/checkpoint.jsonl"), sandbox.read("whole/checkpoint.jsonl"));
        let runs = |folder| {
            sandbox.json(&format!("{folder}/summary.json"))["external_evaluations"].as_u64()
        };
        assert!(runs("harmed") < runs("whole"));
    }
}

#[cfg(unix)]
#[test]
fn programs_that_we_started_are_started_again_and_nothing_is_lost() {
    let sandbox = with_thesis();
    let whole = Federation::simulating(&sandbox, "walk.toml");
    sandbox.run(&format!("{LEARN} {} --out whole", whole.hla));
    sandbox.write(
        "noted.sh",
        format!("echo $$ > $1.pid\nexec '{}' \"$@\"", env!("CARGO_BIN_EXE_drillmaster")),
    );
    for victim in ["simulate", "rti"] {
        let _ = std::fs::remove_dir_all(sandbox.path("harmed"));
        let mut learn = sandbox.command(LEARN);
        learn.args(["--start-rti", "sh noted.sh rti --listen 127.0.0.1:0 --resume-window 0.2"]);
        learn.args([
            "--start-simulator",
            "sh noted.sh simulate walk.toml --hla {rti} --federation {federation}",
        ]);
        let kill = || format!("kill -9 {}", sandbox.read(&format!("{victim}.pid")));
        let (code, messages) = harmed(&sandbox, learn, || {
            assert!(
                std::process::Command::new("sh").args(["-c", &kill()]).status().unwrap().success()
            )
        });
        assert!(code == Some(0) && messages.contains("trying that run again"), "{messages}");
        assert_eq!(sandbox.read("harmed/checkpoint.jsonl"), sandbox.read("whole/checkpoint.jsonl"));
        assert_eq!(sandbox.read("harmed/simulator.log").matches("simulating at").count(), 2);
    }
}

#[test]
fn a_run_whose_simulator_dies_keeps_what_it_has() {
    let sandbox = with_walk();
    sandbox.write("walk.toml", WALK.replace("90 s", "100 h"));
    let mut federation = Federation::simulating(&sandbox, "walk.toml --speed 200");
    let _listener = Program::listening(&sandbox, &federation.hla);
    let mut command = sandbox.command(&format!("run walk.toml {} --out run", federation.hla));
    let runner = command.stderr(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    while sandbox.read("heard/tracks.csv").lines().count() < 60 {
        std::thread::sleep(Duration::from_millis(20));
    }
    federation.simulator = None;
    let output = runner.wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("the simulator has left")
    );
    assert!(tracks(&sandbox, "run").tracks[0].times.len() > 1);
}
