//! Small trees from a table of observations and actions, with no closed-loop run.

mod bits;
mod blends;
mod demonstrations;
mod readings;
mod recordings;
mod rules;
mod search;
mod table;
mod thresholds;

use rayon::prelude::*;

use self::bits::Bits;
pub use self::demonstrations::{Demonstrations, Imitated, MOST_ACTIONS, Observed};
pub(crate) use self::recordings::{Induction, induce_from_recordings};
pub use self::rules::Rules;
use self::search::Search;
pub use self::table::{Readings, Table};
use crate::numeric::{least, seeded};

/// Readings that one search may look at: a few hundredths of a second.
const EFFORT: usize = 80_000_000;

/// The smallest rules that explain a table, with round thresholds.
pub fn induce(table: &Table, max_nodes: usize, seed: u64) -> Rules {
    let rows = Bits::of(table.rows, 0..table.rows);
    let inducer = Inducer { table, rows: &rows, max_nodes, seed };
    inducer.settled(inducer.best(&inducer.starts()))
}

/// Induction over some rows of a table.
#[derive(Clone, Copy)]
struct Inducer<'a> {
    table: &'a Table,
    rows: &'a Bits,
    max_nodes: usize,
    seed: u64,
}

impl Inducer<'_> {
    fn search(&self, strictness: f64) -> Search<'_> {
        Search::new(self.table, self.rows, strictness, self.max_nodes, EFFORT)
    }

    fn errors(&self, rules: &Rules) -> usize {
        rules.errors(self.rows, self.table)
    }

    /// One quick result for each action as the default.
    fn starts(&self) -> Vec<Rules> {
        let actions = (0..self.table.right.len()).into_par_iter();
        actions.map(|action| self.search(1.0).descend(Rules::action(action))).collect()
    }

    /// Rules that leave errors however hard they try are facing noise, and are charged more.
    fn strictness(&self, rules: &Rules) -> f64 {
        if self.errors(rules) * 250 > self.rows.count() { 2.0 } else { 1.0 }
    }

    /// The best that thorough searches from the most promising of `starts` find.
    fn best(&self, starts: &[Rules]) -> Rules {
        let search = self.search(1.0);
        let mut starts = starts.to_vec();
        starts.sort_by(|a, b| search.cost(a).total_cmp(&search.cost(b)));
        let from = |starts: [Rules; 2], strictness: f64| {
            let improve = |(number, start): (usize, Rules)| {
                let random = &mut seeded(self.seed, crate::streams::INDUCTION + number as u64);
                let search = self.search(strictness);
                search.improve(search.descend(start), random)
            };
            let found: Vec<Rules> = starts.into_par_iter().enumerate().map(improve).collect();
            least(found, |rules| self.search(strictness).cost(rules)).expect("there are two")
        };
        let best = from([starts[0].clone(), starts[starts.len().min(2) - 1].clone()], 1.0);
        match self.strictness(&best) {
            1.0 => best,
            strictness => from([best, starts.swap_remove(0)], strictness),
        }
    }

    /// `rules` adapted to these rows, and searched further only if that leaves errors.
    fn improved(&self, rules: Rules, strictness: f64) -> Rules {
        let search = self.search(strictness);
        let adapted = search.descend(rules);
        match self.errors(&adapted) == 0 && adapted.size() < 12 {
            true => adapted,
            false => search.improve(adapted, &mut seeded(self.seed, crate::streams::INDUCTION + 2)),
        }
    }

    fn settled(&self, rules: Rules) -> Rules {
        thresholds::settled(rules, self.rows, self.table)
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::Leaf;

    /// A thermostat with a window sensor: nothing here has a position.
    #[test]
    fn a_table_of_any_hosts_actions_gives_its_rule_with_round_numbers() {
        let random = &mut seeded(3, 0);
        let rows: Vec<(f64, bool)> =
            (0..2000).map(|_| (random.random_range(5.0..35.0), random.random_bool(0.2))).collect();
        let (idle, heat, cool) = (0, 1, 2);
        let action = |&(degrees, is_open): &(f64, bool)| match degrees {
            _ if is_open => idle,
            ..18.0 => heat,
            25.0.. => cool,
            _ => idle,
        };
        let mut table = Table::new(3, &rows.iter().map(|row| 1 << action(row)).collect::<Vec<_>>());
        let degrees: Vec<f64> = rows.iter().map(|row| row.0).collect();
        table.add_condition(Readings::Below(degrees.clone()), 0.0);
        table.add_condition(Readings::Above(degrees), 0.0);
        table.add_condition(Readings::Flags(rows.iter().map(|row| row.1).collect()), 0.0);
        table.add_condition(Readings::Below((0..2000).map(|_| random.random()).collect()), 0.0);

        let rules = induce(&table, 40, 1);
        assert_eq!((rules.errors(&Bits::of(2000, 0..2000), &table), rules.size()), (0, 11));
        let condition = |template, threshold: Option<f64>| Leaf {
            template,
            values: threshold.into_iter().collect(),
        };
        let tree = rules.tree(&table, &condition, &|_| Leaf { template: 9, values: Vec::new() });
        let mut thresholds: Vec<f64> = tree.leaves().flat_map(|leaf| leaf.values.clone()).collect();
        thresholds.sort_by(f64::total_cmp);
        assert_eq!(thresholds, [18.0, 25.0]);
    }
}
