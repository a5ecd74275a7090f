//! Readers and writers of other people's files: recordings, maps, elevation, forces and routes.
//!
//! Readers tell formats by their contents and unpack gzip and zip. What they leave out or assume
//! they log as a warning through `tracing`; what is ambiguous they refuse. Writers return bytes.

mod error;
mod maps;
mod options;
mod outcomes;
mod reach;
mod read;
mod remainder;
mod source;
mod staged;
mod table;
mod tracks;
mod write;
mod xml;

pub use error::{ErrorKind, FormatError};
pub use options::{DateOrder, Decimal, Delimiter, ReadOptions, Repeated};
pub use outcomes::{Outcomes, column_name, outcomes_csv, read_outcomes};
pub use reach::{confine_to, lies_within, require_reachable};
pub use read::{
    Contents, read_any, read_distances, read_elevation, read_forces, read_map, read_merged,
    read_recording, read_route,
};
pub use source::read_unpacked_text;
pub use staged::Staged;
pub use table::text::cell as text_cell;
pub use tracks::columns::{read_columns, recording_columns};
pub use tracks::csv_live::LiveLines;
pub use tracks::csv_write::track_csv;
pub use tracks::events::{events_jsonl, events_path};
pub use tracks::merge::merge_recordings;
pub use write::recording_files;
