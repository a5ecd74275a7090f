//! The recorded motion that a body and its actions have to explain, and how exact it is.

use std::ops::Range;

use drillmaster_world::{Episode, Setting, Vec2, bearing};

use super::habits::Situations;
use super::noise::{noise, straightened};
use crate::numeric::quantile;

/// Fitting looks at no more ticks than this, spread over all episodes.
const FITTED_TICKS: usize = 4000;
const TICKS_PER_SAMPLE: usize = 250;
/// The noise, in strides, that hides the length and direction of single steps.
const NOISY: f64 = 0.1;

/// Ticks of one episode with no long hole among them.
#[derive(Clone, Debug)]
pub(super) struct Segment {
    pub(super) episode: usize,
    pub(super) ticks: Range<usize>,
}

/// How a prediction of one tick missed the recording.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Miss {
    /// Meters that it went too far; east, under heavy noise.
    pub(super) along: f64,
    /// Meters that it went to the side; north, under heavy noise.
    pub(super) across: f64,
    /// The chord between the two headings, about radians; zero without a recorded heading.
    pub(super) heading: f64,
}

pub(super) struct Evidence {
    /// With the noise on the targets removed.
    pub(super) episodes: Vec<Episode>,
    /// Meters of noise on the subjects.
    pub(super) noise: f64,
    /// Meters that a subject covers in a tick when it is moving briskly.
    pub(super) stride: f64,
    /// Meters per second that no subject clearly exceeded.
    pub(super) top_speed: f64,
    /// The share of a miss by which the estimate of the position is corrected.
    pub(super) gain: f64,
    pub(super) situations: Situations,
    /// The squared meters of a miss that is no surprise.
    tolerance: f64,
}

impl Evidence {
    pub(super) fn new(episodes: &[Episode]) -> Self {
        let noise = quantile(episodes.iter().map(|episode| noise(episode.pair.subject())), 0.5)
            .unwrap_or(0.0);
        let stride = brisk_speed(episodes) * episodes[0].tick;
        let top_speed = 1.05 * speed_quantile(episodes, 0.995);
        // A Kalman filter at its steady state, for a body that is right to 5% on each tick.
        let drift = 0.05 * stride * (0.05 * stride);
        let predicted = (drift + (drift * drift + 4.0 * drift * noise * noise).sqrt()) / 2.0;
        let gain = predicted / (predicted + noise * noise);
        let episodes: Vec<Episode> = episodes.iter().map(without_target_noise).collect();
        let situations = Situations::new(&episodes, noise > NOISY * stride);
        let mut evidence =
            Self { episodes, noise, stride, top_speed, gain, situations, tolerance: 0.0 };
        evidence.tolerance = match evidence.is_noisy() {
            true => predicted + noise * noise,
            false => 4.0 * noise * noise + 1e-4 * stride * stride,
        };
        evidence
    }

    pub(super) fn is_noisy(&self) -> bool {
        self.noise > NOISY * self.stride
    }

    pub(super) fn has_heading(&self) -> bool {
        self.episodes.iter().any(|episode| episode.has_heading)
    }

    /// How a step of `predicted` missed a step of `observed`.
    ///
    /// Length is kept apart from direction, because another simulator steers in its own way and
    /// goes around what we cannot see, while its speeds still tell its actions.
    #[inline]
    pub(super) fn miss(&self, predicted: Vec2, observed: Vec2) -> Miss {
        let error = predicted - observed;
        if self.is_noisy() {
            return Miss { along: error.x, across: error.y, heading: 0.0 };
        }
        let (own, recorded) = (predicted.length(), observed.length());
        if predicted.dot(observed) < -0.5 * own * recorded {
            return Miss { along: own + recorded, ..Miss::default() };
        }
        let along = own - recorded;
        let across = (error.length_squared() - along * along).max(0.0).sqrt();
        Miss { along, across: across.copysign(predicted.cross(observed)), heading: 0.0 }
    }

    /// The weight and the squared tolerance of each part of a miss.
    #[inline]
    pub(super) fn scales(&self) -> [(f64, f64); 3] {
        let heading = (0.2, 1e-4);
        match self.is_noisy() {
            true => [(4.5, 8.0 * self.tolerance), (4.5, 8.0 * self.tolerance), heading],
            false => [(1.0, self.tolerance), (0.15, self.tolerance), heading],
        }
    }

