//! Programs that die while they are needed.

use std::process::Stdio;

use super::learning::THESIS;
use super::stranger::Stranger;
use super::{Federation, Program, WALK, eventually, farthest_apart, text, tracks, with_walk};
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
    eventually(|| {
        assert!(learner.0.try_wait().unwrap().is_none(), "{}", sandbox.read("messages"));
        text(sandbox, "harmed/checkpoint.jsonl").lines().count() > 2
    });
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
        let learn = sandbox.command(&format!("{LEARN} {} --patience 4", federation.hla));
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

/// A command that starts the RTI and the simulator, which note their process ids.
#[cfg(unix)]
fn supervising(sandbox: &Sandbox, arguments: &str, simulating: &str) -> std::process::Command {
    let program = env!("CARGO_BIN_EXE_drillmaster");
    sandbox.write("noted.sh", format!("echo $$ > $1.pid\nexec '{program}' \"$@\""));
    let mut command = sandbox.command(arguments);
    command.args(["--start-rti", "sh noted.sh rti --listen 127.0.0.1:0 --resume-window 0.2"]);
    let simulate = "sh noted.sh simulate walk.toml --hla {rti} --federation {federation}";
    command.args(["--start-simulator", &format!("{simulate} {simulating}")]);
    command
}

#[cfg(unix)]
fn kill(sandbox: &Sandbox, subcommand: &str) {
    let kill = format!("kill -9 {}", sandbox.read(&format!("{subcommand}.pid")));
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_run_whose_simulator_we_started_starts_over_when_that_dies() {
    let sandbox = with_walk();
    sandbox.run("run walk.toml --out local");
    let mut command = supervising(&sandbox, "run walk.toml --out run", "--speed 40");
    let run = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| text(&sandbox, "run/simulator.log").contains("simulating at"));
    let address = sandbox.read("run/rti.log").split_whitespace().nth(2).unwrap().to_owned();
    // It holds time back, so that the run is neither over nor yet to begin.
    let mut witness = Stranger::join(&format!("--hla {address}"), &[]).keeping_time();
    witness.until(|it| it.entity("W1").is_some() && it.position("W1").y > 36.0);
    kill(&sandbox, "simulate");
    drop(witness);
    let output = run.wait_with_output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && messages.contains("starting the run over"), "{messages}");
    assert!(farthest_apart(&tracks(&sandbox, "local"), &tracks(&sandbox, "run")) < 0.01);
}

#[cfg(unix)]
#[test]
fn a_simulator_that_is_asked_to_end_resigns() {
    let sandbox = with_walk();
    supervising(&sandbox, "run walk.toml --until 5 --out run", "").output().unwrap();
    assert_eq!(tracks(&sandbox, "run").tracks[0].times.len(), 6);
    assert_eq!(sandbox.read("run/rti.log").lines().count(), 1, "nobody is cut off");
}

#[cfg(unix)]
#[test]
fn programs_that_we_started_are_started_again_and_nothing_is_lost() {
    let sandbox = with_thesis();
    let whole = Federation::simulating(&sandbox, "walk.toml");
    sandbox.run(&format!("{LEARN} {} --out whole", whole.hla));

    for victim in ["simulate", "rti"] {
        let _ = std::fs::remove_dir_all(sandbox.path("harmed"));
        let learn = supervising(&sandbox, LEARN, "");
        let (code, messages) = harmed(&sandbox, learn, || kill(&sandbox, victim));
        assert!(code == Some(0) && messages.contains("trying that run again"), "{messages}");
        assert_eq!(sandbox.read("harmed/checkpoint.jsonl"), sandbox.read("whole/checkpoint.jsonl"));
        assert_eq!(sandbox.read("harmed/simulator.log").matches("simulating at").count(), 2);
    }
}

#[test]
fn a_run_whose_simulator_dies_keeps_what_it_has_even_if_other_entities_stay() {
    let sandbox = with_walk();
    sandbox.write("walk.toml", WALK.replace("90 s", "100 h"));
    let mut federation = Federation::simulating(&sandbox, "walk.toml --speed 200");
    let mut bystander = Stranger::join(&federation.hla, &[]);
    bystander.place_entity([5.0, 5.0]);
    let _listener = Program::listening(&sandbox, &federation.hla);
    let mut command = sandbox.command(&format!("run walk.toml {} --out run", federation.hla));
    let runner = command.stderr(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    eventually(|| sandbox.read("heard/tracks.csv").lines().count() > 60);
    federation.simulator = None;
    let output = runner.wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("the simulator has left")
    );
    assert!(tracks(&sandbox, "run").tracks[0].times.len() > 1);
}
