use crate::sandbox::Sandbox;

#[test]
fn an_unknown_command_is_bad_usage() {
    Sandbox::new().refuses("parade", &["parade"]);
}
