//! Decision trees as diagrams, and neural networks as plots of their responses.

use drillmaster_behavior::Unit;
use drillmaster_behavior::ast::{Decision, Input, Model, Neural, Output};

use crate::chart::Chart;
use crate::diagram::{Diagram, Item, Note, Role};
use crate::picture::Picture;

/// Points of a response curve.
const POINTS: u32 = 60;

/// Draws a model, and below it the responses of each of its networks.
pub fn draw_model(model: &Model) -> Picture {
    let (diagram, networks) = model_diagram(model);
    let mut pictures = vec![diagram.draw(&model.heading())];
    for (number, neural) in (1..).zip(networks) {
        pictures.extend(draw_responses(
            &format!("network {number} of {}", model.name),
            neural,
            &[],
        ));
    }
    Picture::stack(&pictures)
}

/// A model as text: its heading, and then one condition or answer to a line.
pub fn outline_model(model: &Model) -> String {
    format!("{}\n{}", model.heading(), model_diagram(model).0.outline())
}

/// Draws a decision tree. `support` has, for each answer in the order written, the rows behind it.
pub fn draw_decision(title: &str, decision: &Decision, support: &[usize]) -> Picture {
    let mut reader = Reader { support, ..Reader::default() };
    reader.add(decision, None, "");
    reader.diagram.draw(title)
}

/// For each input, how a network responds to it while the others have their `usual` values, or else
/// are in the middle of their ranges.
pub fn draw_responses(title: &str, neural: &Neural, usual: &[f64]) -> Vec<Picture> {
    let draw = |(index, input): (usize, &Input)| {
        let (from, to) = input.ends();
        let points = if input.interval.is_some() { POINTS } else { 1 };
        let xs = || (0..=points).map(|at| from + (to - from) * f64::from(at) / f64::from(points));
        let values = |x: f64| {
            let other =
                move |at| if at == index { x } else { usual.get(at).copied().unwrap_or(f64::NAN) };
            (0..neural.inputs.len()).map(other)
        };
        let (title, x_label) = (
            format!("{title}, by {}", input.value),
            match input.interval {
                Some(interval) => with_unit(&input.value.to_string(), interval.unit),
                None => format!("{} (1 if true)", input.value),
            },
        );
        match &neural.output {
            Output::Within(interval) => {
                // The ends keep all plots of a network to one scale, so that a small effect looks small.
                let (low, high) = interval.ends();
                Chart::new(title, x_label, with_unit("Answer", interval.unit))
                    .level("", low)
                    .level("", high)
                    .line("", xs().map(|x| (x, neural.respond(values(x)))))
            }
            Output::Among(answers) => {
                let belief = |x: f64, answer: usize| {
                    let sums = neural.sums(values(x));
                    let odds =
                        sums[..answers.len()].iter().map(|sum| libm::exp(sum - sums[answer]));
                    (x, 100.0 / odds.sum::<f64>())
                };
                let chart = Chart::new(title, x_label, "Belief in each answer (%)");
                answers.iter().enumerate().fold(chart, |chart, (at, answer)| {
                    chart.line(answer.to_string(), xs().map(|x| belief(x, at)))
                })
            }
        }
        .draw()
    };
    neural.inputs.iter().enumerate().map(draw).collect()
}

/// With the unit that values of this kind have at run time.
fn with_unit(name: &str, unit: Unit) -> String {
    match unit.dimension().unit() {
        Unit::NONE => name.to_owned(),
        unit => format!("{name} ({unit})"),
    }
}

fn model_diagram(model: &Model) -> (Diagram, Vec<&Neural>) {
    let mut reader = Reader::default();
    match &model.decision {
        Some(decision) => reader.add(decision, None, ""),
        None => _ = reader.item(None, "", "not learned yet".into(), Role::Value),
    }
    (reader.diagram, reader.networks)
}

#[derive(Default)]
struct Reader<'a> {
    diagram: Diagram,
    networks: Vec<&'a Neural>,
    /// Of the answers that are still to come.
    support: &'a [usize],
}

impl<'a> Reader<'a> {
    /// `way` says what leads here from the parent.
    fn add(&mut self, decision: &'a Decision, parent: Option<usize>, way: &str) {
        match decision {
            Decision::Answer(answer) => {
                let index = self.item(parent, way, answer.to_string(), Role::Value);
                if let Some(&rows) = self.support.split_off_first() {
                    let caption = format!("{rows} {}", if rows == 1 { "row" } else { "rows" });
                    self.diagram.items[index].notes.push(Note::new(caption));
                }
            }
            Decision::If(branches, otherwise) => {
                let (mut parent, mut way) = (parent, way);
                for (condition, then) in branches {
                    parent = Some(self.item(parent, way, format!("{condition}?"), Role::Condition));
                    self.add(then, parent, "yes:");
                    way = "no:";
                }
                self.add(otherwise, parent, way);
            }
            Decision::Chance(branches) => {
                let draw = self.item(parent, way, "chance".into(), Role::Composite { symbol: "~" });
                for (share, then) in branches {
                    self.add(then, Some(draw), &format!("{share}:"));
                }
            }
            Decision::Neural(neural) => {
                self.networks.push(neural);
                let inputs = Vec::from_iter(neural.inputs.iter().map(|it| it.value.to_string()));
                let label = format!("network {} of {}", self.networks.len(), inputs.join(", "));
                self.item(parent, way, label, Role::Composite { symbol: "≈" });
            }
        }
    }

    fn item(&mut self, parent: Option<usize>, way: &str, label: String, role: Role) -> usize {
        self.diagram.add(parent, Item::new(label, role, way.to_owned()))
    }
}
