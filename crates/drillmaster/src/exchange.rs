//! Behaviors from and to the files of other tools.

use std::path::Path;

use drillmaster_behavior::{Source, Vocabulary};
use drillmaster_exchange::{Fault, Translation, from_xml, to_btcpp, to_dot, to_mermaid};
use drillmaster_formats::read_unpacked_text;

use crate::behavior::diagnose;
use crate::hla::Mapping;
use crate::{Behavior, Error, Result, write_atomically};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Drill,
    Btcpp,
    SimBionic,
    Dot,
    Mermaid,
}

fn format_of(path: &Path) -> Option<Format> {
    Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "drill" => Format::Drill,
        "xml" => Format::Btcpp,
        "sbj" => Format::SimBionic,
        "dot" | "gv" => Format::Dot,
        "mmd" | "mermaid" => Format::Mermaid,
        _ => return None,
    })
}

/// Whether these names are of behaviors rather than of recordings, which can be XML too.
pub(crate) fn are_behaviors(input: &Path, output: &Path) -> bool {
    format_of(output).is_some() || format_of(input).is_some_and(|it| it != Format::Btcpp)
}

/// Rewrites a `.drill` file, the XML of BehaviorTree.CPP 4 or a SimBionic project as the ending of
/// `output` says: `.drill`, `.xml`, `.dot` or `.mmd`. Gives notes on where the result differs.
pub fn convert_behavior(input: impl AsRef<Path>, output: impl AsRef<Path>) -> Result<Vec<String>> {
    convert_mapped(input.as_ref(), output.as_ref(), None)
}

/// The same, for a behavior that may also use the words of a mapping.
pub(crate) fn convert_mapped(
    input: &Path,
    output: &Path,
    mapping: Option<&Mapping>,
) -> Result<Vec<String>> {
    let Some(format) = format_of(output).filter(|&it| it != Format::SimBionic) else {
        let endings = ".drill, .xml for BehaviorTree.CPP, .dot or .mmd for Mermaid, or draw it with `show --out FILE.svg`";
        return Err(Error::input(format!(
            "cannot write a behavior as {}; end its name in {endings}",
            output.display()
        )));
    };
    if output.canonicalize().is_ok_and(|output| input.canonicalize().is_ok_and(|it| it == output)) {
        return Err(Error::input(format!(
            "this would replace {}; give the result another name",
            input.display()
        )));
    }
    let vocabulary = Mapping::vocabulary(mapping);
    let (name, Translation { text, mut notes }) = read(input, &vocabulary)?;
    let source = match Behavior::checked(&name, &text, &vocabulary) {
        Ok(behavior) => behavior.source().clone(),
        // Such as one that passes a limit. Only its text lets the user mend it.
        Err(_) if format == Format::Drill && format_of(input) != Some(Format::Drill) => {
            write_atomically(output, &text)?;
            let source = Source::parse(output.display().to_string(), text);
            let mut errors = diagnose(&source, &vocabulary);
            errors.retain(|it| it.is_error());
            return Err(Error::input(format!(
                "{}\n{} is written, but needs mending",
                source.render(&errors),
                output.display()
            )));
        }
        Err(error) => return Err(error),
    };
    let text = match format {
        Format::Dot => to_dot(source.file(), &vocabulary),
        Format::Mermaid => to_mermaid(source.file(), &vocabulary),
        Format::Btcpp => {
            let exported = to_btcpp(&source, &vocabulary).map_err(|fault| blame(input, fault))?;
            notes = exported.notes;
            exported.text
        }
        Format::Drill | Format::SimBionic => text,
    };
    write_atomically(output, text)?;
    Ok(notes)
}

/// The `.drill` text of a file, with a name for it in messages.
fn read(path: &Path, vocabulary: &Vocabulary) -> Result<(String, Translation)> {
    let (name, text) = (path.display().to_string(), read_unpacked_text(path)?);
    if format_of(path) == Some(Format::Drill) {
        return Ok((name, Translation { text, notes: Vec::new() }));
    }
    if !text.trim_start().starts_with('<') {
        return Err(Error::input(format!(
            "{name} is no .drill file, and not the XML of BehaviorTree.CPP or SimBionic; a recording converts to .csv, .geojson, .acmi or .pcap"
        )));
    }
    let include = |relative: &Path| match path.with_file_name("").join(relative) {
        included if included.is_file() => {
            read_unpacked_text(&included).map_err(|it| it.to_string())
        }
        _ => Err("there is no such file".to_owned()),
    };
    let translation = from_xml(&text, &include, vocabulary).map_err(|fault| blame(path, fault))?;
    Ok((format!("{name} as .drill"), translation))
}

fn blame(path: &Path, Fault { line, message }: Fault) -> Error {
    let line = line.map_or(String::new(), |line| format!(", line {line}"));
    Error::input(format!("{}{line}: {message}", path.display()))
}
