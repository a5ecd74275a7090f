//! Who follows whom, and who moves as a team, from positions alone.

mod neighbors;
mod relation;

use std::ops::RangeInclusive;

use drillmaster_world::{Recording, Track, Vec2};
use rayon::prelude::*;

use self::relation::{Company, Pursuit, Way};
use crate::course::Course;
use crate::formation::Arrangement;
use crate::numeric::{least, quantile};

/// Seconds between two steps of a course at the least, and the most steps of one.
const FINEST_STEP: f64 = 0.25;
const MOST_STEPS: f64 = 20_000.0;
/// Nats of evidence that are asked for beyond what the number of entities calls for.
const MARGIN: f64 = 5.5;
/// The members of a file that can count as a team, and how unsteady their distances may be.
const TEAM_IN_FILE: RangeInclusive<usize> = 3..=12;
const STEADY: f64 = 0.1;
/// Times its widest gap within which another belongs to the same file as a group.
const OPEN: f64 = 3.0;
/// Times its usual gap beyond which a link of a file is doubted.
const WIDE: f64 = 1.75;

/// What was found in a recording. Entities are indices of its tracks.
#[derive(Clone, Debug, Default)]
pub struct Structure {
    /// Those who move together, each in a place of its own.
    pub teams: Vec<FoundTeam>,
    /// Those who follow one another, and are in no team.
    pub files: Vec<File>,
}

/// Entities that move together.
#[derive(Clone, Debug)]
pub struct FoundTeam {
    /// In order of command, each with its meters right and ahead of the leader on the march.
    pub members: Vec<(usize, Vec2)>,
    /// Mean meters by which they miss those places.
    pub scatter: f64,
    /// How much of the changes in velocity neighbors share, from 0 to 1.
    pub likeness: f64,
    /// Whether another leader would fit the tracks nearly as well.
    pub is_leader_doubtful: bool,
    /// Who follows whom, if they go in single file.
    pub links: Vec<Link>,
}

/// Entities of which each follows the one before.
#[derive(Clone, Debug)]
pub struct File {
    /// From the front. In a ring the first one's target is the last one's subject.
    pub links: Vec<Link>,
}

/// One entity behind another.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The one behind.
    pub subject: usize,
    /// The one ahead.
    pub target: usize,
    /// The share of the subject's way on which it is behind the target.
    pub share: f64,
    /// Median meters between them.
    pub distance: f64,
    /// Seconds after which it passes where the target was; none if it heads straight for it.
    pub lag: Option<f64>,
    /// How much of the changes in velocity they share, from 0 to 1.
    pub likeness: f64,
    /// Whether the gap is so wide for its file that someone unrecorded may be in it.
    pub is_wide: bool,
}

impl File {
    /// Whether the first follows the last.
    pub fn is_ring(&self) -> bool {
        self.links[0].target == self.links[self.links.len() - 1].subject
    }

    /// Its entities from the front, each once.
    pub fn order(&self) -> Vec<usize> {
        let last = self.links.last().map(|link| link.subject).filter(|_| !self.is_ring());
        self.links.iter().map(|link| link.target).chain(last).collect()
    }
}

/// Finds the teams and files of a recording between two times. Names play no part.
pub fn structure(recording: &Recording, from: f64, to: f64) -> Structure {
    let course = |(index, track): (usize, &Track)| {
        let (start, end) = (track.times[0].max(from), track.times[track.times.len() - 1].min(to));
        let step = track.usual_interval().max(FINEST_STEP).max((end - start) / MOST_STEPS);
        let count = ((end - start) / step) as usize + 1;
        let course = (count >= 8).then(|| Course::new(track, start, step, count))?;
        (course.pace > 0.0).then_some((index, course))
    };
    let (tracks, courses): (Vec<usize>, Vec<Course>) =
        recording.tracks.par_iter().enumerate().filter_map(course).unzip();
    let Relations { companies, pursuits } = Relations::among(&courses);
    let files = files(&pursuits, &tracks);
    let mut is_in_team = vec![false; recording.tracks.len()];
    let team = |group: &Vec<usize>| {
        let members: Vec<usize> = group.iter().map(|&it| tracks[it]).collect();
        let within = |it: &usize| pursuits[*it].filter(|it| group.binary_search(&it.0).is_ok());
        let behind: Vec<Pursuit> = group.iter().filter_map(within).map(|it| it.1).collect();
        let is_file = behind.len() + 1 >= group.len();
        let is_steady = behind.len() < group.len()
            && TEAM_IN_FILE.contains(&group.len())
            && quantile(behind.iter().map(|it| it.unsteadiness), 0.5) <= Some(STEADY);
        let is_inside = |link: &&Link| {
            [link.subject, link.target].iter().all(|it| members.binary_search(it).is_ok())
        };
        // A file that has come apart here is still a file.
        let is_torn = !is_file && behind.len() + 1 + group.len() / 6 >= group.len();
        // Nor is a steady part of a longer file a team.
        let widest = quantile(behind.iter().map(|it| it.distance), 1.0).unwrap_or(0.0);
        let is_outlet = |(subject, pursuit): (usize, &Option<(usize, Pursuit)>)| {
            let is_member = |it: usize| group.binary_search(&it).is_ok();
            pursuit.is_some_and(|(target, it)| {
                is_member(subject) != is_member(target) && it.distance <= OPEN * widest
            })
        };
        if is_torn || is_file && (!is_steady || pursuits.iter().enumerate().any(is_outlet)) {
            return None;
        }
        let own: Vec<&Track> = members.iter().map(|&it| &recording.tracks[it]).collect();
        let arrangement = Arrangement::of(&own, from, to)?;
        let likenesses = group.iter().flat_map(|&it| &companies[it]).map(|it| it.1.likeness);
        Some(FoundTeam {
            members: arrangement
                .order
                .iter()
                .map(|&it| members[it])
                .zip(arrangement.places)
                .collect(),
            scatter: arrangement.scatter,
            likeness: quantile(likenesses, 0.5)?,
            is_leader_doubtful: arrangement.is_leader_doubtful,
            links: files
                .iter()
                .filter(|_| is_file)
                .flat_map(|it| &it.links)
                .filter(is_inside)
                .copied()
                .collect(),
        })
    };
    let teams: Vec<FoundTeam> = groups(&companies).par_iter().filter_map(team).collect();
    teams.iter().flat_map(|team| &team.members).for_each(|it| is_in_team[it.0] = true);
    let outside =
        |(index, pursuit): (usize, &Option<_>)| pursuit.filter(|_| !is_in_team[tracks[index]]);
    let pursuits: Vec<_> = pursuits.iter().enumerate().map(outside).collect();
    Structure { teams, files: self::files(&pursuits, &tracks) }
}

