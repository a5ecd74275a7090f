//! Induction from the decisions that calibration found in the recordings.

use drillmaster_world::{Body, Setting};
use rayon::prelude::*;

use super::bits::Bits;
use super::readings::{Probe, Row, probes, readings};
use super::{Inducer, Readings, Rules, Table};
use crate::calibrate::Calibration;
use crate::error::Result;
use crate::numeric::least;
use crate::{Leaf, Study, Tree};

/// Past this many decisions, those far from a change of action are thinned out.
const MOST_ROWS: usize = 3000;
/// The longest delay that is looked for, in seconds.
const LONGEST_DELAY: f64 = 1.0;
/// Nats that a delay or another window must save.
const PRICE_OF_A_SETTING: f64 = 15.0;

/// The trees that the recordings suggest.
#[derive(Clone, Debug)]
pub(crate) struct Induction {
    /// From the training stretches alone, the likeliest first.
    pub(crate) trees: Vec<Tree>,
    /// The first tree, fitted again with the held-out stretches too.
    pub(crate) refitted: Tree,
    /// One shape with each subject's own thresholds, in the order of [`Study::subjects`], if
    /// individuals are wanted and that explains their decisions better than one tree for all.
    pub(crate) personal: Option<Vec<Tree>>,
    /// The calibrated body, with the delay and window under which decisions make the most sense.
    pub(crate) body: Body,
    /// How many times better in closed loop a tree must be to displace the first, if that foresees
    /// the recorded decisions.
    ///
    /// A subject that stops and goes is out of step with its own replay half of the time, so a
    /// smooth tree that keeps to the middle can halve its error without being anything like it.
    pub(crate) trust: Option<f64>,
    /// The share of held-out decisions that the first tree gets right.
    pub(crate) agreement: Option<f64>,
    /// The least and greatest threshold that matters, by template.
    pub(crate) ranges: Vec<(usize, f64, f64)>,
}

/// The tables for one body, without and with the conditions that read memory.
struct Tables {
    body: Body,
    plain: Table,
    full: Table,
    ranges: Vec<(usize, f64, f64)>,
}

impl Tables {
    fn new(study: &Study<'_>, probes: &[Probe], rows: &[Row], body: Body) -> Result<Self> {
        let right: Vec<u32> = rows.iter().map(|row| row.right).collect();
        let empty = Table::new(study.calibration().actions.len(), &right);
        let mut tables = Self { body, plain: empty.clone(), full: empty, ranges: Vec::new() };
        for (probe, readings) in probes.iter().zip(readings(study, probes, rows, &body)?) {
            let template = probe.leaf.template;
            if let Readings::Below(values) | Readings::Above(values) = &readings {
                let finite = || values.iter().copied().filter(|value| value.is_finite());
                tables.ranges.extend(
                    finite()
                        .reduce(f64::min)
                        .zip(finite().reduce(f64::max))
                        .map(|(low, high)| (template, low, high)),
                );
            }
            // A `not` is one more thing to read, though it is no node.
            tables.full.add_condition(
                readings,
                if study.leaves().is_negation(template) { 2.0 } else { 0.0 },
            );
            if !study.leaves().reads_memory(template) {
                tables.plain.columns.extend(tables.full.columns.last().cloned());
            }
        }
        Ok(tables)
    }
}

