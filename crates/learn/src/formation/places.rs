//! Who leads a team, and the places that the others keep.
//!
//! Each member is tried as the leader: the others are steered toward steady places beside it, as
//! `keep_place` would, and the one beside whom that comes closest to their tracks wins.

use drillmaster_world::{Track, Trail, Vec2};

use crate::course::{Course, mean, median, seen_along};
use crate::numeric::{least, quantile};

/// The most members that are tried as the leader, those in front first.
const MOST_TRIED: usize = 12;
/// Seconds between two steps at the least, and the most steps, in choosing a leader.
const FINEST_STEP: f64 = 0.5;
const MOST_STEPS: f64 = 4000.0;
/// Meters of error below which one fit is no better than another.
const NEGLIGIBLE: f64 = 0.05;
/// The difference in cost below which two leaders are hard to tell apart.
const CLOSE_CALL: f64 = 0.15;
/// Meters to the side, for each meter ahead or behind, within which a place is in single file.
const IN_FILE: f64 = 0.2;
/// How much keeping its pace in turns speaks for a leader, against the fit of one follower.
const PIVOT_WEIGHT: f64 = 1.5;

/// How followers steer toward their places.
#[derive(Clone, Copy, Debug)]
pub(super) struct Keeping {
    pub(super) on_trail: bool,
    /// Seconds.
    pub(super) response: f64,
    /// Meters per second.
    pub(super) top_speed: f64,
}

/// The leader's course, as followers go by it.
pub(super) struct Guide<'a> {
    pub(super) course: &'a Course,
    pub(super) headings: Vec<Vec2>,
    trail: Vec<Vec2>,
    /// By step, how many points the trail has.
    trail_lengths: Vec<usize>,
}

impl<'a> Guide<'a> {
    /// None if it never moves.
    pub(super) fn new(course: &'a Course, track: &Track) -> Option<Self> {
        let moving =
            |index: usize| course.velocities[index].direction().filter(|_| course.is_moving(index));
        let mut heading = (0..course.len()).find_map(moving)?;
        let (mut headings, mut trail, mut trail_lengths) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..course.len() {
            heading =
                moving(index).or_else(|| track.heading_at(course.time(index))).unwrap_or(heading);
            if index == 0 || course.is_moving(index) {
                Trail::extend(&mut trail, course.points[index]);
            }
            headings.push(heading);
            trail_lengths.push(trail.len());
        }
        Some(Self { course, headings, trail, trail_lengths })
    }

    /// A place, and the direction of travel there, at each of some steps.
    fn marks(&self, steps: &[usize], place: Vec2, on_trail: bool) -> Vec<(Vec2, Vec2)> {
        let mark = |&step: &usize| {
            let points = &self.trail[..if on_trail { self.trail_lengths[step] } else { 0 }];
            Trail { points, forgotten: 0 }.place_beside(
                self.course.points[step],
                self.headings[step],
                place,
            )
        };
        steps.iter().map(mark).collect()
    }

    /// The median of where a follower is at some steps, right and ahead.
    pub(super) fn usual_place(&self, follower: &Course, steps: &[usize]) -> Option<Vec2> {
        let place = |&step: &usize| {
            seen_along(self.headings[step], follower.points[step] - self.course.points[step])
        };
        median(&steps.iter().filter(|&&it| follower.is_seen[it]).map(place).collect::<Vec<_>>())
    }

    /// By how much a follower is right and ahead of one who steers for a place, at those of
    /// `steps` where it was seen. Each run of steps begins from the follower's own position.
    pub(super) fn misses(
        &self,
        follower: &Course,
        steps: &[usize],
        place: Vec2,
        keeping: Keeping,
    ) -> Vec<Vec2> {
        let (mut here, mut next, mut misses) = (Vec2::ZERO, usize::MAX, Vec::new());
        let marks = self.marks(steps, place, keeping.on_trail);
        for (&step, (mark, direction)) in
            steps.iter().zip(marks).filter(|it| follower.is_seen[*it.0])
        {
            here = if step == next { here } else { follower.points[step] };
            misses.push(seen_along(direction, follower.points[step] - here));
            let pace = if self.course.is_moving(step) {
                self.course.velocities[step].length()
            } else {
                0.0
            };
            let velocity =
                direction * pace + (mark - here) * (1.0 / keeping.response.max(follower.step));
            here += velocity * (follower.step * (keeping.top_speed / velocity.length()).min(1.0));
            next = step + 1;
        }
        misses
    }

