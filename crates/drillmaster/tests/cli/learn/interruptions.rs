//! Runs that are stopped or killed, and resumed.
#![cfg(unix)]

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rand::{Rng, SeedableRng};

use super::*;

/// A run that does not outlive a failed test.
struct Learner(Child);

impl Drop for Learner {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Starts learning, and returns once its checkpoint has `lines` lines or it has ended.
fn under_way(sandbox: &Sandbox, arguments: &str, lines: usize) -> Learner {
    let mut command = sandbox.command(&format!("learn {arguments} --out out"));
    let mut run = Learner(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    while checkpoint_lines(sandbox) < lines && run.0.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    run
}

fn checkpoint_lines(sandbox: &Sandbox) -> usize {
    let text = fs::read_to_string(sandbox.path("out/checkpoint.jsonl")).unwrap_or_default();
    text.matches('\n').count()
}

fn assert_resumes_as_unbroken(sandbox: &Sandbox, arguments: &str) {
    sandbox.run(&format!("learn {arguments} --resume --out out"));
    for name in ["best.drill", "summary.json", "report.html"] {
        let (resumed, unbroken) = (format!("out/{name}"), format!("unbroken/{name}"));
        assert!(sandbox.read(&resumed) == sandbox.read(&unbroken), "{name} of `{arguments}`");
    }
}

#[test]
fn a_killed_run_resumes_to_the_result_of_an_unbroken_one() {
    let sandbox = recorded();
    let leaves = r#"leaves = ["wait", "move_toward(? m/s)", "is_within(? m)"]"#;
    sandbox.write("e.toml", format!("experiment = 1\n{leaves}\n[[recording]]\npath = 'walk'"));
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    // The endless run cannot finish before its kill, however slow this test is.
    for (killed, arguments) in [
        ("e.toml --evaluations 900", "e.toml --evaluations 900"),
        ("walk --method thesis --epochs 999999", "walk --method thesis --epochs 25"),
    ] {
        sandbox.run(&format!("learn {arguments} --out unbroken"));
        let evaluations = sandbox.json("unbroken/summary.json")["evaluations"].as_u64().unwrap();
        for _ in 0..3 {
            let mut run = under_way(&sandbox, killed, random.random_range(1..evaluations as usize));
            run.0.kill().unwrap();
            assert!(run.0.wait().unwrap().signal() == Some(9) || killed == arguments);
            assert_resumes_as_unbroken(&sandbox, arguments);
            fs::remove_dir_all(sandbox.path("out")).unwrap();
        }
    }
}

#[test]
fn ctrl_c_keeps_the_best_so_far() {
    let sandbox = recorded();
    let mut run = under_way(&sandbox, "walk --method thesis --epochs 999999", 40);
    sandbox.refuses("learn walk --method thesis --out out", &["another run"]);
    let interrupt = format!("kill -INT {}", run.0.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert!(run.0.wait().unwrap().success());
    assert_eq!(sandbox.json("out/summary.json")["stopped"], true);
    assert!(sandbox.read("out/report.html").contains("stopped"));
    sandbox.run("replay out/best.drill walk --out replay.csv");
    sandbox.run("learn walk --method thesis --epochs 25 --out unbroken");
    assert_resumes_as_unbroken(&sandbox, "walk --method thesis --epochs 25");
}

#[test]
fn damaged_lines_are_worked_out_again_and_whole_ones_are_not() {
    let sandbox = recorded();
    let arguments = "walk --method thesis --epochs 4";
    sandbox.run(&format!("learn {arguments} --out unbroken"));
    let whole = sandbox.read("unbroken/checkpoint.jsonl");
    let damaged = whole.replacen("\"training\":[", "\"training\":[-", 3);
    for length in [0, 30, whole.len() / 2, whole.len() - 9] {
        sandbox.write("out/checkpoint.jsonl", &damaged[..length]);
        assert_resumes_as_unbroken(&sandbox, arguments);
        assert!(sandbox.read("out/checkpoint.jsonl") == whole);
    }
    let mut run = under_way(&sandbox, "walk --method thesis --epochs 999999 --resume", 400);
    run.0.kill().unwrap();
    run.0.wait().unwrap();
    let journal = sandbox.read("out/checkpoint.jsonl");
    assert!(whole.lines().all(|line| journal.matches(line).count() == 1));
}

#[test]
fn other_inputs_are_refused_by_name() {
    let sandbox = recorded();
    quickly(&sandbox, "walk");
    let before = contents(&sandbox.path("out"));
    let file = |line: &str| format!("experiment = 1\n{line}\n[[recording]]\npath = 'walk'");
    sandbox.write("leaves.toml", file("leaves = ['wait']"));
    sandbox.write("body.toml", file("body.speed = '2 m/s'"));
    sandbox.write("features.toml", file("features.far = 'distance > 9 m'"));
    sandbox.write("objectives.toml", file("objectives = ['speed']"));
    sandbox.write(
        "other/walk/tracks.csv",
        sandbox.read("walk/tracks.csv").replacen("-40,10", "-41,10", 1),
    );
    for (arguments, input) in [
        ("walk --seed 2", "seed"),
        ("walk --pair W1:F1", "pairs"),
        ("walk --to 600", "times"),
        ("walk --start truth.drill", "start file"),
        ("other/walk", "recordings"),
        ("leaves.toml", "leaves"),
        ("body.toml", "body"),
        ("features.toml", "features"),
        ("objectives.toml", "objectives"),
    ] {
        let command = format!("learn {arguments} --method thesis --resume --out out");
        sandbox.refuses(&command, &[&format!("differs in its {input}")]);
    }
    sandbox.refuses("learn walk --resume --out out", &["differs in its method"]);
    assert!(contents(&sandbox.path("out")) == before);
    assert_eq!(quickly(&sandbox, "walk --seed 2")["evaluations"], checkpoint_lines(&sandbox) - 1);
    sandbox.write("out/checkpoint.jsonl", "{\"checkpoint\":2}\n");
    sandbox.refuses("learn walk --resume --out out", &["version 2"]);
}
