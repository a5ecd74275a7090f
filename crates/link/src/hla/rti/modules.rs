//! FOM modules as federates send them: plain, or in a Zip archive.

use std::io::{Cursor, Read};

use super::outcome::{Result, exception, raise};
use crate::hla::fom::Fom;
use crate::hla::protocol::values::{File, Module, Source};

/// The most that the modules of one call may unpack to.
const LARGEST: u64 = 64 << 20;
const MOST_MODULES: usize = 256;

/// `fom` with the modules added. `kind` is `FOM` or `MIM`, as in the names of the exceptions.
pub(super) fn merged(mut fom: Fom, modules: Vec<Module>, kind: &str) -> Result<Fom> {
    let unreadable = format!("ErrorReading{kind}");
    if modules.len() > MOST_MODULES {
        return raise(&unreadable, format!("there are over {MOST_MODULES} modules; merge some"));
    }
    let mut room = LARGEST;
    for module in modules {
        let file = match module.source {
            Some(Source::File(file)) => file,
            Some(Source::Zip(archive)) => unpack(&archive, room).map_err(|cause| {
                exception(&unreadable, format!("cannot unpack a module: {cause}"))
            })?,
            // A federate must not be able to make the RTI read files or contact other machines.
            Some(Source::Url(url)) => {
                let details = format!("this RTI opens no URLs; send the content of {url}");
                return raise(&format!("CouldNotOpen{kind}"), details);
            }
            None => return raise(&format!("CouldNotOpen{kind}"), "a module has no content"),
        };
        room = room.saturating_sub(file.content.len() as u64);
        fom.merge(&file.name, &file.content).map_err(|error| {
            exception(if error.is_conflict { "InconsistentFOM" } else { &unreadable }, error)
        })?;
    }
    Ok(fom)
}

fn unpack(archive: &[u8], room: u64) -> std::result::Result<File, Box<dyn std::error::Error>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive))?;
    if archive.len() != 1 {
        return Err(format!("the archive holds {} files instead of one", archive.len()).into());
    }
    let entry = archive.by_index(0)?;
    let (name, mut content) = (entry.name().to_owned(), Vec::new());
    // The size that the archive states is not to be trusted.
    if entry.take(room + 1).read_to_end(&mut content)? as u64 > room {
        return Err(format!("the modules come to more than {} MB", LARGEST >> 20).into());
    }
    Ok(File { name, content })
}