    /// A place moved to where steering for it comes closest to a follower, and the mean miss.
    pub(super) fn fit(
        &self,
        follower: &Course,
        steps: &[usize],
        start: Vec2,
        keeping: Keeping,
    ) -> (Vec2, f64) {
        let misses = self.misses(follower, steps, start, keeping);
        let shift = median(&misses).unwrap_or_default();
        let near: Vec<Vec2> = misses.iter().map(|&it| it - shift).collect();
        // The mean is more exact than the median, once the swings at corners are left out.
        let limit = quantile(near.iter().map(|it| it.length()), 0.8).unwrap_or(0.0);
        (
            start + shift + mean(near.iter().copied().filter(|it| it.length() <= limit)),
            mean_length(&near),
        )
    }
}

pub(super) fn mean_length(vectors: &[Vec2]) -> f64 {
    vectors.iter().map(|it| it.length()).sum::<f64>() / vectors.len().max(1) as f64
}

/// A team's order of command, and its places on the march.
#[derive(Clone, Debug)]
pub(crate) struct Arrangement {
    /// Indices of the tracks: the leader, then the others from the nearest, right before left.
    pub(crate) order: Vec<usize>,
    /// In that order, meters right and ahead of the leader.
    pub(crate) places: Vec<Vec2>,
    /// Mean meters by which followers miss their places.
    pub(crate) scatter: f64,
    pub(crate) is_leader_doubtful: bool,
}

impl Arrangement {
    /// None unless the tracks move, and were recorded together between the two times.
    pub(crate) fn of(tracks: &[&Track], from: f64, to: f64) -> Option<Self> {
        let start = tracks.iter().map(|it| it.times[0]).fold(from, f64::max);
        let end =
            tracks.iter().map(|it| it.times[it.times.len() - 1]).fold(start, f64::max).min(to);
        let step = tracks[0].usual_interval().max(FINEST_STEP).max((end - start) / MOST_STEPS);
        let count = ((end - start) / step) as usize + 1;
        let courses: Vec<Course> =
            tracks.iter().map(|it| Course::new(it, start, step, count)).collect();
        let centers: Vec<Vec2> =
            (0..count).map(|step| mean(courses.iter().map(|it| it.points[step]))).collect();
        let lead = |course: &Course| -> f64 {
            (0..count)
                .map(|step| (course.points[step] - centers[step]).dot(course.velocities[step]))
                .sum()
        };
        let mut candidates: Vec<(usize, f64)> = courses.iter().map(lead).enumerate().collect();
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        candidates.truncate(if tracks.len() > 4 * MOST_TRIED { 1 } else { MOST_TRIED });
        let turns = turn_rates(&courses);
        let radii = (0..count).flat_map(|step| courses.iter().map(move |it| (it, step)));
        let radius =
            quantile(radii.map(|(it, step)| it.points[step].distance(centers[step])), 0.5)?;
        let led = |&(leader, _): &(usize, f64)| {
            let (arrangement, cost) = Self::led_by(leader, &courses, tracks[leader])?;
            let aside = distance_from_pivot(&courses[leader], &turns);
            Some((arrangement, cost + PIVOT_WEIGHT * libm::log(aside + 0.2 * radius + NEGLIGIBLE)))
        };
        let mut fits: Vec<(Self, f64)> = candidates.iter().filter_map(led).collect();
        fits.sort_by(|a, b| a.1.total_cmp(&b.1));
        let is_leader_doubtful = fits.get(1).is_none_or(|second| second.1 - fits[0].1 < CLOSE_CALL);
        // Where each follows the one ahead, misses add up along the file, and its middle fits best.
        let head = fits.first()?.0.head_of_file();
        let best = fits.iter().position(|it| Some(it.0.order[0]) == head).unwrap_or(0);
        Some(Self { is_leader_doubtful, ..fits.swap_remove(best).0 })
    }

    /// The one in front, if all walk in single file.
    fn head_of_file(&self) -> Option<usize> {
        let is_file = self.places.iter().all(|it| it.x.abs() <= IN_FILE * it.y.abs());
        let front = least(0..self.places.len(), |&rank| -self.places[rank].y)?;
        is_file.then_some(self.order[front])
    }

