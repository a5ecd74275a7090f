//! Where a member's moves end: some way past its own place or another's, in waypoints or meters.

use drillmaster_world::Polyline;

use crate::numeric::{least, quantile, to_digits};
use crate::team::record::{Record, Stay};
use crate::team::route::usual_aside;
use crate::team::words::{self, Sense, amount};

/// Meters by which a halt may be beyond or short of the waypoint that it belongs to.
const BY_A_WAYPOINT: f64 = 5.0;
/// The cosine of the least turn that is a bend: 10°.
const BEND: f64 = 0.985;

#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    /// The member from whose place it counts, if not from its own.
    from: Option<usize>,
    pub(super) is_in_waypoints: bool,
    ahead: f64,
    /// Meters past the waypoint, and to the right of the route.
    beyond: f64,
    aside: f64,
    /// The mean meters by which it misses the recorded halts.
    miss: f64,
}

/// The goal of each member that moves. All count in the same unit.
pub(super) fn fit_all(records: &[Record], has_given_routes: bool) -> Vec<Option<Goal>> {
    let all = |is_in_waypoints| -> Vec<Option<Goal>> {
        let fit = |(own, record)| Goal::fit(record, own, records.len(), is_in_waypoints);
        records.iter().enumerate().map(fit).collect()
    };
    let (in_waypoints, in_meters) = (all(true), all(false));
    let miss =
        |goals: &[Option<Goal>]| goals.iter().flatten().map(|it| it.miss).fold(0.0, f64::max);
    // An inferred route has a waypoint at every halt, which proves nothing unless it bends there.
    let are_waypoints_real = has_given_routes || records[0].routes.iter().all(|it| bends_often(it));
    let is_better = miss(&in_waypoints) < miss(&in_meters) + tolerance(&records[0]);
    if are_waypoints_real && is_better { in_waypoints } else { in_meters }
}

/// Meters of a miss that may be noise.
fn tolerance(record: &Record) -> f64 {
    record.noise.max(0.5)
}

fn bends_often(route: &Polyline) -> bool {
    let directions: Vec<_> = route.places().iter().map(|&place| route.direction(place)).collect();
    3 * directions.windows(2).filter(|it| it[0].dot(it[1]) < BEND).count() >= directions.len()
}

impl Goal {
    fn fit(record: &Record, own: usize, size: usize, is_in_waypoints: bool) -> Option<Self> {
        let along = record.values(Sense::Along);
        // A recording may end in the middle of a move.
        let is_whole = |it: &(&Stay, &Stay)| it.1.from < it.1.to || record.is_at_end(it.1);
        let moves: Vec<(&Stay, &Stay)> = record.moves().filter(is_whole).collect();
        let length = quantile(moves.iter().map(|it| along[it.1.to] - along[it.0.to]), 0.5)?;
        let has_inner = moves.iter().any(|it| !record.is_at_end(it.1));
        let inner = || moves.iter().filter(|it| !(has_inner && record.is_at_end(it.1)));
        let route = |stay: &Stay| &record.routes[stay.run];
        let halts =
            inner().filter(|it| it.1.run == moves[0].1.run).map(|it| (along[it.1.to], it.1.point));
        let aside = (10.0 * usual_aside(route(moves[0].1), halts)).round() / 10.0;
        let counted = |stay: &Stay, place: f64| match is_in_waypoints {
            true => route(stay).progress(place).round(),
            false => place,
        };
        let past_waypoint = |stay: &Stay| {
            along[stay.to] - route(stay).place_of_waypoint(route(stay).progress(along[stay.to]))
        };
        let noticeable =
            |meters: f64| if meters.abs() > tolerance(record) { to_digits(meters, 3) } else { 0.0 };
        let [least_past, usual, most_past] =
            [0.1, 0.5, 0.9].map(|share| quantile(inner().map(|it| past_waypoint(it.1)), share));
        // Beside a corner, a halt seems short of it or past it by turns.
        let is_steady = most_past? - least_past? < usual?.abs() && usual?.abs() > aside.abs();
        let beyond = if is_steady { usual? } else { 0.0 };
        let beyond = noticeable((2.0 * beyond).round() / 2.0).clamp(-BY_A_WAYPOINT, BY_A_WAYPOINT);
        let counted_from = |from: Option<usize>| {
            let leads = from.map(|other| record.values(Sense::Lead(other)));
            let base =
                |stay: &Stay| counted(stay, along[stay.to] - leads.map_or(0.0, |it| it[stay.to]));
            let gains = inner().map(|it| counted(it.1, along[it.1.to]) - base(it.0));
            let gains: Vec<f64> = gains.filter(|it| it.is_finite()).collect();
            let ahead = match is_in_waypoints {
                true => quantile(gains, 0.5)?,
                false if gains.is_empty() => return None,
                false => noticeable(gains.iter().sum::<f64>() / gains.len() as f64),
            };
            let miss = |&(before, after): &(&Stay, &Stay)| {
                let (route, goal) = (route(after), base(before) + ahead);
                let goal =
                    if is_in_waypoints { route.place_of_waypoint(goal) + beyond } else { goal };
                (goal.min(route.length()) - along[after.to]).abs().min(length.abs() / 2.0)
            };
            let miss = moves.iter().map(miss).sum::<f64>() / moves.len() as f64;
            Some(Self { from, is_in_waypoints, ahead, beyond, aside, miss })
        };
        // Counting from another's place keeps the team together however the run begins.
        let bases = (0..size).filter(|&other| other != own).map(Some).chain([None]);
        let cost =
            |goal: &Self| goal.miss + if goal.from.is_none() { tolerance(record) } else { 0.0 };
        least(bases.filter_map(counted_from), cost)
    }

    /// The action that goes there.
    pub(super) fn text(&self, size: usize, pace: &str) -> String {
        let (action, measure, unit) = match self.is_in_waypoints {
            true => ("advance_to_waypoint", "progress", ""),
            false => ("advance", "along", "m"),
        };
        let who =
            self.from.map_or(String::new(), |other| format!(", {}", words::member(other, size)));
        let mut text = format!("{action}(route, {measure}(route{who})");
        if self.ahead != 0.0 {
            let sign = if self.ahead < 0.0 { '-' } else { '+' };
            text += &format!(" {sign} {}", amount(self.ahead.abs(), unit));
        }
        text += &format!(", {pace}");
        let beyond = if self.is_in_waypoints { self.beyond } else { 0.0 };
        for (name, meters) in [("aside", self.aside), ("beyond", beyond)] {
            if meters != 0.0 {
                text += &format!(", {name}: {}", amount(meters, "m"));
            }
        }
        text + ")"
    }

    /// For a report.
    pub(super) fn describe(&self, names: &[&str]) -> String {
        let unit = match (self.is_in_waypoints, self.ahead.abs() == 1.0) {
            (true, true) => "waypoint",
            (true, false) => "waypoints",
            (false, _) => "m",
        };
        let way = amount(self.ahead.abs(), unit);
        let place = match self.from.map(|other| names[other]) {
            None => format!("{way} farther on"),
            Some(other) if self.ahead == 0.0 => format!("level with {other}"),
            Some(other) if self.ahead < 0.0 => format!("{way} short of {other}"),
            Some(other) => format!("{way} past {other}"),
        };
        format!(
            "Each move ends {place}; that misses the recorded halts by {:.1} m on average.",
            self.miss
        )
    }
}
