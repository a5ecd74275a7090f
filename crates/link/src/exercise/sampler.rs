//! From sparse reports to the rows and events of a recording.

use std::collections::BTreeMap;

use drillmaster_world::{AT_REST, Event, Geodetic};
use serde_json::{Map, Value};

use super::spatial::is_on_earth;
use super::{
    Detonation, EntityReport, Enumeration, Identifier, Impact, Mapping, Message, Names, Oddities,
    Pose, Stamped,
};

/// What events call the exercise itself.
pub(super) const EXERCISE: &str = "exercise";
/// Rows between two reports. A longer silence gets them further apart.
const MOST_ROWS_BETWEEN: f64 = 1000.0;
/// Meters from where it should be, beyond which an entity that comes back has been put elsewhere.
const LEAP: f64 = 50.0;

/// Seconds of silence after which an entity counts as gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timeouts {
    /// For one that was moving.
    pub moving: f64,
    /// For one that stood still.
    pub still: f64,
}

impl Default for Timeouts {
    /// 2.4 heartbeats, which DIS 7 puts at 5 s, or at 60 s for what stands still.
    fn default() -> Self {
        Self { moving: 12.0, still: 144.0 }
    }
}

impl Timeouts {
    /// The same for all.
    pub fn of(seconds: f64) -> Self {
        Self { moving: seconds, still: seconds }
    }

    /// The one that holds after this report.
    pub fn after(&self, report: &EntityReport) -> f64 {
        if report.spatial.speed() < AT_REST { self.still } else { self.moving }
    }
}

/// How reports become tracks.
#[derive(Clone, Debug, PartialEq)]
pub struct Sampling {
    /// About how many seconds lie between the rows that dead reckoning adds.
    pub interval: f64,
    /// A longer silence leaves a hole.
    pub timeouts: Option<Timeouts>,
    /// Names the types, weapons and sides.
    pub mapping: Mapping,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { interval: 0.5, timeouts: None, mapping: Mapping::default() }
    }
}

/// One entity at one time.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// Seconds on the exercise's clock; later than in the entity's row before.
    pub time: f64,
    /// The entity's name, unless [hindsight](Names::corrections) changes it.
    pub name: &'a str,
    /// Reported or reckoned.
    pub pose: Pose,
    /// The latest report, for all else.
    pub report: &'a EntityReport,
    /// Its side's name.
    pub side: Option<&'a str>,
    /// Its type's name.
    pub entity_type: Option<&'a str>,
}

/// Where rows and events go.
pub trait Sink {
    /// Takes a row.
    fn row(&mut self, row: &Row<'_>);
    /// Takes an event.
    fn event(&mut self, event: Event);
}

struct Latest {
    time: f64,
    report: EntityReport,
    side: Option<String>,
    entity_type: Option<String>,
    has_left: bool,
}

impl Latest {
    fn row<'a>(&'a self, time: f64, name: &'a str, pose: Pose) -> Row<'a> {
        let (side, entity_type) = (self.side.as_deref(), self.entity_type.as_deref());
        Row { time, name, pose, report: &self.report, side, entity_type }
    }
}

/// Makes a row of every report, and fills the time since the one before by dead reckoning. It
/// keeps only each entity's latest report.
pub struct Sampler {
    sampling: Sampling,
    latest: BTreeMap<Identifier, Latest>,
    names: Names,
    oddities: Oddities,
    has_leaped: bool,
}

impl Sampler {
    /// One that has seen nothing.
    pub fn new(sampling: Sampling) -> Self {
        let mut names = Names::default();
        names.reserve(EXERCISE);
        Self {
            sampling,
            latest: BTreeMap::new(),
            names,
            oddities: Oddities::default(),
            has_leaped: false,
        }
    }

    /// The names given so far.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// What has been left out.
    pub fn oddities(&self) -> &Oddities {
        &self.oddities
    }

