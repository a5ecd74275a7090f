//! `drillmaster studio`: the browser app, on a folder.

use std::path::PathBuf;

use clap::Args;

use super::console;
use crate::{Error, Result};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The project's folder, which is created if need be
    #[arg(default_value = ".", value_name = "DIR")]
    folder: PathBuf,
    /// Where to listen; port 0 picks a free one [default: 127.0.0.1:7431, or a free port]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let server = crate::studio::open(&arguments.folder, arguments.listen.as_deref())?;
    console::print(server.url())?;
    tracing::info!("open this address in a browser; Ctrl-C ends the studio");
    if server.is_public() {
        tracing::warn!("the connection is not encrypted, and the token gives the whole folder");
    }
    server.serve().map_err(Error::failure)
}
