use serde_json::{Value, json};

use super::Studio;
use crate::sandbox::Sandbox;

fn walk() -> String {
    let row = |time: u32| format!("{time},ben,0,{}\n{time},anna,0,{time}\n", time + 9);
    format!("time,entity,x,y\n{}", (0..40).map(row).collect::<String>())
}

fn experiment(settings: &str, recording: &str) -> String {
    format!(
        "experiment = 1\npairs = ['anna:ben']\n{settings}\n[[recording]]\npath = '{recording}'\n"
    )
}

fn learn(studio: &Studio, path: &str) -> Value {
    studio.call("learning/start", json!({ "path": path }));
    loop {
        let status = studio.call("learning/status", json!({ "path": path }));
        if status["running"] == false {
            return status;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}

#[test]
fn the_studio_scores_and_learns_as_the_command_line_does() {
    let sandbox = Sandbox::new();
    sandbox.write("project/walk.csv", walk());
    sandbox.write("project/a.toml", experiment("method = 'thesis'\nthesis.epochs = 2", "walk.csv"));
    let studio = Studio::start(&sandbox);
    assert_eq!(learn(&studio, "a")["points"].as_array().unwrap().len(), 3);
    sandbox.run("learn project/a.toml --out b");
    assert_eq!(sandbox.read("project/a/best.drill"), sandbox.read("b/best.drill"));

    let generation =
        |index| studio.call("learning/generation", json!({ "path": "a", "index": index }));
    assert_eq!(generation(2)["old"], generation(1)["population"]);
    let text = &generation(2)["offspring"][0]["text"];
    sandbox.write("child.drill", text.as_str().unwrap());
    let printed = sandbox.run("score child.drill project/walk.csv --pair anna:ben --out c");
    let score = studio.call("learning/score", json!({ "path": "a", "text": text }));
    assert!(
        printed
            .contains(&score["verdict"].as_str().unwrap().replace("This behavior", "child.drill")),
        "{printed}{score}"
    );
}

#[test]
fn learning_replaces_only_what_it_wrote() {
    let sandbox = Sandbox::new();
    sandbox.write("project/walk.csv", walk());
    sandbox.write("project/a.toml", experiment("induce.evaluations = 5", "walk.csv"));
    let studio = Studio::start(&sandbox);
    let refusal = || studio.try_call("learning/start", json!({ "path": "a" })).unwrap_err().0;
    sandbox.write("project/a/summary.json", "mine");
    assert_eq!(refusal(), 409);
    std::fs::remove_file(sandbox.path("project/a/summary.json")).unwrap();
    for _ in 0..2 {
        assert_eq!(learn(&studio, "a")["error"], Value::Null);
    }
    let report = std::fs::File::options().write(true).open(sandbox.path("project/a/report.html"));
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(5);
    report.unwrap().set_modified(later).unwrap();
    assert_eq!(refusal(), 409);
}

#[test]
fn an_experiment_reaches_neither_outside_files_nor_addresses() {
    let sandbox = Sandbox::new();
    let simulator = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let federation = format!("hla.address = '{}'", simulator.local_addr().unwrap());
    sandbox.write("walk.csv", walk());
    sandbox.write("project/walk.csv", walk());
    sandbox.write("project/file.toml", experiment("", "../walk.csv"));
    sandbox.write("project/address.toml", experiment(&federation, "walk.csv"));
    let studio = Studio::start(&sandbox);
    for (name, cause) in
        [("file", "outside the studio's folder"), ("address", "contacts no address")]
    {
        let status = learn(&studio, name);
        assert!(status["error"].as_str().unwrap().contains(cause), "{status}");
    }
    simulator.set_nonblocking(true).unwrap();
    assert!(simulator.accept().is_err());
}
