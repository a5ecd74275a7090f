//! SVG pictures and the one-file HTML report. Nothing here knows how results were made.
//!
//! A [`Chart`], [`Bars`], [`Map`] or [`draw_tree`] makes a [`Picture`]; a [`Page`] sets those among
//! text and tables. Every string is plain text, any numbers can be drawn, and the same input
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
mod behavior;
mod chart;
mod diagram;
mod graph;
mod legend;
mod map;
mod model;
mod number;
mod page;
mod palette;
mod picture;
mod playback;
mod ranking;
mod sentences;
mod svg;
mod tasks;
mod text;
mod thin;
mod tree;

pub use bars::Bars;
pub use behavior::{draw_behavior, draw_descriptor, outline_behavior, outline_descriptor};
pub use chart::Chart;
pub use diagram::Note;
pub use map::{Map, ShapeKind};
pub use model::{draw_decision, draw_model, draw_responses, outline_model};
pub use number::{clock, number};
pub use page::{Page, Rendered, Tone};
pub use picture::Picture;
pub use playback::{Moment, Playback, Shot};
pub use ranking::draw_ranking;
pub use sentences::{Sentence, body_in_words, tree_in_words};
pub use tasks::{
    draw_fuzzy_variable, draw_task_hierarchy, outline_fuzzy_variable, outline_task_hierarchy,
};
pub use tree::{draw_tree, draw_tree_with, outline};
