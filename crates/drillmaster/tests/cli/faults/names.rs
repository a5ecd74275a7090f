//! Names with quotes, markup or a leading `=` stay text wherever they go, and come back unchanged.

use drillmaster::unsupported::read_recording;
use drillmaster_formats::ReadOptions;

use super::{files_in, with_stored};
use crate::sandbox::Sandbox;

const FOLLOWER: &str = "=1+1,\"<q>f\" & ']]>";
const LEADER: &str = "@<q>;</script>|\\é";
const OTHER: &str = "=<q>\"&amp;'";

/// Checks every file of a result, of which `expected` must show `name` as it is.
#[track_caller]
fn assert_stays_text(sandbox: &Sandbox, folder: &str, name: &str, expected: &str) {
    let mut showing = Vec::new();
    for (file, bytes) in files_in(&sandbox.path(folder)) {
        let text = String::from_utf8(bytes).unwrap();
        let shown: String = match file.rsplit_once('.').unwrap().1 {
            "svg" | "xml" => {
                let document = roxmltree::Document::parse(&text).expect(&file);
                assert!(!document.descendants().any(|it| it.has_tag_name("q")), "{file}");
                let values =
                    document.descendants().flat_map(|it| it.attributes().map(|it| it.value()));
                document.descendants().filter_map(|it| it.text()).chain(values).collect()
            }
            "html" => {
                assert!(!text.contains("<q>"), "{folder}/{file} has markup from a name");
                let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'")];
                let text = entities.iter().fold(text, |text, (from, to)| text.replace(from, to));
                text.replace("&amp;", "&")
            }
            "csv" => {
                for start in ["=", "@"]
                    .map(|it| [",", ",\"", "\n", "\n\""].map(|at| format!("{at}{it}")))
                    .as_flattened()
                {
                    assert!(!text.contains(start), "{folder}/{file} has a formula");
                }
                text.replace("\"\"", "\"")
            }
            _ => continue,
        };
        showing.extend(shown.contains(name).then_some(file));
    }
    for file in expected.split(' ') {
        assert!(showing.iter().any(|it| it == file), "{folder}/{file} lacks the name: {showing:?}");
    }
}

#[test]
fn names_go_from_a_scenario_through_every_recording_and_report() {
    let sandbox = with_stored(".");
    let names = [("shadow", FOLLOWER), ("walker", LEADER), ("A field", OTHER), ("barn", OTHER)];
    let scenario = names.iter().fold(sandbox.read("field.toml"), |text, (old, new)| {
        text.replace(&format!("{old:?}"), &format!("{new:?}"))
    });
    let ending = format!("[end]\n{OTHER:?} = 'time > 14 s'");
    sandbox.write("field.toml", scenario.replace("[end]", &ending));
    sandbox.run("run field.toml --repeat 2 --out run");
    assert_stays_text(&sandbox, "run", FOLLOWER, "report.html tracks.csv");
    assert_stays_text(&sandbox, "run", OTHER, "report.html runs.csv");
    assert_eq!(sandbox.json("run/summary.json")["outcome"], OTHER);

    let read = |name: &str| read_recording(&sandbox.path(name), &ReadOptions::default()).unwrap();
    for file in ["a.csv", "a.acmi"] {
        sandbox.run(&format!("convert run {file}"));
        let recording = read(file);
        assert!([FOLLOWER, LEADER].iter().all(|it| recording.track(it).is_some()), "{file}");
        assert!(recording.events.iter().any(|it| it.entity == FOLLOWER), "{file}");
    }
    sandbox.run("convert run a.geojson");
    assert!(sandbox.json("a.geojson").to_string().contains(&format!("{FOLLOWER:?}")));

    let pair = format!("{FOLLOWER}:{LEADER}");
    let learn = "learn run --individuals --evaluations 20 --out learned --pair";
    for (arguments, folder) in
        [(learn, "learned"), ("score tree.drill run --out scores --pair", "scores")]
    {
        let output = sandbox.command(arguments).arg(&pair).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert_stays_text(&sandbox, folder, FOLLOWER, "report.html tracks.csv");
        assert!(read(folder).tracks.iter().any(|it| it.name.contains(FOLLOWER)), "{folder}");
    }
    sandbox.run("check learned/best.drill");
}

#[test]
fn a_behaviors_texts_go_through_svg_dot_and_xml() {
    let sandbox = Sandbox::new();
    sandbox.write("a.drill", format!("drill 1\ntree a {{ placeholder({OTHER:?}) }}"));
    sandbox.run("show a.drill --out out/a.svg");
    sandbox.run("convert a.drill out/a.xml");
    assert_stays_text(&sandbox, "out", OTHER, "a.xml");
    assert_stays_text(&sandbox, "out", &format!("{OTHER:?}"), "a.svg");
    sandbox.run("convert out/a.xml back.drill");
    assert!(sandbox.read("back.drill").contains(&format!("placeholder({OTHER:?})")));
    sandbox.run("convert a.drill a.dot");
    // In a label, Graphviz reads `&amp;` as `&`.
    assert!(sandbox.read("a.dot").contains("&amp;amp;'"), "{}", sandbox.read("a.dot"));
}

#[test]
fn the_names_of_odds_stay_text() {
    let sandbox = with_stored(".");
    sandbox.write(
        "tactics.toml",
        sandbox.read("tactics.toml").replace("\"Tactics\"", &format!("{OTHER:?}")),
    );
    sandbox.run("odds tactics.toml stand=runs run=runs --out out");
    assert_stays_text(&sandbox, "out", OTHER, "report.html");
}
