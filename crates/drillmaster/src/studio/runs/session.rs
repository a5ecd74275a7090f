//! Playing a source by the wall's clock, and answering the page's polls.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use drillmaster_studio::{Folder, Refusal, answer};
use drillmaster_world::SAME_TIME;
use serde::Deserialize;
use serde_json::{Value, json};

use super::live::Live;
use super::log::Scope;
use super::view::Source;
use super::{Shared, lock, spawn};

/// The longest that playing keeps the page waiting, beyond one step.
const TURN: Duration = Duration::from_millis(15);
/// Up to this many entities all show where they have just been, and of more only the selected one.
const MOST_TRAILS: usize = 60;
const TRAIL_SECONDS: f64 = 20.0;

pub(super) struct Session {
    pub(super) source: Box<dyn Source>,
    is_playing: bool,
    /// Seconds of the run in one on the wall.
    speed: f64,
    next_step: Instant,
    /// Counts all changes, and the times that the source was replaced.
    revision: u64,
    generation: u64,
    looked_at: Instant,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Query {
    selected: Option<String>,
    /// That of the behavior text that the page has.
    text_key: Option<String>,
    #[serde(default)]
    scope: Scope,
    /// That of the frame that the page has for the same query. If nothing has changed, it gets none.
    revision: Option<u64>,
}

#[derive(Deserialize)]
struct Control {
    playing: Option<bool>,
    speed: Option<f64>,
    /// A time to show.
    seek: Option<f64>,
    /// How many steps to take; back if negative. A breakpoint ends them early.
    steps: Option<i16>,
}

impl Session {
    /// It plays on a thread of its own, until it is dropped.
    pub(super) fn start(source: Box<dyn Source>) -> Result<Shared, Refusal> {
        let now = Instant::now();
        let session = Arc::new(Mutex::new(Self {
            source,
            is_playing: false,
            speed: 1.0,
            next_step: now,
            revision: 0,
            generation: 0,
            looked_at: now,
        }));
        let weak = Arc::downgrade(&session);
        spawn(move || {
            while let Some(pause) = weak.upgrade().map(|session| lock(&session).play()) {
                std::thread::sleep(pause);
            }
        })?;
        Ok(session)
    }

    /// Goes on with a new run, which keeps the breakpoints.
    pub(super) fn restart(&mut self, mut live: Live) {
        if let Some(old) = self.source.as_live() {
            live.breakpoints = old.breakpoints.for_another_run();
        }
        self.replace(Box::new(live));
        self.set_playing(false);
    }

    pub(super) fn replace(&mut self, source: Box<dyn Source>) {
        self.source = source;
        self.generation += 1;
        self.touch();
    }

    pub(super) fn generation(&self) -> u64 {
        self.generation
    }

    pub(super) fn looked_at(&self) -> Instant {
        self.looked_at
    }

    /// Notes that the source has changed.
    pub(super) fn touch(&mut self) {
        self.revision += 1;
    }

    pub(super) fn set_playing(&mut self, is_playing: bool) {
        (self.is_playing, self.next_step) = (is_playing, Instant::now());
        self.source.set_playing(is_playing);
    }

    /// Takes the steps that are due, and says how long to wait.
    fn play(&mut self) -> Duration {
        if self.source.keeps_own_time() {
            return 10 * TURN;
        }
        let began = Instant::now();
        while self.is_playing && self.next_step <= Instant::now() {
            if began.elapsed() > TURN {
                // A machine that cannot keep up runs slower, and does not race later.
                self.next_step = Instant::now();
                return Duration::from_millis(2);
            }
            let before = self.source.clock().0;
            let goes_on = self.source.advance();
            let passed = self.source.clock().0 - before;
            self.next_step = match passed > 0.0 {
                true => self.next_step + Duration::from_secs_f64(passed / self.speed),
                // It waits for an exercise.
                false => Instant::now() + TURN,
            };
            self.revision += u64::from(passed != 0.0 || !goes_on);
            if !goes_on {
                self.set_playing(false);
            }
        }
        let wait = self.next_step.saturating_duration_since(Instant::now());
        if self.is_playing { wait.min(TURN) } else { 2 * TURN }
    }

    pub(super) fn call(
        &mut self,
        method: &str,
        request: Value,
        folder: &Folder,
    ) -> Result<Value, Refusal> {
        self.looked_at = Instant::now();
        match method {
            "frame" => return answer(request, |query| Ok(self.frame(query))),
            "scene" => return Ok(self.source.scene()),
            _ => self.touch(),
        }
        match method {
            "control" => answer(request, |control| {
                self.control(control);
                Ok(())
            }),
            "record" => answer(request, |take| {
                let live = self.source.as_live().ok_or(Refusal::input("record in a scenario"))?;
                let next = live.next_take(take)?;
                self.restart(next);
                self.speed = 1.0;
                Ok(())
            }),
            _ => self.source.call(method, request, folder),
        }
    }

    fn control(&mut self, Control { playing, speed, seek, steps }: Control) {
        self.speed = speed.map_or(self.speed, |speed| speed.clamp(0.01, 1e6));
        self.set_playing(playing.unwrap_or(self.is_playing && steps.is_none()));
        seek.into_iter().for_each(|time| self.source.seek(time));
        let (time, step) = self.source.clock();
        match steps.unwrap_or(0) {
            back @ ..0 => self.source.seek(time + f64::from(back) * step + SAME_TIME),
            ahead => _ = (0..ahead).all(|_| self.source.advance()),
        }
    }

    fn frame(&mut self, query: Query) -> Option<Value> {
        if let Some(is_playing) = self.source.catch_up(query.selected.as_deref()) {
            self.is_playing = is_playing;
            self.touch();
        }
        if query.revision == Some(self.revision) {
            return None;
        }
        let (source, selected) = (&self.source, query.selected.as_deref());
        let (standing, figures, (log, count)) = (source.standing(), source.figures(), source.log());
        let mut subject = selected.and_then(|name| source.subject(name));
        if let Some(behavior) = subject.as_mut().and_then(|it| it.behavior.as_mut()) {
            behavior.text.take_if(|_| query.text_key.as_ref() == Some(&behavior.key));
        }
        let trails = figures.iter().filter_map(|figure| {
            let seconds = match selected == Some(&figure.name) {
                true => f64::INFINITY,
                false => (figures.len() <= MOST_TRAILS).then_some(TRAIL_SECONDS)?,
            };
            Some(json!({ "name": figure.name, "points": source.trail(&figure.name, seconds) }))
        });
        Some(json!({
            "revision": self.revision,
            "generation": self.generation,
            "isPlaying": self.is_playing,
            "speed": self.speed,
            "trails": Value::from_iter(trails),
            "shots": log.shots(count, standing.time - standing.step.max(0.3), &figures),
            "rows": log.rows(count, query.scope, selected),
            "marks": log.marks(),
            "subject": subject,
            "figures": figures,
            "standing": standing,
        }))
    }
}
