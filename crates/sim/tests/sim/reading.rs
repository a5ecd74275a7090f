use drillmaster_sim::{Scenario, Simulation};
use drillmaster_world::Recording;

use crate::support::{SKIRMISH, try_scenario};

#[test]
fn each_mistake_is_named_with_its_line_and_its_fix() {
    let trees = "tree t(way: route, target: entity) { follow_route(way) }";
    for (text, cause, fix) in [
        ("entity = [{ name = 'A' }]", "`position` is missing", "position = [0, 0]"),
        ("entity = [{ name = 'A', position = [0] }]", "two numbers", "[120, -35.5]"),
        ("entity = [{ name = 'A', position = [0, nan] }]", "two numbers", "[120, -35.5]"),
        ("entity = [{ name = 'A', type = 'solider' }]", "unknown type", "did you mean `soldier`"),
        ("entity = [{ name = 'A', side = 'green' }]", "unknown side", "`blue`, `red`"),
        ("entity = [{ name = 'A', count = 1e9 }]", "a whole number", "count = 1"),
        (
            "entity = [{ name = 'A', count = 2 }, { name = 'A2' }]",
            "two entities are named",
            "rename",
        ),
        ("entity = [{ name = 'A', type = 'tank', stance = 'prone' }]", "has no stances", "remove"),
        (
            "entity = [{ name = 'A', behavior = 'b', target = 'A' }]",
            "needs a route as `way`",
            "arguments",
        ),
        ("entity = [{ name = 'A', behavior = 'b', entry = 'u' }]", "no tree named", "s.toml"),
        (
            "entity = [{ name = 'A', behavior = 'b', arguments.wy = 1 }]",
            "unknown parameter",
            "`way`",
        ),
        ("entity = [{ name = 'A', body.speed = '2 m' }]", "a speed", "m/s"),
        ("[entity]\nname = 'A'", "needs a list", "[[entity]]"),
        ("[[unit]]\nname = 'A'", "needs a table", "[unit.NAME]"),
        ("weapon.rifle.accuracy = 60", "out of range", "60 %"),
        ("unit.a.part_of = 'b'", "unknown unit", "before its parts"),
        ("area.a.corners = [[0, 0], [5, 0], [9, 0]]", "enclose nothing", "rectangle"),
        (
            "end.won = 'alive(red)'\nentity = [{ name = 'A', position = [0, 0] }]",
            "not true or false",
            "== 0",
        ),
        (
            "end.won = 'alive(rde) == 0'\nentity = [{ name = 'A', position = [0, 0] }]",
            "unknown side",
            "`red`",
        ),
        (
            "event.e.destroy = 'A'\nentity = [{ name = 'A', position = [0, 0] }]",
            "has no time",
            "at =",
        ),
        ("entity = [{ name = 'A', unit = 'u' }]\nunit.u = {}", "leads its unit", "position"),
    ] {
        let message = try_scenario(text, trees).unwrap_err().to_string();
        assert!(
            [cause, fix, "s.toml:4"].iter().all(|part| message.contains(part)),
            "{text}\n{message}"
        );
    }
}

fn record(text: &str) -> Result<Recording, String> {
    let scenario =
        Scenario::parse("s.toml", text, &SKIRMISH.as_slice()).map_err(|it| it.to_string())?;
    let mut simulation = Simulation::recorded(scenario.into(), 1);
    (0..6).for_each(|_| simulation.advance());
    Ok(simulation.recording())
}

#[test]
fn respellings_read_like_the_original() {
    let text = SKIRMISH[0].1;
    let original = record(text).unwrap();
    for respelled in [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace(" = ", "\t=\t"),
        text.replace('"', "'"),
        text.replace("12 min", "0.2 h")
            .replace("8 m", "800 cm")
            .replace("\"0.800 cm\"", "\"0.8m\""),
        text.replace("[0, -40]", "[0.0, -4e1,]").replace("count = 6", "count = 6.0"),
    ] {
        assert!(record(&respelled).unwrap() == original, "{respelled}");
    }
}

#[test]
fn no_lost_line_or_odd_value_panics_or_gives_an_unknown_position() {
    let lines: Vec<&str> = SKIRMISH[0].1.lines().collect();
    let values = [
        "",
        "0",
        "-1",
        "\"\"",
        "\"0 m\"",
        "\"é\"",
        "[]",
        "[[0, 0]]",
        "{}",
        "true",
        "[1e7, -1e7]",
        "\"none\"",
    ];
    let (mut read, mut refused) = (0, 0);
    for (index, line) in lines.iter().enumerate() {
        let key = line.split_once(" = ").map(|it| it.0);
        let changed =
            key.into_iter().flat_map(|key| values.map(|value| format!("{key} = {value}")));
        for line in changed.chain([String::new()]) {
            match record(&[&lines[..index], &[&*line], &lines[index + 1..]].concat().join("\n")) {
                Ok(recording) => {
                    read += 1;
                    assert!(
                        recording
                            .tracks
                            .iter()
                            .flat_map(|it| &it.positions)
                            .all(|it| it.length().is_finite())
                    );
                }
                Err(message) => {
                    refused += 1;
                    assert!(message.contains("s.toml"), "{message}");
                }
            }
        }
    }
    assert!(read > 50 && refused > 500, "{read} read and {refused} refused");
}
