//! What each member does in each context.

use drillmaster_world::{Stance, Vec2};

use super::contexts::{Context, Outing, Sense};
use super::places::{Guide, Keeping, mean_length};
use super::switching::Estimate;
use crate::numeric::{least, quantile};

const RESPONSES: [f64; 7] = [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 10.0];
/// The top speeds that are tried, in paces. The first stays unless another is clearly better.
const HASTES: [f64; 6] = [2.0, 1.25, 1.5, 1.75, 2.5, 3.0];
/// Meters within which a place is the one that a member has on the march, and further meters for
/// each from the leader, since which way that faces at a stop is known only roughly.
const SAME_PLACE: (f64, f64) = (0.6, 0.08);
/// Seconds to either side over which the pace is measured.
const STRIDE: f64 = 5.0;

/// Speeds are in meters per second, and places in meters right and ahead of the leader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Movement {
    /// Along the route, at the team's pace or at another speed.
    Route(Option<f64>),
    Wait,
    FaceEnemy,
    Toward(f64),
    Away(f64),
    Place(Vec2),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Part {
    pub(super) movement: Movement,
    pub(super) stance: Stance,
    pub(super) fires: bool,
}

/// A member's part in each context that was seen, marching last.
pub(super) type Role = Vec<(Context, Part)>;

/// The roles of a team, in order of command, and how its followers steer.
pub(super) struct Casting {
    pub(super) roles: Vec<Role>,
    pub(super) keeping: Keeping,
    /// How the followers' own best responses differ, in seconds.
    pub(super) response_deviation: f64,
}

