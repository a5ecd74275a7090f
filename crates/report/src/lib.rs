//! SVG pictures and the one-file HTML report. Nothing here knows how results were made.
//!
//! A [`Chart`], [`Bars`] or [`Map`] draws a [`Picture`]; a [`Page`] sets pictures among text and
//! tables. Every string is treated as plain text, any numbers can be drawn, and the same input
//! gives the same bytes.
//!
//! ```
//! use drillmaster_report::{Chart, Page};
//!
//! let error = Chart::new("Error by epoch", "Epoch", "Error (m)").line("best", [(0.0, 9.0), (1.0, 4.0)]);
//! let mut page = Page::new("Following");
//! page.heading("The search").picture("error", error.draw());
//! let rendered = page.finish();
//! assert!(rendered.html.contains("Error by epoch"));
//! assert_eq!(rendered.pictures[0].0, "error.svg");
//! ```

mod axis;
mod bars;
mod chart;
mod legend;
mod map;
mod number;
mod page;
mod palette;
mod picture;
mod svg;
mod text;
mod thin;

pub use bars::Bars;
pub use chart::Chart;
pub use map::{Map, ShapeKind};
pub use number::number;
pub use page::{Page, Rendered, Tone};
pub use picture::Picture;
