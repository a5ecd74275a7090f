//! The built-in world.
//!
//! A [`Scenario`] is read once and never changes. A [`Simulation`] starts from one, implements
//! [`World`](drillmaster_world::World), and can keep a recording of itself. [`OpenGround`] is the
//! much smaller world in which learning tries behaviors when there is no scenario.
//!
//! ```
//! use drillmaster_sim::{Scenario, Simulation};
//!
//! let text = r#"
//!     scenario = 1
//!     duration = "10 s"
//!     entity = [
//!         { name = "dog", position = [0, 0], behavior = "chase.drill", target = "hare" },
//!         { name = "hare", route = [[0, 20], [0, 90]], speed = "2 m/s" },
//!     ]
//! "#;
//! let files = [("chase.drill", "drill 1  tree chase(target: entity) { move_to_target }")];
//! let scenario = Scenario::parse("chase.toml", text, &files.as_slice()).unwrap();
//! let mut simulation = Simulation::recorded(scenario.into(), 1);
//! simulation.run();
//! assert_eq!(simulation.recording().tracks[0].positions[10].y, 15.0);
//! ```

mod chance;
mod open_ground;
mod scenario;
mod simulation;
mod staging;
pub mod terrain;
mod words;

pub use chance::fingerprint;
pub use open_ground::OpenGround;
pub use scenario::{Files, Scenario, ScenarioError, outline};
pub use simulation::{Circumstances, Mirror, Perceived, Steering};
pub use simulation::{
    Conclusion, Firing, Identity, ReloadError, RestoreError, Shot, SideLosses, Simulation, Takeover,
};
pub use staging::Staging;
pub use words::{is_spelling_of, scenario_vocabulary, vocabulary};
