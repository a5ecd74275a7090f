//! The behaviors that the learner has to find, and the walks that they react to.

use drillmaster_behavior::Source;
use drillmaster_behavior::ast::{File, Item, Node};
use drillmaster_world::{Drill, Vec2, vocabulary};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::agreement::{Run, decisions};
use crate::recorder::record;

/// One row of the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Case {
    KnownBody,
    UnknownBody,
    OtherDynamics,
    Noise,
    RandomTree,
    /// As `RandomTree`, with conditions on speeds too.
    WideRandomTree,
    Memory,
}

impl Case {
    pub(crate) const ALL: [Self; 7] = [
        Self::KnownBody,
        Self::UnknownBody,
        Self::OtherDynamics,
        Self::Noise,
        Self::RandomTree,
        Self::WideRandomTree,
        Self::Memory,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::KnownBody => "The thesis's tree, body known",
            Self::UnknownBody => "The same shape, body and cadence unknown",
            Self::OtherDynamics => "Recorded with different dynamics",
            Self::Noise => "0.5 m noise on both tracks, no heading",
            Self::RandomTree => "Random trees over distance and approach",
            Self::WideRandomTree => "Random trees over speeds as well",
            Self::Memory => "Behaviors with memory",
        }
    }
}

pub(crate) struct Hidden {
    pub(crate) file: File,
    /// Seconds of lag in a recorder with dynamics of its own, if that is the one to use.
    pub(crate) foreign_lag: Option<f64>,
}

impl Hidden {
    /// Draws the behavior of a case. Its numbers are not round, except in the thesis's own tree.
    pub(crate) fn draw(case: Case, walks: &[Vec<Vec2>], random: &mut impl Rng) -> Self {
        let body = format!(
            "cadence = {} s  speed = {} m/s  acceleration = {} m/s^2  braking = {} m/s^2  turn_rate = {} deg/s",
            random.random_range(1..=4),
            random.random_range(1.3..2.5),
            random.random_range(0.5..3.0),
            random.random_range(0.8..4.0),
            random.random_range(45.0..180.0),
        );
        let follower = |angle: f64, range: f64| {
            format!(
                "selector {{ sequence {{ selector {{ is_approaching({angle} deg) is_within({range} m) }} turn_to_target }} move_to_target }}"
            )
        };
        let file = match case {
            Case::KnownBody => parse(KNOWN_BODY, &follower(20.0, 30.0)),
            Case::RandomTree | Case::WideRandomTree => loop {
                let file = parse(&body, &random_tree(case == Case::WideRandomTree, random));
                if (15..=25).contains(&root(&file).size()) && is_irreducible(&file, walks) {
                    break file;
                }
            },
            Case::Memory => parse(&body, &remembering(random)),
            _ => parse(
                &body,
                &follower(random.random_range(10.0..45.0), random.random_range(15.0..45.0)),
            ),
        };
        Self {
            file,
            foreign_lag: (case == Case::OtherDynamics).then(|| random.random_range(0.3..1.5)),
        }
    }
}

const KNOWN_BODY: &str =
    "speed = 1.5 m/s  acceleration = 1 m/s^2  braking = 2 m/s^2  turn_rate = 120 deg/s";

fn parse(body: &str, tree: &str) -> File {
    let source = Source::parse(
        "hidden",
        format!("drill 1  body {{ tick = 1 s  {body} }}  tree hidden(target: entity) {{ {tree} }}"),
    );
    assert!(!source.has_errors(), "{}", source.render(source.diagnostics()));
    source.file().clone()
}

pub(crate) fn compile(file: &File) -> Drill {
    Drill::compile(file, None, &vocabulary()).expect("the behavior compiles")
}

pub(crate) fn root(file: &File) -> &Node {
    &file.trees().next().expect("the file has a tree").root
}

/// Different thresholds for starting and stopping, a least time at rest, or regular rests.
fn remembering(random: &mut impl Rng) -> String {
    let (stop, start) = (random.random_range(12.0..25.0), random.random_range(30.0..45.0));
    let (rest, march) = (random.random_range(6.0..20.0), random.random_range(25.0..50.0));
    let resting = format!("sequence {{ doing(wait) time_in_action < {rest} s wait }}");
    let keeping_on =
        format!("sequence {{ doing(move_to_target) distance > {stop} m move_to_target }}");
    let starting = format!("sequence {{ distance > {start} m move_to_target }}");
    let branches = match random.random_range(0..4) {
        0 => format!("{keeping_on} {starting}"),
        1 => format!("{resting} {starting}"),
        2 => format!(
            "sequence {{ is_approaching({} deg) turn_to_target }} {keeping_on} {starting}",
            random.random_range(15.0..45.0)
        ),
        _ => format!("{resting} sequence {{ time_in_action > {march} s wait }} {starting}"),
    };
    format!("selector {{ {branches} wait }}")
}

fn random_tree(is_wide: bool, random: &mut impl Rng) -> String {
    let actions = [
        "wait".to_owned(),
        "turn_to_target".to_owned(),
        format!("move_toward({} m/s)", random.random_range(0.5..1.0)),
        format!("move_toward({} m/s)", random.random_range(1.3..1.9)),
        format!("move_toward({} m/s)", random.random_range(2.3..3.3)),
        format!("move_away({} m/s)", random.random_range(0.7..2.0)),
    ];
    choice(random.random_range(3..=5), true, is_wide, &actions, random)
}

