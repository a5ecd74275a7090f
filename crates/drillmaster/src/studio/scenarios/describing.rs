//! What the editor shows of a text: `Description` in the page's `scenario/model.ts`.

use drillmaster_behavior::parse_expr;
use drillmaster_sim::{Files, Scenario, ScenarioError, scenario_vocabulary};
use serde_json::{Map, Value, json};

use super::layout::Layout;
use super::library::{Library, typed};
use super::renaming::{name_in, tasks};
use super::salvage::salvage;
use super::shapes::shapes;
use crate::studio::scene::{rounded, scene};

/// Places those who start somewhere in an area.
const SEED: u64 = 1;

pub(super) fn describe(path: &str, text: &str, files: &dyn Files, library: &Library) -> Value {
    let layout = Layout::parse(text).ok();
    let data = layout.as_ref().map_or(json!({}), |it| it.data.clone());
    let (scenario, problem) = match Scenario::parse(path, text, files) {
        Ok(scenario) => (scenario, None),
        Err(error) => (salvage(data.clone(), files), Some(problem(&error, layout.as_ref()))),
    };
    // Of whole things only, for finding them in the text.
    let places = layout.iter().flat_map(|it| &it.statements).filter(|it| it.path.len() <= 3);
    let places = places.filter(|it| it.path.len() == 2 || it.path[0] != "entity".into());
    json!({
        "isReadable": layout.is_some(),
        "problem": problem,
        "scene": scene(&scenario),
        "entities": entities(&scenario),
        "units": units(&scenario),
        "shapes": shapes(&data),
        "places": Value::from_iter(places.map(|it| json!({ "path": it.path, "start": it.start }))),
        "calls": calls(&data),
        "behaviors": library.describe(),
        "formations": Value::from_iter(scenario.formations()),
        "weapons": Value::from_iter(scenario.weapons()),
        "facts": facts(),
        "data": data,
    })
}

fn problem(error: &ScenarioError, layout: Option<&Layout<'_>>) -> Value {
    let Some(found) = error.diagnostic() else {
        return json!({ "message": error.to_string(), "path": [], "isElsewhere": true });
    };
    let place = layout.filter(|_| found.span.end > 0).map(|it| it.path_at(found.span.start));
    json!({
        "message": found.message,
        "help": found.help,
        "path": place.unwrap_or_default(),
        "start": found.span.start,
        "end": found.span.end,
    })
}

fn entities(scenario: &Scenario) -> Value {
    let entities: Vec<_> = scenario.entity_outlines(SEED).collect();
    let mut leads = vec![None; entities.len()];
    for unit in scenario.unit_outlines() {
        unit.members.first().into_iter().for_each(|it| leads[it.0 as usize] = Some(unit.name));
    }
    let described = entities.iter().zip(leads).map(|(entity, leads)| {
        json!({
            "name": entity.name,
            "x": rounded(entity.position.x),
            "y": rounded(entity.position.y),
            "heading": rounded(entity.heading.heading()),
            "side": entity.side,
            "type": entity.entity_type,
            "stance": entity.stance.name(),
            "damage": 1.0 - entity.health,
            "leads": leads,
            "unit": entity.unit,
            "listing": entity.series.unwrap_or(entity.name),
            "isInFormation": entity.is_in_formation,
            "behavior": entity.behavior_file,
        })
    });
    described.collect()
}

fn units(scenario: &Scenario) -> Value {
    let units = scenario.unit_outlines();
    units.map(|it| json!({ "name": it.name, "side": it.side, "superior": it.superior })).collect()
}

/// The name and arguments of each task, by its text.
fn calls(data: &Value) -> Map<String, Value> {
    let call = |text: &str| {
        let expr = parse_expr(text).ok()?;
        let (name, arguments) = expr.as_call()?;
        let arguments = arguments.iter().map(|it| {
            let value = name_in(&it.value).map_or_else(|| it.value.to_string(), str::to_owned);
            json!({ "name": it.name.as_deref(), "value": value })
        });
        Some((text.to_owned(), json!({ "name": name, "arguments": Value::from_iter(arguments) })))
    };
    tasks(data).into_iter().filter_map(|it| call(it.1.as_str()?)).collect()
}

/// What conditions can ask about.
fn facts() -> Value {
    let vocabulary = scenario_vocabulary();
    let facts = vocabulary.observations().map(|(_, word, ty)| {
        let mut fact = typed(&word.name, ty);
        fact["phrase"] = json!(word.phrase);
        fact["parameters"] = word.parameters.iter().map(|it| typed(&it.name, &it.ty)).collect();
        fact
    });
    facts.collect()
}
