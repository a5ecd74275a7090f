//! `drillmaster check`

use std::path::{Path, PathBuf};

use crate::behavior::diagnose;
use crate::hla::Mapping;
use crate::{Error, Result, read_text};
use clap::Args;
use drillmaster_behavior::ast::Expr;
use drillmaster_behavior::{Source, Vocabulary};
use serde::Serialize;

use super::console;
use super::file_kinds::Kind;
use super::hla_options::MappingArgument;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The .drill files to check
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    mapping: MappingArgument,
    /// Print the errors and warnings as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    version: u32,
    ok: bool,
    files: Vec<CheckedFile>,
}

#[derive(Serialize)]
struct CheckedFile {
    file: String,
    ok: bool,
    diagnostics: Vec<Finding>,
    placeholders: Vec<Placeholder>,
    /// The diagnostics as a person reads them.
    #[serde(skip)]
    rendered: String,
}

#[derive(Serialize)]
struct Finding {
    severity: &'static str,
    message: String,
    help: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
}

#[derive(Serialize)]
struct Placeholder {
    text: String,
    returns: Option<String>,
    line: Option<usize>,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let vocabulary = Mapping::vocabulary(arguments.mapping.load()?.as_ref());
    let files: Vec<_> = arguments.files.iter().map(|path| check(path, &vocabulary)).collect();
    let (faulty, total) = (files.iter().filter(|file| !file.ok).count(), files.len());
    if arguments.json {
        console::print_json(&Report { version: 1, ok: faulty == 0, files })?;
    } else {
        for file in files {
            if !file.rendered.is_empty() {
                console::report_error(&Error::input(file.rendered));
            }
            for Placeholder { text, returns, line } in &file.placeholders {
                let (line, text) = (line.unwrap_or(0), Expr::text(&**text));
                let returns = returns.as_ref().map_or(String::new(), |it| format!(" returns {it}"));
                console::print(format_args!("{}:{line}: placeholder {text}{returns}", file.file))?;
            }
            if file.ok {
                console::print(format_args!("{}: ok", file.file))?;
            }
        }
    }
    match faulty {
        0 => Ok(()),
        _ => Err(Error::input(format!("found errors in {faulty} of {total} files"))),
    }
}

fn check(path: &Path, vocabulary: &Vocabulary) -> CheckedFile {
    let file = path.display().to_string();
    let source = match Kind::Behavior.require(path).and_then(|()| read_text(path)) {
        Ok(text) => Source::parse(&file, text),
        Err(error) => {
            let message = error.to_string();
            let rendered = message.clone();
            let finding =
                Finding { severity: "error", message, help: None, line: None, column: None };
            return CheckedFile {
                file,
                ok: false,
                diagnostics: vec![finding],
                placeholders: Vec::new(),
                rendered,
            };
        }
    };
    let found = diagnose(&source, vocabulary);
    let (ok, rendered) =
        (!found.iter().any(|diagnostic| diagnostic.is_error()), source.render(&found));
    let diagnostics = found.into_iter().map(|diagnostic| {
        let (line, column) = source.position(diagnostic.span).unzip();
        let severity = if diagnostic.is_error() { "error" } else { "warning" };
        Finding { severity, message: diagnostic.message, help: diagnostic.help, line, column }
    });
    let placeholders = source.file().placeholders().into_iter().map(|found| Placeholder {
        text: found.text.to_string(),
        returns: found.returns.as_ref().map(Expr::to_string),
        line: source.line(found.span),
    });
    CheckedFile {
        file,
        ok,
        diagnostics: diagnostics.collect(),
        placeholders: placeholders.collect(),
        rendered,
    }
}
