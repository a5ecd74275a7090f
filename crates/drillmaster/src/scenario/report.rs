//! The `report.html` of a run.

use drillmaster_report::{Map, Page};

use super::Run;

/// Tracks that the map names; the others are drawn in gray.
const NAMED_TRACKS: usize = 8;

pub(super) fn page(run: &Run) -> Page {
    let mut map = Map::new("Tracks");
    for (index, track) in run.recording.tracks.iter().enumerate() {
        let points = track.positions.iter().copied();
        map = match index < NAMED_TRACKS {
            true => map.track(&track.name, points),
            false => map.faint_track("others", points),
        };
    }
    let mut page = Page::new(&run.summary.scenario);
    page.code(run.summary.to_string());
    page.picture("tracks", map.draw());
    page
}