pub(crate) fn induce_from_recordings(
    study: &Study<'_>,
    max_nodes: usize,
) -> Result<Option<Induction>> {
    let (rows, probes) = (rows(study), probes(study));
    let select = |keep: &dyn Fn(&Row) -> bool| {
        Bits::of(rows.len(), (0..rows.len()).filter(|&index| keep(&rows[index])))
    };
    let time = |row: &Row| study.calibration().episodes[row.episode].time(row.tick);
    let training = select(&|row| !study.split().is_held_out(row.episode, time(row)));
    if training.count() == 0 {
        return Ok(None);
    }
    let seed = study.seed();
    let mut tables = Tables::new(study, &probes, &rows, study.calibration().body)?;
    let mut found = search(&tables, &training, max_nodes, seed);
    let on_training = |table| Inducer { table, rows: &training, max_nodes, seed };
    if on_training(&tables.full).errors(&found[0]) > 2 {
        let adapt = |body: Body| -> Result<(f64, Tables)> {
            let other = Tables::new(study, &probes, &rows, body)?;
            let inducer = Inducer { table: &other.plain, rows: &training, max_nodes, seed };
            let uses_memory = found[0]
                .sum_over_tests(&|test| f64::from(test.column >= other.plain.columns.len()))
                > 0.0;
            let inducer =
                if uses_memory { Inducer { table: &other.full, ..inducer } } else { inducer };
            let search = inducer.search(1.0);
            let cost = search.cost(&search.descend(found[0].moved_to(inducer.table)));
            Ok((cost + if body == tables.body { 0.0 } else { PRICE_OF_A_SETTING }, other))
        };
        let adapted = other_timings(study, tables.body)
            .into_par_iter()
            .map(adapt)
            .collect::<Result<Vec<_>>>()?;
        if let Some((_, better)) =
            least(adapted, |adapted| adapted.0).filter(|best| best.1.body != tables.body)
        {
            tables = better;
            found = search(&tables, &training, max_nodes, seed);
        }
    }

    let table = &tables.full;
    let inducer = Inducer { table, rows: &training, max_nodes, seed };
    let everything = select(&|row| row.episode < study.training_episodes());
    let best = inducer.settled(found[0].clone());
    let refitter = Inducer { rows: &everything, ..inducer };
    let uses_memory =
        best.sum_over_tests(&|test| f64::from(test.column >= tables.plain.columns.len())) > 0.0;
    let refitter =
        if uses_memory { refitter } else { Inducer { table: &tables.plain, ..refitter } };
    let refitted = refitter.settled(refitter.improved(best.clone(), inducer.strictness(&best)));

    let held_out = Bits::of(rows.len(), 0..rows.len()).without(&training);
    let changes = select(&|row| row.memory.is_some_and(|(before, _)| row.right >> before & 1 == 0))
        .and(&training);
    let condition = |column: usize, threshold: Option<f64>| match threshold {
        Some(threshold) => Leaf { values: vec![threshold], ..probes[column].leaf },
        None => probes[column].leaf.clone(),
    };
    let tree = |rules: &Rules| {
        rules.tree(table, &condition, &|action| study.calibration().actions[action].clone())
    };
    let rows_of = |subject: &&str| {
        select(&|row| study.calibration().episodes[row.episode].pair.subject().name == *subject)
            .and(&training)
    };
    let subjects: Vec<Bits> =
        study.subjects().iter().filter(|_| study.wants_individuals()).map(rows_of).collect();
    let personal = personal_rules(&tables, &subjects, max_nodes, seed).filter(|(errors, rules)| {
        let is_better = (*errors, rules[0].size()) < (inducer.errors(&best), best.size());
        is_better && trust(study.calibration(), *errors as f64 / changes.count() as f64).is_some()
    });
    Ok(Some(Induction {
        personal: personal.map(|(_, rules)| rules.iter().map(tree).collect()),
        trees: found.iter().map(|rules| tree(&inducer.settled(rules.clone()))).collect(),
        refitted: tree(&refitted),
        body: tables.body,
        trust: trust(study.calibration(), inducer.errors(&best) as f64 / changes.count() as f64)
            .filter(|_| best.size() > 1),
        agreement: (held_out.count() > 0)
            .then(|| 1.0 - best.errors(&held_out, table) as f64 / held_out.count() as f64),
        ranges: tables.ranges.clone(),
    }))
}

/// The shape, from one of the first subjects alone, that leaves the fewest errors once each subject
/// has thresholds of its own. Pooled rows would grow a shape whose job is to tell subjects apart.
fn personal_rules(
    tables: &Tables,
    subjects: &[Bits],
    max_nodes: usize,
    seed: u64,
) -> Option<(usize, Vec<Rules>)> {
    let on = |rows| Inducer { table: &tables.full, rows, max_nodes, seed };
    let for_all = |rows: &Bits| {
        let shape = search(tables, rows, max_nodes, seed).swap_remove(0);
        let own: Vec<Rules> = subjects
            .iter()
            .map(|rows| (0..3).fold(shape.clone(), |rules, _| on(rows).settled(rules)))
            .collect();
        (subjects.iter().zip(&own).map(|(rows, rules)| on(rows).errors(rules)).sum::<usize>(), own)
    };
    let models = subjects.iter().filter(|rows| subjects.len() > 1 && rows.count() > 0).take(3);
    models.map(for_all).min_by_key(|(errors, own)| (*errors, own[0].size()))
}

