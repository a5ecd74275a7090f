use serde_json::json;

use super::Studio;
use crate::sandbox::Sandbox;

#[test]
fn the_editor_knows_the_words_of_the_mappings_in_its_folder() {
    let sandbox = Sandbox::new();
    for name in ["project/rover.toml", "project/copy.toml", "outside.toml"] {
        sandbox.write(name, include_str!("../hla/rover.toml"));
    }
    sandbox.write("project/other.toml", "not a mapping");
    let studio = Studio::start(&sandbox);
    let text = "drill 1 tree t(target: entity) { charge > 20 %  chase(2 m/s) }";
    let problems = |mappings: &[&str]| {
        let answer = studio.call("behaviors/edit", json!({ "text": text, "mappings": mappings }));
        answer["problems"].as_array().unwrap().len()
    };
    assert_eq!(problems(&["other.toml", "rover.toml", "copy.toml"]), 0);
    assert_eq!(problems(&["other.toml", "../outside.toml"]), 2);
}

#[test]
fn a_file_of_tacview_is_listed_as_a_recording() {
    let sandbox = Sandbox::new();
    sandbox.write("project/flight.txt.acmi", "FileType=text/acmi/tacview\n");
    let listing = Studio::start(&sandbox).call("files/list", json!({}));
    assert_eq!(listing["entries"][0]["kind"], "recording");
}