    /// Takes the next message.
    pub fn take(&mut self, Stamped { time, message }: Stamped, sink: &mut dyn Sink) {
        let time = tidy(time);
        match message {
            Message::Entity(report) => self.take_report(time, report, sink),
            Message::Left(id) => _ = self.latest.get_mut(&id).map(|it| it.has_left = true),
            Message::Fire(fire) => {
                let details = self.details("target", fire.target, fire.munition);
                sink.event(self.situation(time, fire.shooter, "fired", details));
            }
            Message::Detonation(detonation) => self.take_detonation(time, &detonation, sink),
            Message::Action { name, entity, target } => {
                let details = self.details("target", target, Enumeration::default());
                sink.event(Event {
                    event: "start".to_owned(),
                    ..self.situation(time, entity, &name, details)
                });
            }
            Message::Start => sink.event(self.situation(time, None, "started", Map::new())),
            Message::Stop { is_final } => {
                let name = if is_final { "ended" } else { "stopped" };
                sink.event(self.situation(time, None, name, Map::new()));
            }
        }
    }

    fn take_report(&mut self, time: f64, report: EntityReport, sink: &mut dyn Sink) {
        if !report.spatial.is_believable() {
            return self.oddities.count("states that are nowhere on earth");
        }
        let (id, mapping) = (report.id, &self.sampling.mapping);
        let name = self.names.give(id, &report.marking).clone();
        let mut was_whole = false;
        if let Some(last) = self.latest.get(&id) {
            let gap = time - last.time;
            if gap <= 0.0 {
                return self.oddities.count("states that are repeated or out of order");
            }
            let timeout = self.sampling.timeouts.map_or(f64::INFINITY, |it| it.after(&last.report));
            if !last.has_left && gap <= timeout {
                let parts = (gap / self.sampling.interval).round().min(MOST_ROWS_BETWEEN);
                for elapsed in (1..parts as u32).map(|part| gap * f64::from(part) / parts) {
                    let pose = last.report.spatial.between(&report.spatial, elapsed, gap).pose();
                    sink.row(&last.row(tidy(last.time + elapsed), &name, pose));
                }
            }
            let leap = last.report.spatial.after(gap).distance(&report.spatial);
            if last.has_left && leap > LEAP && !std::mem::replace(&mut self.has_leaped, true) {
                tracing::warn!(
                    "`{name}` left and came back {leap:.0} m away, as when a scenario is loaded again; to learn from what follows, give --from {time}"
                );
            }
            was_whole = last.report.damage < 1.0;
        }
        if was_whole && report.damage >= 1.0 {
            sink.event(self.situation(time, Some(id), "destroyed", Map::new()));
        }
        let (side, entity_type) =
            (mapping.side(report.force), mapping.type_label(report.enumeration));
        let latest = Latest { time, report, side, entity_type, has_left: false };
        sink.row(&latest.row(time, &name, latest.report.spatial.pose()));
        self.latest.insert(id, latest);
    }

    fn take_detonation(&self, time: f64, detonation: &Detonation, sink: &mut dyn Sink) {
        let &Detonation { shooter, target, munition, position, impact, .. } = detonation;
        if target.is_none() {
            let mut details = self.details("target", None, munition);
            if is_on_earth(position) {
                let Geodetic { lat, lon, .. } = Geodetic::from_ecef(position);
                details.extend([("lat".to_owned(), lat.into()), ("lon".to_owned(), lon.into())]);
            }
            return sink.event(self.situation(time, shooter, "detonation", details));
        }
        let is_indirect = matches!(self.sampling.mapping.weapon(munition), Some("mortar" | "mine"));
        let felt = if is_indirect { "shelled" } else { "fired on" };
        for name in std::iter::once(felt).chain((impact == Impact::Hit).then_some("hit")) {
            sink.event(self.situation(time, target, name, self.details("by", shooter, munition)));
        }
    }

    fn details(
        &self,
        role: &str,
        other: Option<Identifier>,
        munition: Enumeration,
    ) -> Map<String, Value> {
        let weapon = self.sampling.mapping.weapon_label(munition).map(|it| ("weapon", it));
        let fields = weapon.into_iter().chain(other.map(|id| (role, self.names.of(id))));
        fields.map(|(key, value)| (key.to_owned(), value.into())).collect()
    }

    fn situation(
        &self,
        time: f64,
        entity: Option<Identifier>,
        name: &str,
        details: Map<String, Value>,
    ) -> Event {
        let entity = entity.map_or_else(|| EXERCISE.to_owned(), |id| self.names.of(id));
        Event { time, entity, event: "situation".to_owned(), name: name.to_owned(), details }
    }
}

/// To 10 µs, which hides that DIS counts time in steps of 1.7 µs.
fn tidy(time: f64) -> f64 {
    (time * 1e5).round() / 1e5 + 0.0
}
