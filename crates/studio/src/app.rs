//! The files of the browser app.

use std::borrow::Cow;
use std::path::PathBuf;

use crate::{Folder, Refusal};

const BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/app.rs"));

/// The app may load nothing but its own files.
const APP_POLICY: &str = "default-src 'self'; img-src 'self' data: blob:; \
    style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// A project's reports are shown in `frame.html`, where they reach neither the app nor a network.
const FRAME_POLICY: &str = "sandbox allow-scripts; default-src 'none'; img-src data:; \
    script-src 'unsafe-inline'; style-src 'unsafe-inline'; frame-ancestors 'self'";

pub(crate) enum App {
    BuiltIn,
    /// A bundle on disk, so that work on the app needs no new binary.
    Beside(Folder),
}

pub(crate) struct File {
    pub(crate) contents: Cow<'static, [u8]>,
    pub(crate) media_type: &'static str,
    pub(crate) policy: &'static str,
}

impl App {
    pub(crate) fn find() -> Result<Self, Refusal> {
        match std::env::var_os("DRILLMASTER_STUDIO_APP").map(PathBuf::from) {
            Some(folder) => Folder::open(&folder).map(Self::Beside),
            None if BUILT_IN.is_empty() => Err(Refusal::failure(format!(
                "this program was built without the studio, because {}. Install Node.js 20.19 or \
                 later with npm, and build it again in a clean build directory, as `cargo install \
                 --force` does; or use the release archive or the wheel, which have the studio",
                env!("DRILLMASTER_STUDIO_ABSENCE")
            ))),
            None => Ok(Self::BuiltIn),
        }
    }

    pub(crate) fn file(&self, address: &str) -> Option<File> {
        let name = address.strip_prefix('/').filter(|it| !it.is_empty()).unwrap_or("index.html");
        let contents = match self {
            Self::BuiltIn => Cow::Borrowed(BUILT_IN.iter().find(|file| file.0 == name)?.1),
            Self::Beside(folder) => Cow::Owned(std::fs::read(folder.resolve(name).ok()?).ok()?),
        };
        let media_type = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "application/octet-stream",
        };
        let policy = if name == "frame.html" { FRAME_POLICY } else { APP_POLICY };
        Some(File { contents, media_type, policy })
    }
}
