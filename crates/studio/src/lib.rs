//! The studio's local server. It guards one folder, and serves the browser app and [`Service`]s.
//!
//! A service that needs the whole product, such as learning, is handed in by whoever starts it.

mod app;
mod behaviors;
mod files;
mod folder;
mod guard;
mod server;
mod service;

pub use behaviors::Behaviors;
pub use folder::Folder;
pub use server::Server;
pub use service::{Refusal, Service, answer};