/// By course.
struct Relations {
    companies: Vec<Vec<(usize, Company)>>,
    /// The nearest one that it follows.
    pursuits: Vec<Option<(usize, Pursuit)>>,
}

impl Relations {
    fn among(courses: &[Course]) -> Self {
        let ways: Vec<Way<'_>> = courses.par_iter().map(Way::new).collect();
        let needed = libm::log(courses.len() as f64) + MARGIN;
        let relate = |(way, near): (&Way<'_>, Vec<usize>)| {
            let company = |&other: &usize| Some((other, way.company(&ways[other], needed)?));
            let pursuit = |&other: &usize| Some((other, way.pursuit(&ways[other], needed)?));
            (
                near.iter().filter_map(company).collect(),
                least(near.iter().filter_map(pursuit), |it| it.1.distance),
            )
        };
        let (companies, pursuits) =
            ways.par_iter().zip(neighbors::frequent_neighbors(courses)).map(relate).unzip();
        Self { companies, pursuits }
    }
}

/// The sets, each in order, that company joins. Two teams side by side stay two.
fn groups(companies: &[Vec<(usize, Company)>]) -> Vec<Vec<usize>> {
    let nearest = |own: &Vec<(usize, Company)>| {
        own.iter().map(|it| it.1.distance).fold(f64::INFINITY, f64::min)
    };
    let nearest: Vec<f64> = companies.iter().map(nearest).collect();
    let mut joined = vec![Vec::new(); companies.len()];
    for (one, own) in companies.iter().enumerate() {
        for &(other, company) in own {
            if company.closest <= 3.0 * nearest[one].max(nearest[other]) {
                joined[one].push(other);
                joined[other].push(one);
            }
        }
    }
    let mut groups = Vec::new();
    for first in 0..joined.len() {
        let (mut group, mut open) = (Vec::new(), vec![first]);
        while let Some(next) = open.pop() {
            group.extend((!joined[next].is_empty()).then_some(next));
            open.append(&mut joined[next]);
        }
        group.sort_unstable();
        groups.extend((group.len() > 1).then_some(group));
    }
    groups
}

/// The chains and rings of some pursuits. Where two follow one, the farther begins another file.
fn files(pursuits: &[Option<(usize, Pursuit)>], tracks: &[usize]) -> Vec<File> {
    let mut next: Vec<Option<(usize, f64)>> = vec![None; pursuits.len()];
    for (subject, pursuit) in pursuits.iter().enumerate() {
        if let Some((target, pursuit)) = pursuit
            && next[*target].is_none_or(|it| pursuit.distance < it.1)
        {
            next[*target] = Some((subject, pursuit.distance));
        }
    }
    let is_second = |subject: &usize| {
        pursuits[*subject].is_some_and(|(target, _)| {
            pursuits[target].is_none() || next[target].is_some_and(|it| it.0 != *subject)
        })
    };
    let (mut left, mut files) = (pursuits.to_vec(), Vec::new());
    for first in (0..left.len()).filter(is_second).chain(0..left.len()) {
        let (mut links, mut at) = (Vec::new(), Some(first));
        while let Some((subject, (target, pursuit))) =
            at.and_then(|it| Some((it, left[it].take()?)))
        {
            let Pursuit { share, distance, lag, likeness, .. } = pursuit;
            at = next[subject].map(|it| it.0);
            let (subject, target) = (tracks[subject], tracks[target]);
            links.push(Link { subject, target, share, distance, lag, likeness, is_wide: false });
        }
        let Some(usual) = quantile(links.iter().map(|it| it.distance), 0.4) else { continue };
        let can_tell = links.len() >= 4;
        links.iter_mut().for_each(|it| it.is_wide = can_tell && it.distance > WIDE * usual);
        files.push(File { links });
    }
    files
}
