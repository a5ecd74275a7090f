//! What units and entities planned and why, in words, for the after-action review.

use std::collections::BTreeMap;

use drillmaster_behavior::ast::TaskKind;
use drillmaster_report::{Page, clock};
use drillmaster_world::Event;

use super::timeline::text;

const MOST_PLANNERS: usize = 50;
const MOST_ROWS: usize = 300;

/// An event about a task, in words.
pub(super) struct Told {
    pub(super) what: String,
    pub(super) why: String,
    /// Whether it changes the course of the plan.
    pub(super) is_key: bool,
}

/// None for an event that is not about a task.
pub(super) fn tell(event: &Event) -> Option<Told> {
    let (name, has) = (event.name.as_str(), |key| event.details.contains_key(key));
    let said = |key| text(event, key).unwrap_or_default();
    let share = |key: &str| event.details.get(key).and_then(|it| it.as_f64());
    let (task, mut why) = (
        said("task"),
        text(event, "because").or(text(event, "cause")).unwrap_or_default().to_owned(),
    );
    let is_of_task = TaskKind::named(said("kind")).is_some();
    let what = match &*event.event {
        "start" if is_of_task && has("resumed") => format!("went on with {name}"),
        "start" if is_of_task => format!("started the {} {name}", said("kind")),
        "halt" if is_of_task => {
            format!("{} {name}", if has("suspended") { "suspended" } else { "halted" })
        }
        "end" if is_of_task => format!(
            "{} {name}",
            if said("result") == "success" { "completed" } else { "failed at" }
        ),
        "situation" if has("clause") => {
            why = format!("matching rate {}, threshold {}", share("rate")?, share("threshold")?);
            match (said("clause"), has("contingency")) {
                ("unless", _) => format!("contingency for {task}: {name}"),
                (_, true) => format!("contingency for {task}: it needs {name}"),
                ("achieves", _) => format!("postcondition of {task}: {name}"),
                _ => format!("precondition of {task}: {name}"),
            }
        }
        "situation" if has("steps") => {
            let steps: Vec<_> =
                event.details["steps"].as_array()?.iter().filter_map(|it| it.as_str()).collect();
            why = share("similarity")
                .map(|it| format!("similarity of postconditions {it}"))
                .unwrap_or_default();
            let relation = if has("similarity") { "in place of" } else { "for" };
            format!("planned {} {relation} {task}", steps.join(", then "))
        }
        "situation" if has("tasks") => {
            format!("handed {} from {} to {}", said("tasks"), said("from"), said("to"))
        }
        "situation" if name == "phase began" => format!("phase began: {}", said("phase")),
        "situation" if name == "no plan" => format!("found no plan for {task}"),
        "situation" if name == "ordered" => format!("was ordered to {task}"),
        "situation" | "report" if has("task") => {
            format!("{}{name}: {task}", if event.event == "report" { "reported " } else { "" })
        }
        "report" if has("message") => {
            format!(
                "reported “{name}”{}",
                text(event, "to").map(|it| format!(" to {it}")).unwrap_or_default()
            )
        }
        _ => return None,
    };
    Some(Told { what, why, is_key: !has("clause") || has("contingency") })
}

/// A table of the phases, and one for each unit or entity with tasks. Adds nothing if none has.
pub(super) fn add_plans(page: &mut Page, events: &[Event], start: f64) {
    let (mut stories, mut phases) = (BTreeMap::<&str, Vec<[String; 3]>>::new(), Vec::new());
    for event in events {
        let time = || clock(event.time - start);
        match (&*event.name, text(event, "phase"), text(event, "unit")) {
            ("phase began", Some(phase), _) => phases.push([time(), phase.to_owned()]),
            ("took command", _, Some(unit)) => {
                let row = || [time(), format!("{} took command", event.entity), String::new()];
                stories.get_mut(unit).into_iter().for_each(|story| story.push(row()));
            }
            _ => {
                let Some(Told { what, why, .. }) = tell(event) else { continue };
                stories.entry(&event.entity).or_default().push([time(), what, why]);
            }
        }
    }
    if stories.is_empty() {
        return;
    }
    page.heading("Plans");
    if !phases.is_empty() {
        page.table(["Began", "Phase"], phases.into_iter().take(MOST_ROWS));
    }
    for (who, story) in stories.iter().take(MOST_PLANNERS) {
        page.folded(format!("{who}: {} entries", story.len()), |page| {
            page.table(["Time", "What", "Why"], story.iter().take(MOST_ROWS).cloned());
            if story.len() > MOST_ROWS {
                page.paragraph(format!("These are the first {MOST_ROWS}; events.jsonl has all."));
            }
        });
    }
    if stories.len() > MOST_PLANNERS {
        page.paragraph(format!("These are the first {MOST_PLANNERS} of {}.", stories.len()));
    }
}
