//! How far a team's run is from its recording.

use drillmaster_world::{SAME_TIME, Team, TeamRun, Track, Vec2};
use serde::Serialize;

use crate::course::mean;

/// Meters of error that being in the wrong stance all of the time counts as.
const WRONG_STANCE: f64 = 5.0;
/// The weight of the formation's error. Being late spoils positions more than a wrong formation
/// does, and matters less.
const FORMATION: f64 = 2.0;
/// Meters from the end of its route at which a recorded entity has arrived.
const ARRIVED: f64 = 3.0;

/// A run beside the recording that it started from.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// In order of command.
    pub members: Vec<MemberErrors>,
    /// The root mean square of the meters by which members are off, once the error that all of them
    /// share is taken away.
    pub formation_error: f64,
    /// Seconds from the start until the first recorded member came to the end of the route.
    pub recorded_arrival: Option<f64>,
    /// The same in the run.
    pub arrival: Option<f64>,
}

/// One member's run beside its track, at the recorded rows.
#[derive(Clone, Debug, Serialize)]
pub struct MemberErrors {
    /// Its name.
    pub name: String,
    /// The root mean square of the meters between the two.
    pub position: f64,
    /// The share of rows with the same stance, if stances were recorded.
    pub stance_agreement: Option<f64>,
}

impl Comparison {
    /// The root mean square of the members' position errors, in meters.
    pub fn position(&self) -> f64 {
        let squares: f64 = self.members.iter().map(|it| it.position * it.position).sum();
        (squares / self.members.len() as f64).sqrt()
    }

    /// The mean of the members' stance agreements, if stances were recorded.
    pub fn stance_agreement(&self) -> Option<f64> {
        let shares: Vec<f64> = self.members.iter().filter_map(|it| it.stance_agreement).collect();
        (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64)
    }

    /// The position error, plus twice that of the formation, plus up to 5 m for wrong stances.
    pub fn error(&self) -> f64 {
        self.position()
            + FORMATION * self.formation_error
            + WRONG_STANCE * (1.0 - self.stance_agreement().unwrap_or(1.0))
    }
}

/// Compares a run with its team's tracks. One that ends early stays where it ended.
pub fn compare(team: &Team, run: &TeamRun) -> Comparison {
    let (start, end) = (team.start(), team.end());
    let rows = |track: &Track| track.rows_between(start, end);
    let errors = |(recorded, simulated): (&Track, &Track)| {
        let (mut squares, mut same, mut stances) = (0.0, 0.0, 0.0);
        for row in rows(recorded) {
            let time = recorded.times[row];
            squares += (simulated.position_at(time) - recorded.positions[row]).length_squared();
            if let Some(stance) = recorded.stances.get(row).copied().flatten() {
                let tick = simulated.times.partition_point(|&it| it <= time + SAME_TIME).max(1) - 1;
                same += f64::from(u8::from(simulated.stances[tick] == Some(stance)));
                stances += 1.0;
            }
        }
        MemberErrors {
            name: recorded.name.clone(),
            position: (squares / rows(recorded).len().max(1) as f64).sqrt(),
            stance_agreement: (stances > 0.0).then_some(same / stances),
        }
    };
    let arrival = |track: &Track| {
        let route = team.route.as_ref()?;
        let places = route.places_of(&track.positions[rows(track)]);
        let row = places.iter().position(|&place| place >= route.length() - ARRIVED)?;
        Some(track.times[rows(track).start + row] - start)
    };
    Comparison {
        members: team.tracks().zip(&run.tracks).map(errors).collect(),
        formation_error: formation_error(team, run),
        recorded_arrival: team.tracks().filter_map(arrival).reduce(f64::min),
        arrival: run.arrival.map(|time| time - start),
    }
}

fn formation_error(team: &Team, run: &TeamRun) -> f64 {
    let leader = &team.recording.tracks[team.members[0]];
    let (mut squares, mut count) = (0.0, 0);
    for &time in &leader.times[leader.rows_between(team.start(), team.end())] {
        let recorded = team.tracks().zip(&run.tracks).filter(|it| it.0.gap_at(time).is_finite());
        let misses: Vec<Vec2> =
            recorded.map(|it| it.1.position_at(time) - it.0.position_at(time)).collect();
        let shared = mean(misses.iter().copied());
        squares += misses.iter().map(|&it| (it - shared).length_squared()).sum::<f64>();
        count += misses.len();
    }
    (squares / count.max(1) as f64).sqrt()
}
