//! `demo`, and what the examples promise.

use crate::sandbox::Sandbox;

#[test]
fn demos_are_listed_and_a_wrong_name_is_refused() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("demo --list").lines().any(|line| line.starts_with("follow ")));
    sandbox.refuses("demo folow", &["did you mean `follow`"]);
}

#[test]
fn a_changed_copy_is_kept_used_and_mentioned() {
    let sandbox = Sandbox::new();
    sandbox.write("my results/example/long.toml", "scenario = 1\nmine = 1");
    let output = sandbox.command("demo --out").arg("my results").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("long.toml has been changed"), "{message}");
    assert!(message.contains("unknown key `mine`"), "{message}");
    assert_eq!(sandbox.read("my results/example/long.toml"), "scenario = 1\nmine = 1");
    assert!(sandbox.read("my results/example/truth.drill").contains("tree follow"));
}
