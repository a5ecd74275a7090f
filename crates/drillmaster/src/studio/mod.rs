//! The studio's services that need the whole product.

mod examples;
mod runs;
mod scenarios;
mod scene;
mod teaching;
mod words;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use drillmaster_studio::{Behaviors, Folder, Refusal, Server};

use crate::behavior::diagnose;
use crate::{Error, Result};

/// Makes the studio of a folder, and keeps this process inside that folder from now on.
pub(crate) fn open(folder: &Path, listen: Option<&str>) -> Result<Server> {
    let folder = Folder::open(folder)?;
    let server = Server::bind(&folder, listen)?;
    let server = server.with("scenarios", scenarios::Scenarios(folder.clone()));
    let server = server.with("behaviors", Behaviors::new(words::with_mappings, diagnose));
    drillmaster_formats::confine_to(folder.root());
    // Messages then name files as the page does.
    std::env::set_current_dir(folder.root()).map_err(Error::failure)?;
    let server = server.with("examples", examples::Examples::new(&folder));
    let server = server.with("recordings", teaching::Recordings::new(&folder));
    let server = server.with("learning", teaching::Learning::new(&folder));
    let server = server.with("runs", runs::Runs::new(&folder));
    Ok(server)
}

/// A call that panics must not take the others with it.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[doc(hidden)]
impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal.is_bad_input() {
            true => Self::input(refusal.message),
            false => Self::failure(refusal.message),
        }
    }
}

#[doc(hidden)]
impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        if error.is_bad_input() { Self::input(error) } else { Self::failure(error) }
    }
}
