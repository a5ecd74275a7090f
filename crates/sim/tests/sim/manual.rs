//! Keeps the manual true. With `UPDATE_DOCS=1`, the vocabulary's page is written anew.

use std::fmt::Write;

use drillmaster_behavior::{Vocabulary, Word};
use drillmaster_sim::{Scenario, Simulation, scenario_vocabulary, vocabulary};

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs");

fn signature(word: &Word) -> String {
    assert!(!word.doc.is_empty() && word.phrase.is_some(), "`{}` is not described", word.name);
    let parameters = word.parameters.iter().map(|it| {
        let default = it.default.as_ref().map_or(String::new(), |default| format!(" = {default}"));
        format!("{}: {}{default}", it.name, it.ty)
    });
    match parameters.collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => word.name.to_string(),
        parameters => format!("{}({parameters})", word.name),
    }
}

fn observations(words: &Vocabulary) -> String {
    let mut table = "| Word | Gives | Meaning |\n|---|---|---|\n".to_owned();
    for (_, word, ty) in words.observations() {
        writeln!(table, "| `{}` | {ty} | {} |", signature(word), word.doc).unwrap();
    }
    table
}

#[test]
fn the_vocabulary_page_lists_every_word() {
    let (words, standard) = (vocabulary(), drillmaster_world::vocabulary());
    let actions =
        words.actions().map(|(_, word)| format!("| `{}` | {} |\n", signature(word), word.doc));
    let last_observation = &standard.observations().last().unwrap().1.name;
    let last_action = &standard.actions().last().unwrap().1.name;
    let page = format!(
        "# Vocabulary

What a [behavior](language.md) can observe and do. The observations up to `{last_observation}` and the actions up to
`{last_action}` work in every world; the rest need a [scenario](scenarios.md). A `target` that is left out is the
behavior's own. This page is generated: `UPDATE_DOCS=1 cargo test -p drillmaster-sim manual`.

## Observations

{}
## Actions

Unless it says otherwise, an action takes one decision and then succeeds, and the movement that it began goes on until
another replaces it. An action fails if its target or another argument is unknown.

| Word | Meaning |
|---|---|
{}
## In a scenario's events, ends and measures

These read the ground truth. A group is a side, a unit with its subunits, an entity, or all those of one `count`. A name
that is not a plain word goes in quotes.

{}",
        observations(&words),
        actions.collect::<String>(),
        observations(&scenario_vocabulary()),
    );
    let path = format!("{DOCS}/vocabulary.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    let found = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(found == page, "docs/vocabulary.md is out of date; run this test with UPDATE_DOCS=1");
}

/// Blocks that name files are fenced as `toml files`, and left out.
#[test]
fn the_examples_of_the_scenario_page_make_one_scenario_that_runs() {
    let page =
        std::fs::read_to_string(format!("{DOCS}/scenarios.md")).unwrap().replace("\r\n", "\n");
    let blocks = |fence: &str| -> String {
        page.split(fence).skip(1).map(|rest| rest.split_once("```").unwrap().0).collect()
    };
    let behavior = blocks("```drill\n");
    let scenario = Scenario::parse(
        "scenarios.md",
        &blocks("```toml\n"),
        &[("guard.drill", &*behavior)].as_slice(),
    );
    let mut simulation =
        Simulation::new(scenario.unwrap_or_else(|error| panic!("{error}")).into(), 1);
    simulation.run();
    assert!(simulation.conclusion().sides.iter().any(|side| side.lost > 0));
}