impl Casting {
    /// Each context is learned from the recording that has the most of it.
    pub(super) fn learn(outings: &[Outing<'_>], pace: f64) -> Option<Self> {
        let richest = |context: Context| {
            let steps = |it: &Outing<'_>| it.spells_of(context).map(|it| it.len()).sum::<usize>();
            least(outings.iter().filter(|it| steps(it) > 0), |it| -(steps(it) as f64))
        };
        let march = richest(Context::Marching)?;
        let guide = Guide::new(march.leader(), march.tracks[0])?;
        let steps: Vec<usize> = march.spells_of(Context::Marching).flatten().collect();
        let (places, keeping, response_deviation) = marching_places(march, &guide, &steps, pace)?;
        let scatter = |(course, &place)| mean_length(&guide.misses(course, &steps, place, keeping));
        let scatters: Vec<f64> = march.courses[1..].iter().zip(&places).map(scatter).collect();
        let mut roles = vec![Role::new(); march.courses.len()];
        for context in [Context::InContact, Context::Halted, Context::Marching] {
            let Some(outing) = richest(context) else { continue };
            let guide = Guide::new(outing.leader(), outing.tracks[0])?;
            let steps: Vec<usize> = outing.spells_of(context).flatten().collect();
            for (member, role) in roles.iter_mut().enumerate() {
                let movement = match (member, context) {
                    (0, Context::Marching) => Movement::Route(None),
                    (0, Context::Halted) => Movement::Wait,
                    (0, Context::InContact) => reaction(outing, &steps),
                    (_, Context::Marching) => Movement::Place(places[member - 1]),
                    _ => station(
                        outing,
                        &guide,
                        member,
                        context,
                        (places[member - 1], scatters[member - 1]),
                        keeping,
                    ),
                };
                let stance = outing.stance(member, steps.iter().copied()).unwrap_or_default();
                let fires = context == Context::InContact
                    && outing.shots[member].iter().any(|it| steps.binary_search(it).is_ok());
                role.push((context, Part { movement, stance, fires }));
            }
        }
        Some(Self { roles, keeping, response_deviation })
    }
}

/// The followers' places, how they steer for them, and how their responses differ.
fn marching_places(
    outing: &Outing<'_>,
    guide: &Guide<'_>,
    steps: &[usize],
    pace: f64,
) -> Option<(Vec<Vec2>, Keeping, f64)> {
    let followers = &outing.courses[1..];
    let starts: Vec<Vec2> =
        followers.iter().map(|it| guide.usual_place(it, steps)).collect::<Option<_>>()?;
    let fit = |starts: &[Vec2], keeping: Keeping| -> (Vec<Vec2>, Vec<f64>) {
        followers
            .iter()
            .zip(starts)
            .map(|(course, &start)| guide.fit(course, steps, start, keeping))
            .unzip()
    };
    let total = |starts: &[Vec2], keeping: Keeping| fit(starts, keeping).1.iter().sum::<f64>();
    let settled = |on_trail: bool| {
        let keeping = Keeping { on_trail, response: 2.0, top_speed: HASTES[0] * pace };
        let places = fit(&starts, keeping).0;
        let responsive = |keeping: Keeping| {
            least(RESPONSES.map(|response| Keeping { response, ..keeping }), |&it| {
                total(&places, it)
            })
        };
        let keeping = responsive(keeping)?;
        let hastes = HASTES.map(|haste| Keeping { top_speed: haste * pace, ..keeping });
        let bias = |it: Keeping| if it.top_speed == keeping.top_speed { 1.0 } else { 1.02 };
        let keeping = responsive(least(hastes, |&it| bias(it) * total(&places, it))?)?;
        Some((fit(&places, keeping).0, keeping))
    };
    let (places, keeping) =
        least([false, true].into_iter().filter_map(settled), |it| total(&it.0, it.1))?;
    let misses =
        RESPONSES.map(|response| (response, fit(&places, Keeping { response, ..keeping }).1));
    let own = (0..followers.len()).filter_map(|member| Some(least(&misses, |it| it.1[member])?.0));
    let squares: f64 = own.map(|it| (it - keeping.response) * (it - keeping.response)).sum();
    Some((places, keeping, (squares / followers.len() as f64).sqrt()))
}

/// Whether a follower stays where a change of context finds it, or goes to a place. On the march
/// it misses its `usual` place by `scatter` meters, so that much says nothing here.
fn station(
    outing: &Outing<'_>,
    guide: &Guide<'_>,
    member: usize,
    context: Context,
    (usual, scatter): (Vec2, f64),
    keeping: Keeping,
) -> Movement {
    let (course, spells) = (&outing.courses[member], outing.spells_of(context));
    let all: Vec<usize> = spells.clone().flatten().collect();
    let late: Vec<usize> =
        spells.clone().flat_map(|it| it.start.midpoint(it.end)..it.end).collect();
    let Some(start) = guide.usual_place(course, &late) else { return Movement::Place(usual) };
    let place = guide.fit(course, &late, start, keeping).0;
    let is_same = place.distance(usual) < SAME_PLACE.0 + SAME_PLACE.1 * usual.length();
    let place = if is_same { usual } else { place };
    let drifts = spells.flat_map(|it| {
        let stop = course.points[(it.start + course.reach).min(it.end - 1)];
        it.filter(|&step| course.is_seen[step]).map(move |step| course.points[step] - stop)
    });
    let waiting = mean_length(&drifts.collect::<Vec<_>>());
    match waiting + scatter < mean_length(&guide.misses(course, &all, place, keeping)) {
        true => Movement::Wait,
        false => Movement::Place(place),
    }
}

/// How the leader moves for most of its time in contact.
fn reaction(outing: &Outing<'_>, steps: &[usize]) -> Movement {
    let course = outing.leader();
    let median = |value: &dyn Fn(usize) -> f64| {
        quantile(steps.iter().map(|&it| value(it)).filter(|it| !it.is_nan()), 0.5)
            .unwrap_or(f64::NAN)
    };
    let speed = median(&|step| course.velocities[step].length());
    if speed < 0.2 * course.pace {
        let off = |step: usize| outing.sense(Sense::Bearing)[step].abs();
        return if median(&off) < 5.0 && !outing.tracks[0].headings.is_empty() {
            Movement::FaceEnemy
        } else {
            Movement::Wait
        };
    }
    let closing = median(&|step| {
        let enemy =
            Vec2::new(outing.sense(Sense::EnemyEast)[step], outing.sense(Sense::EnemyNorth)[step]);
        let directions =
            (enemy - course.points[step]).direction().zip(course.velocities[step].direction());
        directions.map_or(f64::NAN, |(to_enemy, heading)| to_enemy.dot(heading))
    });
    match closing {
        0.95.. => Movement::Toward(speed),
        ..-0.7 => Movement::Away(speed),
        _ => Movement::Route(Some(speed)),
    }
}

/// The leader's speed on the straight stretches of its march, and how that differs between spells.
pub(super) fn pace(outings: &[Outing<'_>]) -> Option<Estimate> {
    let mut spells: Vec<Vec<f64>> = Vec::new();
    for outing in outings {
        let course = outing.leader();
        let (stride, margin) = (course.steps(STRIDE), course.steps(STRIDE) + 2 * course.reach);
        let speed = |step: usize| {
            let [from, by, to] = [step - stride, step, step + stride].map(|it| course.points[it]);
            let is_straight = (by - from).direction()?.dot((to - by).direction()?) > 0.985;
            (is_straight && course.is_moving(step))
                .then(|| from.distance(to) / outing.seconds(2 * stride))
        };
        let speeds = |it: std::ops::Range<usize>| {
            (it.start + margin..it.end.saturating_sub(margin)).filter_map(speed).collect()
        };
        spells.extend(outing.spells_of(Context::Marching).map(speeds));
    }
    let paces: Vec<f64> = spells.iter().filter_map(|it| Some(Estimate::of(it)?.usual)).collect();
    let roughly = || Estimate::of(&outings.iter().map(|it| it.leader().pace).collect::<Vec<_>>());
    let usual = Estimate::of(&spells.concat()).or_else(roughly)?.usual;
    (usual > 0.0)
        .then(|| Estimate { usual, deviation: Estimate::of(&paces).map_or(0.0, |it| it.deviation) })
}
