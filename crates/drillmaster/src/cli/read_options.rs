//! The options of every command that reads recordings.

use clap::Args;
use drillmaster_formats::{DateOrder, Decimal, Delimiter, ReadOptions, Repeated};

use super::times::duration;

/// Flatten this last into a command's arguments, because it starts a heading in the help.
#[derive(Args)]
#[command(next_help_heading = "Reading tables")]
pub(crate) struct ReadArguments {
    /// Take one of our columns from this header, as in x=East; repeats
    #[arg(long = "column", value_name = "NAME=HEADER", value_parser = assignment)]
    columns: Vec<(String, String)>,
    /// The unit of one of our columns, as in time=ms, speed=km/h or position=ft; repeats
    #[arg(long = "column-unit", value_name = "NAME=UNIT", value_parser = assignment)]
    column_units: Vec<(String, String)>,
    /// The columns of a file that has no header, as in time,entity,x,y
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    header: Vec<String>,
    /// What separates cells: comma, semicolon, tab, bar or space
    #[arg(long, value_name = "WORD")]
    delimiter: Option<Delimiter>,
    /// The decimal mark: point or comma
    #[arg(long, value_name = "WORD")]
    decimal: Option<Decimal>,
    /// How to read a date such as 01/02/2024: dmy or mdy
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    /// The rate of a file that counts frames
    #[arg(long, value_name = "PER_SECOND")]
    frame_rate: Option<f64>,
    /// Which of differing rows for one entity and time to keep: first or last
    #[arg(long, value_name = "WHICH")]
    repeated: Option<Repeated>,
    /// The only exercise to read from DIS traffic
    #[arg(long, value_name = "N", help_heading = "Reading DIS")]
    exercise: Option<u8>,
    /// The silence after which an entity is gone [default: 12 s, or 144 s if it stands still]
    #[arg(long = "timeout", value_name = "TIME", value_parser = duration, help_heading = "Reading DIS")]
    entity_timeout: Option<f64>,
}

impl ReadArguments {
    pub(crate) fn options(&self) -> ReadOptions {
        ReadOptions {
            columns: self.columns.iter().cloned().collect(),
            units: self.column_units.iter().cloned().collect(),
            header: self.header.clone(),
            delimiter: self.delimiter,
            decimal: self.decimal,
            date_order: self.date_order,
            frame_rate: self.frame_rate,
            repeated: self.repeated,
            exercise: self.exercise,
            timeout: self.entity_timeout,
        }
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').ok_or("expected our column's name, `=` and a value")?;
    Ok((name.trim().to_lowercase(), value.trim().to_owned()))
}
