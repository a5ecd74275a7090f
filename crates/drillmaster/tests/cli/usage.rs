use crate::sandbox::Sandbox;

#[test]
fn an_unknown_command_is_bad_usage() {
    Sandbox::new().refuses("parade", &["parade"]);
}

#[test]
fn completions_and_manual_pages_cover_the_commands() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(sandbox.run(&format!("completions {shell}")).contains("pair"), "{shell}");
    }
    sandbox.run("man --out pages");
    assert!(sandbox.read("pages/drillmaster.1").contains(r"drillmaster\-learn"));
    assert!(sandbox.read("pages/drillmaster-learn.1").contains(r"\-\-pair"));
}