    /// How surprising a miss is, in nats. The tails are heavy, so a wild fix cannot rule a fit.
    #[inline]
    pub(super) fn surprise(&self, miss: Miss) -> f64 {
        let part = |error: f64, (weight, tolerance): (f64, f64)| {
            let ratio = error * error / tolerance;
            weight * if ratio < 1e-3 { ratio } else { f64::from(libm::logf(1.0 + ratio as f32)) }
        };
        let [along, across, heading] = self.scales();
        part(miss.along, along) + part(miss.across, across) + part(miss.heading, heading)
    }

    /// The greatest acceleration, braking and rate of turn that the subjects show. Exact steps give
    /// away a body's limits whenever it reaches them.
    pub(super) fn extremes(&self) -> Vec<(Setting, f64)> {
        let (mut changes, mut turns) = (Vec::new(), Vec::new());
        for episode in &self.episodes {
            for (states, is_sampled) in
                episode.subject.windows(3).zip(episode.is_sampled.windows(3))
            {
                let [first, second] =
                    [0, 1].map(|step| states[step].position.distance(states[step + 1].position));
                if is_sampled == [true; 3] {
                    changes.push((second - first) / (episode.tick * episode.tick));
                    let is_seen = episode.has_heading || first.min(second) > 0.1 * self.stride;
                    turns.extend(is_seen.then(|| {
                        bearing(states[1].heading, states[2].heading).abs() / episode.tick
                    }));
                }
            }
        }
        let extremes = [
            (Setting::Acceleration, quantile(changes.iter().copied(), 0.995)),
            (Setting::Braking, quantile(changes.iter().map(|change| -change), 0.995)),
            (Setting::TurnRate, quantile(turns, 0.999)),
        ];
        extremes
            .into_iter()
            .filter_map(|(setting, value)| Some((setting, value.filter(|&value| value > 0.01)?)))
            .collect()
    }

    /// Everything between the long holes.
    pub(super) fn segments(&self) -> Vec<Segment> {
        let mut segments = Vec::new();
        for (index, episode) in
            self.episodes.iter().enumerate().filter(|(_, episode)| episode.has_positions)
        {
            let mut start = 0;
            for run in episode.is_known.chunk_by(|a, b| a == b) {
                if run[0] && run.len() > 2 {
                    segments.push(Segment { episode: index, ticks: start..start + run.len() - 1 });
                }
                start += run.len();
            }
        }
        segments
    }

    /// As much of the segments in `episodes` as fitting can afford, evenly spread.
    pub(super) fn sample(&self, episodes: usize) -> Vec<Segment> {
        let mut whole = self.segments();
        whole.retain(|segment| segment.episode < episodes);
        if whole.iter().map(|segment| segment.ticks.len()).sum::<usize>() <= FITTED_TICKS {
            return whole;
        }
        let cut = |Segment { episode, ticks }: Segment| {
            let end = ticks.end;
            ticks.step_by(TICKS_PER_SAMPLE).map(move |start| Segment {
                episode,
                ticks: start..end.min(start + TICKS_PER_SAMPLE),
            })
        };
        let pieces: Vec<Segment> = whole.into_iter().flat_map(cut).collect();
        let count = (FITTED_TICKS / TICKS_PER_SAMPLE).min(pieces.len());
        (0..count).map(|index| pieces[index * pieces.len() / count].clone()).collect()
    }
}

/// Meters per second that subjects reach while moving, over spans long enough to outrun noise.
pub(crate) fn brisk_speed(episodes: &[Episode]) -> f64 {
    speed_quantile(episodes, 0.95)
}

fn speed_quantile(episodes: &[Episode], share: f64) -> f64 {
    let speeds_of = |episode: &Episode| -> Vec<f64> {
        let span = (3.0 / episode.tick).ceil() as usize;
        let path: Vec<Vec2> = match episode.has_positions {
            true => episode.subject.iter().map(|state| state.position).collect(),
            false => episode.target().to_vec(),
        };
        let seconds = span as f64 * episode.tick;
        path.windows(span + 1).map(|points| points[0].distance(points[span]) / seconds).collect()
    };
    quantile(episodes.iter().flat_map(speeds_of), share).unwrap_or(0.0).max(0.1)
}

fn without_target_noise(episode: &Episode) -> Episode {
    let noise = noise(episode.pair.target());
    // Millimeters are the rounding of a clean track.
    if noise < 0.001 || !episode.has_positions {
        return episode.clone();
    }
    episode.with_tracks(episode.subject.clone(), &straightened(episode.target(), noise))
}
