//! What a user can say about a file that does not explain itself.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::de::{IntoDeserializer, value};
use serde::{Deserialize, Serialize};

/// Settles what a table leaves open. The defaults read any file that is not ambiguous.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// The file's header for each of our column names, such as `x` to `East`.
    pub columns: BTreeMap<String, String>,
    /// The unit for each of our column names, or for `position`, such as `time` to `ms`.
    pub units: BTreeMap<String, String>,
    /// The column names of a file that has no header.
    pub header: Vec<String>,
    /// What separates cells.
    pub delimiter: Option<Delimiter>,
    /// What separates a number from its fraction.
    pub decimal: Option<Decimal>,
    /// How to read a date such as 01/02/2024.
    pub date_order: Option<DateOrder>,
    /// Frames per second, for a file that counts frames.
    pub frame_rate: Option<f64>,
    /// Which to keep of differing rows for one entity and time.
    pub repeated: Option<Repeated>,
    /// The only exercise to read from DIS traffic.
    pub exercise: Option<u8>,
    /// The seconds of silence after which an entity in DIS traffic is gone.
    pub timeout: Option<f64>,
}

/// What separates cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Delimiter {
    /// `,`
    #[serde(alias = ",")]
    Comma,
    /// `;`
    #[serde(alias = ";")]
    Semicolon,
    /// A tab.
    #[serde(alias = "\t", alias = "\\t")]
    Tab,
    /// `|`
    #[serde(alias = "|")]
    Bar,
    /// Any run of spaces and tabs.
    #[serde(alias = " ")]
    Space,
}

/// What separates a number from its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decimal {
    /// 1,234.5
    #[serde(alias = ".")]
    Point,
    /// 1.234,5
    #[serde(alias = ",")]
    Comma,
}

/// The order of day and month in a date that ends with its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    /// Day, month, year.
    Dmy,
    /// Month, day, year.
    Mdy,
}

/// Which to keep of differing rows for one entity and time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Repeated {
    /// The one nearest the top of the file.
    First,
    /// The one nearest the end of the file.
    Last,
}

/// The command line takes the same words as experiment files do.
macro_rules! parse_as_in_files {
    ($($choice:ty),*) => {$(
        impl FromStr for $choice {
            type Err = value::Error;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                Self::deserialize(word.to_lowercase().into_deserializer())
            }
        }
    )*};
}

parse_as_in_files!(Delimiter, Decimal, DateOrder, Repeated);