/// How far to trust rules that make `errors` per change of action. Counting against the changes
/// exposes rules that only say "carry on", however many rows they get right.
///
/// People's smooth motion can be retraced roughly by a sluggish body that flickers between actions,
/// and rules can foresee that flicker. So the worse the actions fit, the less the rules count.
fn trust(calibration: &Calibration, errors: f64) -> Option<f64> {
    let levels: &[(f64, f64)] = match calibration.misfit {
        None => &[(0.35, 3.0), (0.6, 1.5)],
        Some(..0.002) => &[(0.15, 10.0), (0.6, 2.0)],
        Some(_) => &[(0.15, 1.5)],
    };
    levels.iter().find(|level| errors < level.0).map(|level| level.1)
}

/// The best rules, then others that make for a choice of sizes and defaults.
fn search(tables: &Tables, rows: &Bits, max_nodes: usize, seed: u64) -> Vec<Rules> {
    let plain = Inducer { table: &tables.plain, rows, max_nodes, seed };
    let full = Inducer { table: &tables.full, ..plain };
    let starts = plain.starts();
    let mut found = vec![plain.best(&starts)];
    let crude = |strictness: f64| plain.search(strictness).descend(found[0].clone());
    let cruder: Vec<Rules> = [3.0, 8.0, 20.0, 50.0].into_par_iter().map(crude).collect();
    // Rules without errors may still be imitating memory, through the closing speed.
    if tables.full.columns.len() > tables.plain.columns.len()
        && (plain.errors(&found[0]) > 0 || found[0].size() > 7)
    {
        let (mut starts, adapted) =
            rayon::join(|| full.starts(), || full.search(1.0).descend(found[0].clone()));
        starts.push(adapted);
        let remembering = full.best(&starts);
        // Errors come in runs, so memory always mends a few. It is believed when it mends most.
        let is_needed = 2 * full.errors(&remembering) <= plain.errors(&found[0])
            && full.search(1.0).cost(&remembering) < full.search(1.0).cost(&found[0]) - 0.5;
        found.insert(usize::from(!is_needed), remembering);
    }
    found.extend(cruder);
    found.extend(starts);
    found
}

/// `body` as it is, and with each other delay and window that is worth trying.
fn other_timings(study: &Study<'_>, body: Body) -> Vec<Body> {
    let mut bodies = vec![body];
    if study.is_open(Setting::Delay) {
        let delays =
            [1.0, 2.0, 3.0, 5.0, 10.0].map(|ticks| crate::numeric::to_digits(ticks * body.tick, 9));
        let delays =
            delays.into_iter().filter(|&delay| delay <= LONGEST_DELAY.max(2.0 * body.tick));
        bodies.extend(delays.map(|delay| Body { delay, ..body }));
    }
    if study.is_open(Setting::Window) && body.tick < body.window {
        bodies.push(Body { window: body.tick, ..body });
    }
    bodies
}

fn rows(study: &Study<'_>) -> Vec<Row> {
    let calibration = study.calibration();
    let every =
        calibration.decisions.iter().map(Vec::len).sum::<usize>().div_ceil(MOST_ROWS).max(1);
    let mut rows = Vec::new();
    for (episode, decisions) in calibration.decisions.iter().enumerate() {
        let (mut doing, mut since) = (None, 0);
        for (index, decision) in decisions.iter().enumerate() {
            let memory = doing
                .map(|action| (action, (decision.tick - since) as f64 * calibration.body.tick));
            let is_change = doing != Some(decision.action);
            let is_telling = is_change
                || decisions.get(index + 1).is_some_and(|next| next.action != decision.action);
            if decision.fitting != 0 && (is_telling || index % every == 0) {
                rows.push(Row { episode, tick: decision.tick, right: decision.fitting, memory });
            }
            if is_change {
                (doing, since) = (Some(decision.action), decision.tick);
            }
        }
    }
    let every = rows.len().div_ceil(3 * MOST_ROWS).max(1);
    rows.into_iter().step_by(every).collect()
}
