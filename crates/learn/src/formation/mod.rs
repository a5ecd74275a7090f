//! A team that keeps a formation beside a leader, halts, and reacts to contact.
//!
//! A recording is split into `contexts`. The `parts` of the members are learned in each context by
//! itself, and `switching` learns the conditions that join the contexts under one selector.

mod condition;
mod contexts;
mod parts;
mod places;
mod switching;
mod writing;

use drillmaster_world::{Body, Team, Track};

use self::contexts::{Context, Outing};
use self::parts::{Casting, Movement};
pub(crate) use self::places::Arrangement;
use self::switching::{Contacts, Ending, Estimate, Halts};
use crate::error::Result;
use crate::numeric::to_digits;
use crate::team::{Inducer, Lesson, Proposal};

/// The share of their distance from the leader by which those in a formation miss their places.
const LOOSEST: f64 = 0.4;
/// Seconds of standing at the start that are worth writing down.
const LEAST_DELAY: f64 = 3.0;

/// A team with its members in the order of command that their tracks show: the leader, then the
/// others from the nearest. One that keeps no formation stays as it was given.
pub fn in_order_of_command(team: &Team) -> Team {
    // The order in which the names were given must not matter, even in a tie.
    let mut members = team.members.clone();
    members.sort_unstable();
    let tracks: Vec<&Track> = members.iter().map(|&it| &team.recording.tracks[it]).collect();
    let found = (members.len() > 1).then(|| Arrangement::of(&tracks, team.from, team.to)).flatten();
    let is_formation =
        |it: &Arrangement| it.scatter <= LOOSEST * places::mean_length(&it.places[1..]);
    match found.filter(is_formation) {
        Some(found) => {
            Team { members: found.order.iter().map(|&it| members[it]).collect(), ..team.clone() }
        }
        None => team.clone(),
    }
}

pub(crate) struct Formation;

/// All that goes into the file.
struct Findings {
    tick: f64,
    pace: Estimate,
    /// Seconds before the leader sets out.
    start_delay: f64,
    halts: Option<Halts>,
    contacts: Option<Contacts>,
    casting: Casting,
}

impl Inducer for Formation {
    fn name(&self) -> &'static str {
        "formation and contexts"
    }

    fn propose(&self, lesson: &Lesson<'_>) -> Result<Vec<Proposal>> {
        if lesson.size() < 2 {
            return Ok(Vec::new());
        }
        let outings = lesson.teams().iter().map(|team| Outing::new(team, lesson));
        let mut outings: Vec<Outing<'_>> = outings.collect::<Result<_>>()?;
        outings.retain(|it| !it.spells.is_empty());
        let Some((mut findings, at_waypoints)) = Findings::of(&mut outings, lesson.problem.seed)
        else {
            return Ok(Vec::new());
        };
        let proposal = |it: &Findings| Proposal {
            text: format!("{}\n{}", lesson.preamble(&it.body(lesson.body())), it.text()),
            findings: it.sentences(&outings),
        };
        let mut proposals = vec![proposal(&findings)];
        if let Some(halts) = findings.halts.as_mut().filter(|_| at_waypoints) {
            halts.schedule = None;
            proposals.push(proposal(&findings));
        }
        Ok(proposals)
    }
}

impl Findings {
    /// With halts by the clock, and whether they might as well be at waypoints.
    fn of(outings: &mut [Outing<'_>], seed: u64) -> Option<(Self, bool)> {
        let contacts = Contacts::learn(outings, seed);
        if contacts.is_none() {
            let spells = outings.iter_mut().flat_map(|it| &mut it.spells);
            spells
                .filter(|it| it.context == Context::InContact)
                .for_each(|it| it.context = Context::Halted);
        }
        let pace = parts::pace(outings)?;
        let delays = outings.iter().map(|it| it.seconds(it.spells[0].steps.start));
        let start_delay = delays.reduce(f64::min).filter(|&it| it >= LEAST_DELAY).unwrap_or(0.0);
        let (halts, at_waypoints) = Halts::learn(outings).unzip();
        let (tick, casting) = (outings[0].leader().step, Casting::learn(outings, pace.usual)?);
        Some((
            Self { tick, pace, start_delay, halts, contacts, casting },
            at_waypoints == Some(true),
        ))
    }

    /// One who keeps a place gains on it at the body's speed at most, on top of the leader's.
    fn body(&self, base: Body) -> Body {
        let (pace, top_speed) = (self.pace.usual, self.casting.keeping.top_speed);
        let keeps_pace = |movement| {
            matches!(movement, Movement::Route(None) | Movement::Wait | Movement::FaceEnemy)
        };
        let is_limited = top_speed < 2.0 * pace
            && self.casting.roles[0].iter().all(|it| keeps_pace(it.1.movement));
        let max_speed = if is_limited { to_digits(top_speed, 3) } else { base.max_speed };
        Body { speed: to_digits(pace.max(top_speed - pace), 3), max_speed, ..base }
    }

    fn sentences(&self, outings: &[Outing<'_>]) -> Vec<String> {
        let names = || outings[0].tracks.iter().map(|it| &it.name);
        let round = |it: Estimate| to_digits(it.usual, 3);
        let mut sentences =
            vec![format!("{} leads, at {} m/s.", outings[0].tracks[0].name, round(self.pace))];
        for (name, role) in names().zip(&self.casting.roles) {
            if let Some(Movement::Place(place)) = role.last().map(|it| it.1.movement) {
                let side = if place.x < 0.0 { "left" } else { "right" };
                let end = if place.y > 0.0 { "ahead" } else { "behind" };
                sentences.push(format!(
                    "{name} marches {:.1} m to the {side} and {:.1} m {end}.",
                    place.x.abs(),
                    place.y.abs()
                ));
            }
        }
        sentences.push(match self.casting.keeping.on_trail {
            true => "At a corner the formation bends along the leader's trail.".to_owned(),
            false => "At a corner the formation swings around the leader.".to_owned(),
        });
        if let Some(Halts { length, schedule }) = self.halts {
            let when = schedule.map_or("at each waypoint".to_owned(), |it| {
                format!("after every {} s", round(it.interval))
            });
            let spells = spells(outings, Context::Halted);
            sentences.push(format!("It halts for {} s {when}. Seen {spells}.", round(length)));
        }
        if let Some(Contacts { threat, ending }) = &self.contacts {
            let until = match ending {
                Ending::After(length) => format!("for {} s", round(*length)),
                Ending::When(condition) => format!("until `{condition}`"),
            };
            let spells = spells(outings, Context::InContact);
            sentences
                .push(format!("It is in contact from when `{threat}`, {until}. Seen {spells}."));
        }
        sentences
    }
}

/// How often a context was seen, and the first few times.
fn spells(outings: &[Outing<'_>], context: Context) -> String {
    const LISTED: usize = 6;
    let times = |outing: &Outing<'_>| -> Vec<String> {
        let time = |step: usize| outing.leader().time(step);
        outing
            .spells_of(context)
            .map(|it| format!("{:.0} to {:.0} s", time(it.start), time(it.end)))
            .collect()
    };
    match &outings.iter().flat_map(times).collect::<Vec<_>>()[..] {
        [only] => format!("only once, from {only}, so another rule may fit as well"),
        all if all.len() <= LISTED => format!("{} times: {}", all.len(), all.join(", ")),
        all => format!("{} times, first {}", all.len(), all[..LISTED].join(", ")),
    }
}
