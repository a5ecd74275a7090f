//! `drillmaster inspect`: says what is in a file.

mod others;
mod recording;

use std::fmt::Display;
use std::path::PathBuf;

use crate::{Result, suggest};
use clap::Args;
use drillmaster_formats::{Contents, read_any};
use serde::Serialize;

use super::console;
use super::file_kinds::Kind;
use super::read_options::ReadArguments;

#[derive(Args)]
pub(crate) struct Arguments {
    /// A recording, or a map, an elevation grid, a route or MSDL forces
    #[arg(value_name = "RECORDING")]
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadArguments,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    Kind::Recording.require(&arguments.file)?;
    let (format, contents) = read_any(&arguments.file, &arguments.reading.options())?;
    let output = Output { format, json: arguments.json };
    match &contents {
        Contents::Recording(it) => {
            let files = std::slice::from_ref(&arguments.file);
            let suggestions = suggest(it, files, &arguments.reading.options());
            output.print("recording", recording::Summary::of(it, suggestions))
        }
        Contents::Distances(it) => output.print("distances", others::distances(it)),
        Contents::Map(it) => output.print("map", others::map(it)),
        Contents::Elevation(it) => output.print("elevation", others::elevation(it)),
        Contents::Forces(it) => output.print("forces", others::OrderOfBattle(it)),
        Contents::Route(it) => output.print("route", others::route(it)),
    }
}

struct Output {
    format: &'static str,
    json: bool,
}

impl Output {
    fn print(&self, kind: &str, summary: impl Serialize + Display) -> Result<()> {
        #[derive(Serialize)]
        struct Versioned<'a, T> {
            version: u32,
            kind: &'a str,
            format: &'a str,
            #[serde(flatten)]
            summary: T,
        }
        match self.json {
            true => {
                console::print_json(&Versioned { version: 1, kind, format: self.format, summary })
            }
            false => console::print(format!("Format: {}\n{summary}", self.format)),
        }
    }
}

/// A number to three decimals at most.
fn brief(number: f64) -> String {
    format!("{:.3}", number + 0.0).trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A file's text without the characters that would steer a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Rows under a header, in aligned columns. Columns that no row fills are left out.
fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let mut lines = vec![header.map(str::to_owned)];
    lines.extend(rows.map(|row| row.map(|cell| printable(&cell))));
    let widths: Vec<(usize, usize)> = (0..N)
        .filter(|&column| lines[1..].iter().any(|line| !line[column].is_empty()))
        .map(|column| (column, lines.iter().map(|line| line[column].chars().count()).max()))
        .map(|(column, width)| (column, width.unwrap_or(0).min(60)))
        .collect();
    let aligned = |line: &[String; N]| {
        let cells = widths.iter().map(|&(column, width)| format!("{:width$}  ", line[column]));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    lines.iter().map(aligned).collect()
}
