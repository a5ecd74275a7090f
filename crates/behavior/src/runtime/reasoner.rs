//! Choosing among scored options, and the gauges that scores and modes read.

use std::hint::select_unpredictable;

use super::control::{DETAIL, Reasoner, Scoring, Table};
use super::program::{Program, is_true};
use super::sheet::{Entry, LARGE, MEDIUM, Registers, SMALL, Sheet};
use super::ticker::{Displaced, Ticker, Turn};
use super::trace::{Finding, Tracer};
use super::{Host, Status};

/// Greater scores count as this, so that sums stay finite and infinite scores tie.
const GREATEST_SCORE: f64 = 1e300;

/// The choice among the options that have been scored so far.
#[derive(Default)]
struct Ballot {
    /// The option and its candidate.
    leader: Option<(usize, f64)>,
    /// The sum of the scores in a draw, and else the best.
    weight: f64,
}

impl<H: Host, T: Tracer> Ticker<'_, H, T> {
    pub(super) fn reasoner(&mut self, reasoner: &Reasoner, turn: Turn<'_>) -> Status {
        let running = self.running(turn.tables).map(|index| &turn.tables[index]);
        if let Some(table) = running
            && (self.is_committed(table)
                || !self.has_passed(reasoner.every, self.words[turn.memory]))
        {
            return self.tick(table, turn.displaced);
        }
        self.words[turn.memory] = self.host.now();
        self.tracer.forget(turn.step..turn.step + 1);
        let mut ballot = Ballot::default();
        match &reasoner.sheet {
            Some(sheet) => match sheet.initial.len() {
                SMALL => self.score_all::<SMALL>(reasoner, sheet, turn, &mut ballot),
                MEDIUM => self.score_all::<MEDIUM>(reasoner, sheet, turn, &mut ballot),
                _ => self.score_all::<LARGE>(reasoner, sheet, turn, &mut ballot),
            },
            None => (0..turn.tables.len())
                .for_each(|index| self.score(reasoner, index, turn, &mut ballot)),
        }
        for (index, table) in turn.tables.iter().enumerate() {
            if (T::IS_ON || table.cursor(self.words).is_some())
                && ballot.leader != Some((index, self.words[table.word(DETAIL)]))
            {
                self.halt(table);
            }
            *self.mark(table) = 0.0;
        }
        let Some((index, candidate)) = ballot.leader else { return Status::Failure };
        let table = &turn.tables[index];
        (*self.mark(table), self.words[table.word(DETAIL)]) = (1.0, candidate);
        let candidate = reasoner.options[index].candidates.is_some().then_some(candidate);
        self.note_about(turn.step, table, Finding::Chosen { candidate });
        self.tick(table, turn.displaced)
    }

    #[inline(never)]
    fn score_all<const N: usize>(
        &mut self,
        reasoner: &Reasoner,
        sheet: &Sheet,
        turn: Turn<'_>,
        ballot: &mut Ballot,
    ) {
        let mut registers = Registers::<N>::of(sheet);
        registers.fill(sheet, self.program, self.words, self.host);
        for (index, option) in sheet.options.iter().enumerate() {
            let (table, mut score) = (&option.table, registers.score(option));
            if self.is_marked(table) {
                score = self.with_inertia(score, reasoner);
            }
            self.note_about(turn.step, table, Finding::Scored { score, candidate: None });
            self.cast(ballot, (index, 0.0), score, reasoner);
        }
    }

    /// Enters one option in the ballot, once for each of its candidates.
    fn score(&mut self, reasoner: &Reasoner, index: usize, turn: Turn<'_>, ballot: &mut Ballot) {
        let (table, Scoring { score, candidates }): (&Table, _) =
            (&turn.tables[index], &reasoner.options[index]);
        let incumbent = self.words[table.word(DETAIL)];
        for rank in 1..=candidates.as_ref().map_or(1, |candidates| candidates.up_to) {
            let candidate = candidates.as_ref().map_or(0.0, |candidates| {
                self.words[candidates.rank as usize] = f64::from(rank);
                self.value(candidates.among)
            });
            if candidate.is_nan() {
                break;
            }
            self.words[table.word(DETAIL)] = candidate;
            let mut score = self.value(*score);
            if self.is_marked(table) && candidate == incumbent {
                score = self.with_inertia(score, reasoner);
            }
            self.note_about(
                turn.step,
                table,
                Finding::Scored { score, candidate: candidates.is_some().then_some(candidate) },
            );
            self.cast(ballot, (index, candidate), score, reasoner);
        }
        self.words[table.word(DETAIL)] = incumbent;
    }

    #[inline]
    fn with_inertia(&mut self, score: f64, reasoner: &Reasoner) -> f64 {
        score * (1.0 + at_least_zero(self.value(reasoner.inertia)))
    }

    #[inline]
    fn cast(&mut self, ballot: &mut Ballot, choice: (usize, f64), score: f64, reasoner: &Reasoner) {
        let score = at_least_zero(score).min(GREATEST_SCORE);
        if reasoner.draws && score > 0.0 {
            // Taking the lead with its share of the sum so far leaves each option with u / Σu.
            ballot.weight += score;
            if self.draw() < score / ballot.weight {
                ballot.leader = Some(choice);
            }
        } else if score > ballot.weight {
            *ballot = Ballot { leader: Some(choice), weight: score };
        }
    }
}

