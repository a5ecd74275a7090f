//! The colors of all pictures. `page.css` repeats the neutral ones.

pub(crate) const INK: &str = "#1c2733";
pub(crate) const MUTED: &str = "#5a6775";
pub(crate) const FAINT: &str = "#a9b3be";
pub(crate) const GRID: &str = "#e6eaee";
pub(crate) const PAPER: &str = "#fff";
pub(crate) const ACCENT: &str = "#0072b2";

/// The color of the series with this index: Okabe and Ito's set, which stays distinct under the
/// common kinds of color blindness, less its yellow, which is too pale for a line.
pub(crate) fn series(index: usize) -> &'static str {
    const COLORS: [&str; 7] = [ACCENT, "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK];
    COLORS[index % COLORS.len()]
}

/// Hands out colors in order, and the same one again for the same name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Colors(Vec<String>);

impl Colors {
    pub(crate) fn of(&mut self, name: &str) -> &'static str {
        series(self.0.iter().position(|known| known == name).unwrap_or_else(|| {
            self.0.push(name.to_owned());
            self.0.len() - 1
        }))
    }
}