fn choice<R: Rng>(
    branches: usize,
    may_nest: bool,
    is_wide: bool,
    actions: &[String],
    random: &mut R,
) -> String {
    let action = |random: &mut R| actions.choose(random).expect("there are actions").clone();
    let condition = |random: &mut R| condition(is_wide, random);
    let mut text = String::new();
    for _ in 0..branches {
        let guard = match random.random_range(0..4) {
            0 => format!("{} {}", condition(random), condition(random)),
            1 => format!("selector {{ {} {} }}", condition(random), condition(random)),
            _ => condition(random),
        };
        let then = if may_nest && random.random_bool(0.25) {
            choice(1, false, is_wide, actions, random)
        } else {
            action(random)
        };
        text += &format!("sequence {{ {guard} {then} }} ");
    }
    format!("selector {{ {text} {} }}", action(random))
}

fn condition(is_wide: bool, random: &mut impl Rng) -> String {
    let side = if random.random_bool(0.5) { '<' } else { '>' };
    match random.random_range(0..if is_wide { 6 } else { 4 }) {
        0 | 1 => format!("is_within({} m)", random.random_range(8.0..45.0)),
        2 => format!("distance > {} m", random.random_range(20.0..70.0)),
        3 => format!("is_approaching({} deg)", random.random_range(15.0..90.0)),
        4 => format!("target_speed {side} {} m/s", random.random_range(0.3..2.5)),
        _ => format!("closing_speed {side} {} m/s", random.random_range(-1.5..2.0)),
    }
}

/// Whether each action is taken at 2% of the decisions on these walks, there are several speeds,
/// and removing any one node changes 1% of the decisions.
fn is_irreducible(file: &File, walks: &[Vec<Vec2>]) -> bool {
    let (hidden, drill) = (Hidden { file: file.clone(), foreign_lag: None }, compile(file));
    let runs: Vec<Run> = walks.iter().map(|walk| record(&hidden, walk)).collect();
    let decide =
        |drill: &Drill| runs.iter().flat_map(|run| decisions(drill, run)).collect::<Vec<_>>();
    let own = decide(&drill);
    let made: Vec<usize> = (0..own.len()).filter(|&tick| own[tick].branch.is_some()).collect();

    let (mut nodes, ids) =
        (Vec::new(), file.trees().next().expect("the file has a tree").node_ids());
    root(file).visit_nodes(&mut |node| nodes.push(node));
    let is_action = |node: &Node| {
        ["wait", "turn", "move"].iter().any(|start| node.to_string().starts_with(start))
    };
    let uses = |number: usize| {
        made.iter()
            .filter(|&&tick| own[tick].branch.is_some_and(|branch| branch.0 == ids[number]))
            .count()
    };
    let mut speeds: Vec<String> = nodes
        .iter()
        .map(|node| node.to_string())
        .filter(|text| text.starts_with("move_toward"))
        .collect();
    speeds.dedup();
    speeds.len() > 1
        && (0..nodes.len())
            .all(|number| !is_action(nodes[number]) || uses(number) * 50 >= made.len())
        && (1..nodes.len()).all(|number| {
            let mut smaller = file.clone();
            for item in &mut smaller.items {
                if let Item::Tree(tree) = item {
                    remove(&mut tree.root, number);
                }
            }
            let other = decide(&compile(&smaller));
            made.iter().filter(|&&tick| other[tick].order != own[tick].order).count() * 100
                >= made.len()
        })
}

/// Removes the node with this number, counting parents first.
fn remove(node: &mut Node, mut number: usize) {
    let children = node.children_mut().expect("the number is below this node");
    for index in 0..children.len() {
        match number - 1 {
            0 => return drop(children.remove(index)),
            within if within < children[index].size() => {
                return remove(&mut children[index], within);
            }
            _ => number -= children[index].size(),
        }
    }
}

/// A target's position at each second: legs at a walk or a run, pauses, and turns back.
pub(crate) fn walk(seconds: usize, random: &mut impl Rng) -> Vec<Vec2> {
    let mut heading = random.random_range(0.0..360.0);
    let mut path = vec![Vec2::from_heading(heading) * random.random_range(20.0..50.0)];
    let mut go = |heading: f64, speed: f64, time: usize| {
        (0..time)
            .for_each(|_| path.push(path[path.len() - 1] + Vec2::from_heading(heading) * speed));
        path.len()
    };
    loop {
        heading += random.random_range(-70.0..70.0);
        let length = match random.random_range(0..5) {
            0 => go(heading, 0.0, random.random_range(10..50)),
            1 | 2 => go(heading, random.random_range(0.6..1.6), random.random_range(15..50)),
            3 => go(heading, random.random_range(1.6..3.0), random.random_range(10..30)),
            _ => {
                go(heading, random.random_range(2.6..3.4), random.random_range(20..45));
                go(
                    heading + 180.0 + random.random_range(-50.0..50.0),
                    random.random_range(0.7..1.5),
                    random.random_range(12..30),
                )
            }
        };
        if length > seconds {
            break;
        }
    }
    path.truncate(seconds + 1);
    path
}
