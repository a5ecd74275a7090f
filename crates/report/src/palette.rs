//! The colors of all pictures. `page.css` repeats the neutral ones.

use drillmaster_world::Recording;

pub(crate) const INK: &str = "#1c2733";
pub(crate) const MUTED: &str = "#5a6775";
pub(crate) const FAINT: &str = "#a9b3be";
pub(crate) const GRID: &str = "#e6eaee";
pub(crate) const PAPER: &str = "#fff";
pub(crate) const ACCENT: &str = "#0072b2";

/// What charts and maps call the side of those that have none.
pub(crate) const NO_SIDE: &str = "no side";

/// The color of the series with this index: Okabe and Ito's set, which stays distinct under the
/// common kinds of color blindness, less its yellow, which is too pale for a line.
pub(crate) fn series(index: usize) -> &'static str {
    const COLORS: [&str; 7] = [ACCENT, "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK];
    COLORS[index % COLORS.len()]
}

/// Hands out colors in order, and the same one again for the same name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Colors(Vec<(String, usize)>);

impl Colors {
    /// The colors of a recording's sides. One that is named for a color gets it.
    pub(crate) fn of_sides(recording: &Recording) -> Self {
        let mut sides: Vec<&str> =
            recording.tracks.iter().map(|it| it.side.as_deref().unwrap_or(NO_SIDE)).collect();
        sides.sort_unstable();
        sides.dedup();
        let named = |side: &&str| {
            let names = [["blue", "blufor"], ["red", "opfor"], ["green", "neutral"]];
            let index = names.iter().position(|it| it.contains(&&*side.to_lowercase()))?;
            Some(((*side).to_owned(), index))
        };
        let mut colors = Self(sides.iter().filter_map(named).collect());
        sides.iter().for_each(|side| _ = colors.of(side));
        colors
    }

    pub(crate) fn of(&mut self, name: &str) -> &'static str {
        let known = self.0.iter().find(|it| it.0 == name).map(|it| it.1);
        series(known.unwrap_or_else(|| {
            let count = self.0.len();
            // Only the first three can have been given out of turn.
            let free = (0..3).find(|&index| self.0.iter().all(|it| it.1 != index));
            let index = free.unwrap_or(count);
            self.0.push((name.to_owned(), index));
            index
        }))
    }
}
