//! Learn readable behaviors for simulated entities from recordings, and run them.
//!
//! A [`Recording`] holds the tracks of entities. [`Subjects`] says whom in it to imitate, and
//! [`Learning`] finds a [`Behavior`] that does as they did. A behavior can then be scored against
//! recordings, run in a [`Scenario`], or ticked in your own simulator by the [`runtime`]. Whatever
//! a command would write to a result folder comes as a [`Report`].
//!
//! ```
//! use drillmaster::{Learning, Scenario, Subjects};
//!
//! // A dog that catches up with its owner, and waits. `Recording::load` would read a real one.
//! let scenario = r#"
//!     scenario = 1
//!     duration = "120 s"
//!     entity = [
//!         { name = "dog", position = [0, 0], behavior = "heel.drill", target = "owner" },
//!         { name = "owner", route = [[0, 20], [0, 60], [60, 60]], speed = "1 m/s" },
//!     ]
//! "#;
//! let heel = "drill 1  tree heel(target: entity) {
//!     selector { sequence { is_within(10 m)  wait }  move_to_target }
//! }";
//! let walk = Scenario::parse("walk", scenario, &[("heel.drill", heel)])?.record(1);
//!
//! let subjects = Subjects::new().recording(walk.clone()).pair("dog", "owner");
//! let report = Learning::of(&subjects)?.evaluations(200).learn(&())?;
//! println!("{}{report}", report.best()?.in_words());
//!
//! // In the dog's place, the learned behavior ends up where the dog did.
//! let replayed = subjects.replay(report.best()?)?;
//! let [real, learned] = [&walk, &replayed].map(|it| it.track("dog").unwrap().position_at(120.0));
//! assert!((real[0] - learned[0]).hypot(real[1] - learned[1]) < 2.0);
//! # Ok::<(), drillmaster::Error>(())
//! ```
//!
//! | To | Use | Example |
//! |---|---|---|
//! | read, build and write recordings | [`Recording`], [`Column`], [`ReadOptions`] | `objective` |
//! | learn from pairs, teams, or an experiment's file | [`Learning`] | |
//! | learn by a measure of your own | [`Objective`] | `objective` |
//! | learn from a table of observations and actions | [`Imitation`] | `imitation` |
//! | learn from the reward in your own simulator | [`Practice`], [`World`] | `world` |
//! | follow a search, or stop it | [`Watcher`] | |
//! | spread a search over machines | [`Farm`], [`Worker`] | `farm` |
//! | check, draw and convert behaviors | [`Behavior`], [`convert_behavior`] | |
//! | put a behavior in a recorded subject's place | [`Subjects::replay`], [`Subjects::score`] | |
//! | run scenarios, whole or step by step | [`Scenario`], [`Running`] | |
//! | rank strategies | [`Odds`] | |
//!
//! Quantities are in meters, seconds and degrees, and a position is east and north. Long work runs
//! on the threads of the current `rayon` pool, whose number never changes a result. What is assumed
//! or left out is logged through `tracing`.

mod api;
mod behavior;
mod cli;
mod disguise;
mod document;
mod error;
mod examples;
mod exchange;
mod exercise;
mod files;
mod hla;
mod learning;
mod models;
mod odds;
mod pairs;
mod recordings;
mod replay;
mod scenario;
mod score;
mod showing;
mod stage;
mod studio;
mod suggestions;
mod teams;
#[doc(hidden)]
pub mod unsupported;
mod validation;

pub use api::{
    Column, Comparison, Event, Learning, Objective, ReadOptions, Recording, Report, Subjects,
    Track, Watcher,
};
pub use behavior::Behavior;
#[doc(inline)]
pub use drillmaster_runtime as runtime;
pub use error::{Error, Result};
pub use exchange::convert_behavior;
pub use learning::{Farm, Imitation, Practice, Worker, World};
pub use odds::Odds;
pub use scenario::{Changes, Run, Running, Scenario};

// Short paths for the crate's own modules.
use self::{
    disguise::{add_noise, shuffle_names},
    files::{ResultFolder, read_text, write_atomically},
    pairs::Selection,
    recordings::{read_recording, write_recording},
    replay::replay,
    scenario::{RunResult, RunSummary, Spread},
    score::score,
    stage::Stage,
    suggestions::{Suggestion, SuggestionKind, suggest},
    teams::{replay_team, score_teams},
    validation::Validation,
};
use drillmaster_sim::vocabulary;
