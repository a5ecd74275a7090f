//! The after-action review, as a browser shows it.

use serde_json::json;

use crate::browser::Browser;
use crate::sandbox::Sandbox;

const SCOUT: &str = "</script><img src=x onerror=\"document.title='broken'\"> & co";

fn skirmish() -> Sandbox {
    let sandbox = Sandbox::new();
    let fight = "drill 1
        tree fight {
          selector {
            sequence { can_fire(nearest_enemy)  set_stance(prone)  fire(nearest_enemy) }
            wait
          }
        }";
    sandbox.write("fight.drill", fight);
    let scenario = r#"
        scenario = 1
        duration = "90 s"
        side = { blue = {}, red = {} }
        event.demolition = { at = "20 s", block = "mill bridge" }
        entity = [
          { name = SCOUT, side = "blue", route = [[120, -40], [120, 90]] },
          { name = "B", count = 4, side = "blue", type = "soldier", position = [0, 0], behavior = "fight.drill" },
          { name = "R", count = 3, side = "red", type = "soldier", position = [-10, 90], heading = "180 deg", behavior = "fight.drill" },
        ]
        [terrain]
        hill = [{ center = [-70, 110], radius = "70 m", height = "12 m" }]
        building = [{ name = "mill", rectangle = [[70, 45], [100, 100]] }, { rectangle = [[60, -50], [90, 10]] }]
        cover = [{ line = [[-14, 88], [0, 88]], height = "0.2 m" }]
        impassable = [{ line = [[-200, 20], [30, 30], [260, 25]], width = "8 m" }]
        bridge = [{ name = "mill bridge", line = [[120, 20], [120, 36]] }, { line = [[170, 19], [170, 35]] }]
        minefield = [{ center = [35, 65], radius = "14 m" }]
    "#;
    sandbox.write("skirmish.toml", scenario.replace("SCOUT", &json!(SCOUT).to_string()));
    sandbox
}

#[test]
fn the_map_plays_and_the_timeline_steers_it() {
    let sandbox = skirmish();
    sandbox.run("run skirmish.toml --out result");
    let Some(mut page) = Browser::open(&sandbox.path("result/report.html")) else { return };
    page.wait_for("$('clock')?.value == '0:00.0 / 1:30.0'");
    assert_eq!(page.evaluate("$('status').textContent"), "blue: 5 of 5 · red: 3 of 3");
    let at_start = page.evaluate("$('map').toDataURL()");

    page.set("speed", "500");
    page.click("$('play')");
    page.wait_for("$('clock').value == '1:30.0 / 1:30.0' && $('play').textContent == 'Play'");
    let sides = &sandbox.json("result/summary.json")["sides"];
    let [blue, red] = [0, 1].map(|side| sides[side]["lost"].as_u64().unwrap());
    assert!(blue + red > 0);
    let left = format!("blue: {} of 5 · red: {} of 3", 5 - blue, 3 - red);
    assert_eq!(page.evaluate("$('status').textContent"), left);
    assert_ne!(page.evaluate("$('map').toDataURL()"), at_start);

    page.set("speed", "0.5");
    page.click("$('play')");
    page.wait_for("$('scrub').value > 0 && $('play').textContent == 'Pause'");
    page.click("$('play')");
    page.click("[...document.querySelectorAll('td')].find(it => it.textContent == 'demolition')");
    assert_eq!(page.evaluate("[$('scrub').value, $('play').textContent]"), json!(["20", "Play"]));
    page.set("scrub", "0");
    assert_eq!(page.evaluate("$('map').toDataURL()"), at_start);

    page.set("who", SCOUT);
    let shown = "[...document.querySelectorAll('#timeline tbody tr:not([hidden])')]";
    let rows = page
        .evaluate(&format!("{shown}.map(it => [1, 2].map(cell => it.cells[cell].textContent))"));
    assert_eq!(rows, json!([[SCOUT, "blocked: bridge (mill bridge)"]]));
    assert_eq!(page.evaluate("[document.title, document.images.length]"), json!(["skirmish", 0]));
    assert_eq!(page.faults, [json!(null); 0]);
}

#[test]
fn the_review_gives_reasons_losses_and_the_outcomes_of_all_seeds() {
    let sandbox = skirmish();
    sandbox.run("run skirmish.toml --repeat 4 --out result");
    let page = sandbox.read("result/report.html");
    for part in [
        "<td>time ran out</td><td class=\"number\">4</td>",
        "51% to 100%",
        "<td>set_stance(prone)</td>",
        "is true</td>",
        "<td>destroyed by ",
        "<td>soldier</td>",
    ] {
        assert!(page.contains(part), "{part}");
    }
}