    /// With its cost.
    fn led_by(leader: usize, courses: &[Course], track: &Track) -> Option<(Self, f64)> {
        let guide = Guide::new(&courses[leader], track)?;
        let (course, others) = (guide.course, (0..courses.len()).filter(|&it| it != leader));
        let steps: Vec<usize> = (0..course.len()).filter(|&it| course.is_moving(it)).collect();
        let starts = others.map(|it| Some((it, guide.usual_place(&courses[it], &steps)?)));
        let starts: Vec<(usize, Vec2)> = starts.collect::<Option<_>>()?;
        let fit = |(on_trail, response): (bool, f64)| -> Vec<(usize, (Vec2, f64))> {
            let keeping = Keeping { on_trail, response, top_speed: 3.0 * course.pace };
            starts
                .iter()
                .map(|&(it, start)| (it, guide.fit(&courses[it], &steps, start, keeping)))
                .collect()
        };
        let cost = |fits: &Vec<(usize, (Vec2, f64))>| -> f64 {
            fits.iter().map(|it| libm::log(it.1.1 + NEGLIGIBLE)).sum()
        };
        let mut fits =
            least([(false, 1.0), (false, 3.0), (true, 1.0), (true, 3.0)].map(fit), cost)?;
        // Where the fit cannot tell, a leader is seldom behind another, and hardly ever right behind.
        let against = |way: Vec2| 0.1 * way.y.max(0.0) + 0.8 * libm::pow(way.y.max(0.0), 8.0);
        let cost =
            cost(&fits) + fits.iter().filter_map(|it| it.1.0.direction()).map(against).sum::<f64>();
        let nearness =
            |place: Vec2| place.length() * if place.x > 0.3 * place.length() { 0.88 } else { 1.0 };
        fits.sort_by(|a, b| nearness(a.1.0).total_cmp(&nearness(b.1.0)));
        let arrangement = Self {
            order: [leader].into_iter().chain(fits.iter().map(|it| it.0)).collect(),
            places: [Vec2::ZERO].into_iter().chain(fits.iter().map(|it| it.1.0)).collect(),
            scatter: fits.iter().map(|it| it.1.1).sum::<f64>() / fits.len().max(1) as f64,
            is_leader_doubtful: false,
        };
        Some((arrangement, cost))
    }
}

/// The radians per second at which a team's direction turns at each step; zero unless all move.
fn turn_rates(courses: &[Course]) -> Vec<f64> {
    let (count, reach) = (courses[0].len(), courses[0].reach.max(1));
    let all_move: Vec<bool> =
        (0..count).map(|step| courses.iter().all(|it| it.is_moving(step))).collect();
    let direction = |step: usize| {
        // Smoothing spreads a stop over the steps around it.
        let around = all_move.get(step.saturating_sub(reach)..=step + reach)?;
        (!around.contains(&false))
            .then(|| mean(courses.iter().map(|it| it.velocities[step])).direction())
            .flatten()
    };
    let rate = |step: usize| {
        let turn = direction(step.checked_sub(reach)?)?.cross(direction(step + reach)?);
        Some(turn / (2.0 * reach as f64 * courses[0].step))
    };
    (0..count).map(|step| rate(step).unwrap_or(0.0)).collect()
}

/// The meters by which a member is beside the one who keeps its pace in turns: those on the outside
/// hurry by the turn rate times that distance, and those on the inside hang back.
fn distance_from_pivot(course: &Course, turns: &[f64]) -> f64 {
    // About a tenth of what one corner gives, so that a straight march says nothing.
    const DOUBT: f64 = 0.02;
    // Smoothing cuts a corner, and takes this share of the speed for each squared radian of it.
    const CUT: f64 = 0.2;
    let haste = |step: usize| {
        let corner = turns[step] * 2.0 * course.reach.max(1) as f64 * course.step;
        (course.velocities[step].length() - course.pace * (1.0 - CUT * corner * corner))
            * turns[step]
    };
    let turning: f64 = turns.iter().map(|it| it * it).sum();
    ((0..course.len()).map(haste).sum::<f64>() / (turning + DOUBT / course.step)).abs()
}
