//! What every world has in common: entities, their bodies, recordings of them, and the words
//! that behaviors use to observe and move them.
//!
//! An [`Agent`] ticks a [`Drill`] for one entity of a [`World`]. Learning sees less: it cuts an
//! [`Episode`] from a [`Recording`] and has a [`Simulator`] try behaviors in the subject's place.

mod added;
mod agent;
mod body;
mod distances;
mod drill;
mod elevation;
mod episode;
mod features;
mod forces;
mod geodesy;
mod helm;
mod host;
pub mod lockstep;
mod map;
mod marking;
mod movement;
mod outside;
mod polyline;
mod recording;
mod sampling;
mod team;
mod trail;
mod trial;
mod utm;
mod vec2;
mod vocabulary;
mod world;

pub use added::{AddedAction, AddedObservation, AddedWords};
pub use agent::Agent;
pub use body::{Body, Setting};
pub use distances::DistanceSeries;
pub use drill::{Drill, Quantity, Spread, TARGET, setting_entries};
pub use elevation::{Elevation, GridSystem};
pub use episode::{Episode, EpisodeError, MOST_TICKS, Pair, SAME_TIME};
pub use features::{AT_REST, Motion, bearing};
pub use forces::{ForceElement, ForceSide, Forces};
pub use geodesy::{Coordinates, Geodetic, LocalFrame};
pub use helm::Helm;
pub use host::{Activity, Change, EntityHost};
pub use map::{Map, MapItem, OutOfReach, Route, Shape};
pub use marking::Marking;
pub use movement::{Command, Dynamics, EntityState, Orders};
pub use outside::{Happening, HappeningKind, Identity, OutsideWorld, Sighting, Snapshot, Task};
pub use polyline::Polyline;
pub use recording::{Column, Event, Recording, Stance, Track, Values};
pub use team::{Glimpse, ROUTE, Team, TeamRun, TeamSimulator, TeamTrial};
pub use trail::Trail;
pub use trial::{Bindings, Cast, Outcome, Simulator, Trial, Visitor};
pub use utm::UtmZone;
pub use vec2::Vec2;
pub use vocabulary::vocabulary;
pub use world::{Condition, EntityId, World, WorldError};
