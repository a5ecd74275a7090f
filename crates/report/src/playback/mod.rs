//! A recording as a map that plays, and the timeline that goes with it.

mod data;

use base64::prelude::{BASE64_STANDARD, Engine};
use drillmaster_world::{Recording, Vec2};
use sha2::{Digest, Sha256};

use crate::ShapeKind;
use crate::number::{clock, number};
use crate::text::{escape, shorten};

pub(crate) const STYLE: &str = include_str!("player.css");
/// Each comes after those that it imports.
const MODULES: [&str; 4] = [
    include_str!("run.js"),
    include_str!("symbols.js"),
    include_str!("map.js"),
    include_str!("player.js"),
];
const MOST_ROWS: usize = 3000;

/// A map that plays a recording, with a timeline. Its size is bounded: of a large run it shows a
/// part, and says so.
pub struct Playback<'a> {
    recording: &'a Recording,
    shapes: Vec<Shape<'a>>,
    height: Option<Box<dyn Fn(Vec2) -> f64 + 'a>>,
    shots: Vec<Shot>,
    moments: Vec<Moment>,
}

struct Shape<'a> {
    kind: ShapeKind,
    rings: &'a [Vec<Vec2>],
    is_closed: bool,
    label: &'a str,
    /// The times at which it goes and comes back, in turn.
    toggles: Vec<f64>,
}

/// A round fired, or a shell that bursts.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// Seconds on the recording's clock.
    pub time: f64,
    /// Where direct fire came from; a burst has none.
    pub from: Option<Vec2>,
    /// Where it went.
    pub to: Vec2,
}

/// One row of a timeline.
#[derive(Clone, Debug)]
pub struct Moment {
    /// Seconds on the recording's clock.
    pub time: f64,
    /// An entity or a unit.
    pub who: String,
    /// What they did, or what befell them.
    pub what: String,
    /// The reason or circumstances; may be empty.
    pub why: String,
    /// Whether it stands out, and is kept when routine rows have to go.
    pub is_key: bool,
}

impl<'a> Playback<'a> {
    /// The tracks of a recording, on empty ground.
    pub fn new(recording: &'a Recording) -> Self {
        Self { recording, shapes: Vec::new(), height: None, shots: Vec::new(), moments: Vec::new() }
    }

    /// Adds a piece of terrain: an outline and its holes, or open lines. It is there from the
    /// start, and goes and comes back at each of the times `toggles` in turn.
    pub fn shape(
        &mut self,
        kind: ShapeKind,
        rings: &'a [Vec<Vec2>],
        is_closed: bool,
        label: &'a str,
        toggles: Vec<f64>,
    ) {
        self.shapes.push(Shape { kind, rings, is_closed, label, toggles });
    }

    /// Shades the ground by its height in meters.
    pub fn relief(&mut self, height: impl Fn(Vec2) -> f64 + 'a) {
        self.height = Some(Box::new(height));
    }

    /// Adds fire, in order of time.
    pub fn shot(&mut self, shot: Shot) {
        self.shots.push(shot);
    }

    /// Adds a row to the timeline, in order of time.
    pub fn moment(&mut self, moment: Moment) {
        self.moments.push(moment);
    }

    /// The player, the timeline and the script that joins them.
    pub(crate) fn html(&self) -> String {
        let (data, mut omissions) = data::encode(self);
        // No text inside the element may look like its end.
        let data = data.to_string().replace('<', "\\u003c");
        let rows = self.rows();
        if rows.len() < self.moments.len() {
            omissions.push(part(rows.len(), self.moments.len(), "rows of the timeline"));
        }
        let note = match omissions.is_empty() {
            true => String::new(),
            false => format!(
                r#"<p class="omitted">To stay small, this page has {}. The files beside it have all of the run.</p>"#,
                omissions.join(", ")
            ),
        };
        let (rows, script) = (rows.concat(), script());
        format!(
            r#"<section id="player">
<noscript><p>The map plays only where scripts may run.</p></noscript>
<div class="stage" hidden="hidden">
<canvas id="map" role="img" aria-label="The map at the time shown"></canvas>
<div class="zoom"><button id="zoom-in" aria-label="Zoom in">+</button><button id="zoom-out" aria-label="Zoom out">−</button><button id="fit">Fit</button></div>
<div class="controls"><button id="play">Play</button><input id="scrub" type="range" step="any" aria-label="Time"/><output id="clock"></output><select id="speed" aria-label="Speed"></select></div>
<div id="key"></div>
<div class="controls"><select id="who" aria-label="Whose rows to show"></select><label><input id="key-only" type="checkbox"/> Key events only</label><span id="status"></span></div>
</div>
<div id="timeline" tabindex="0"><table><thead><tr><th class="number">Time</th><th>Who</th><th>What</th><th>Why</th></tr></thead><tbody>
{rows}</tbody></table></div>
{note}
</section>
<script id="run" type="application/json">{data}</script>
<script type="module">{script}</script>"#
        )
    }

    /// The earliest key moments that fit, and the earliest routine ones in the room that is left.
    fn rows(&self) -> Vec<String> {
        let key = self.moments.iter().filter(|moment| moment.is_key).count().min(MOST_ROWS);
        let mut room = [MOST_ROWS - key, key];
        let fits = |moment: &&Moment| {
            let room = &mut room[usize::from(moment.is_key)];
            room.checked_sub(1).map(|left| *room = left).is_some()
        };
        let start = self.recording.span().map_or(0.0, |span| span.0);
        let row = |moment: &Moment| {
            let [who, what, why] = [&moment.who, &moment.what, &moment.why]
                .map(|text| escape(&shorten(text, 1.0, 150.0)));
            let (time, class) =
                (moment.time - start, if moment.is_key { r#" class="key""# } else { "" });
            format!(
                "<tr data-time=\"{time}\"{class}><td class=\"number\"><button>{}</button></td><td>{who}</td><td>{what}</td><td>{why}</td></tr>\n",
                clock(time),
            )
        };
        self.moments.iter().filter(fits).map(row).collect()
    }
}

fn part(shown: usize, all: usize, what: &str) -> String {
    format!("{} of the {} {what}", number(shown as f64), number(all as f64))
}

/// The modules as the one script that a page holds, whatever line ends the checkout has.
fn script() -> String {
    let mut script = MODULES.concat().replace('\r', "");
    while let Some(start) = script.find("\nimport ") {
        let length = script[start..].find(';').expect("an import ends");
        script.replace_range(start..=start + length, "");
    }
    script
}

/// The part of a content security policy that lets the player run, and no other script.
pub(crate) fn script_policy() -> String {
    format!("; script-src 'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(script())))
}