impl Program {
    /// The first tick of a reasoner with a plain sheet, without a trace. Nothing runs below a
    /// control that starts, so nothing needs halting.
    #[inline(never)]
    pub(super) fn start_best_option(
        &self,
        sheet: &Sheet,
        displaced: Option<&Displaced<'_>>,
        words: &mut [f64],
        host: &mut impl Host,
    ) -> Status {
        let best = match sheet.initial.len() {
            SMALL => self.best_option::<SMALL>(sheet, words, host),
            _ => self.best_option_of_many(sheet, words, host),
        };
        // Every mark is written, since later loads would wait to learn the address of a single one.
        for option in &sheet.options {
            let is_best = best.is_some_and(|best| std::ptr::eq(best, option));
            words[option.mark as usize] =
                f64::from_bits(select_unpredictable(is_best, 1_f64.to_bits(), 0));
        }
        let Some(Entry { table, action, .. }) = best else { return Status::Failure };
        match action {
            Some(action) => self.start_lone_action(table, action, displaced, words, host),
            None => Ticker { program: self, words, host, tracer: &mut () }.tick(table, displaced),
        }
    }

    #[inline(always)]
    fn best_option<'s, const N: usize>(
        &self,
        sheet: &'s Sheet,
        words: &[f64],
        host: &mut impl Host,
    ) -> Option<&'s Entry> {
        let mut registers = Registers::<N>::of(sheet);
        registers.fill(sheet, self, words, host);
        // Which option leads is as good as random, so no branch depends on it.
        let (mut leader, mut best) = (None, 0.0);
        for option in &sheet.options {
            let score = registers.score(option);
            leader = select_unpredictable(score > best, Some(option), leader);
            best = if score > best { score } else { best };
        }
        if best > GREATEST_SCORE {
            return sheet.options.iter().find(|option| registers.score(option) >= GREATEST_SCORE);
        }
        leader
    }

    #[inline(never)]
    fn best_option_of_many<'s>(
        &self,
        sheet: &'s Sheet,
        words: &[f64],
        host: &mut impl Host,
    ) -> Option<&'s Entry> {
        match sheet.initial.len() {
            MEDIUM => self.best_option::<MEDIUM>(sheet, words, host),
            _ => self.best_option::<LARGE>(sheet, words, host),
        }
    }

    #[inline(never)]
    pub(super) fn update_gauges(&self, words: &mut [f64], host: &mut impl Host) {
        let now = host.now();
        for gauge in &self.gauges {
            let elapsed =
                at_least_zero(now - std::mem::replace(&mut words[gauge.updated as usize], now));
            let mut level = at_least_zero(words[gauge.value as usize]);
            if !is_true(self.value(gauge.hold, words, host)) {
                level *=
                    libm::exp2(-at_least_zero(elapsed / self.value(gauge.half_life, words, host)));
                level = at_least_zero(
                    level - at_least_zero(elapsed * self.value(gauge.fade, words, host)),
                );
            }
            for raise in &gauge.raises {
                let holds = is_true(self.value(raise.when, words, host));
                let times = raise.held.map_or(elapsed, |held| {
                    1.0 - std::mem::replace(&mut words[held as usize], f64::from(holds))
                });
                if holds {
                    let amount = times * self.value(raise.amount, words, host);
                    level += if amount.is_nan() { 0.0 } else { amount };
                }
            }
            level = at_least_zero(level).min(gauge.limit);
            words[gauge.value as usize] = level;
            for mode in &gauge.modes {
                let was_on = is_true(words[mode.is_on as usize]);
                let is_on =
                    level >= self.value(if was_on { mode.until } else { mode.from }, words, host);
                words[mode.is_on as usize] = f64::from(is_on);
                if is_on != was_on {
                    host.notice(super::Notice::Switched {
                        gauge: &gauge.name,
                        level,
                        mode: &mode.name,
                        is_on,
                    });
                }
            }
            host.notice(super::Notice::Gauged(&gauge.name));
        }
    }
}

/// Unknown counts as zero too.
fn at_least_zero(value: f64) -> f64 {
    if value > 0.0 { value } else { 0.0 }
}
