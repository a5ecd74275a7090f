//! Which column means what, and in which unit.

use drillmaster_world::Coordinates;

use super::Table;
use super::units::{Quantity, Scale};
use crate::error::{FormatError, Result, listed, quoted};
use crate::options::ReadOptions;

/// A meaning that a column can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Time,
    Date,
    Frame,
    Entity,
    X,
    Y,
    Z,
    Lat,
    Lon,
    Alt,
    Heading,
    Speed,
    Stance,
    Side,
    Type,
    Aim,
    Damage,
    Distance,
}

/// Our name for each role, then its synonyms, with only their letters and digits.
const NAMES: [(Role, &str); 18] = [
    (
        Role::Time,
        "time timestamp t datetime simtime elapsed elapsedtime seconds utc timeutc gpstime",
    ),
    (Role::Date, "date"),
    (Role::Frame, "frame fr frameid framenumber"),
    (
        Role::Entity,
        "entity entityid entityname id name marking callsign track trackid agent agentid unit \
         unitid vehicle vehicleid person personid object objectid player playerid",
    ),
    (Role::X, "x east easting posx xpos positionx xposition"),
    (Role::Y, "y north northing posy ypos positiony yposition"),
    (Role::Z, "z up posz zpos positionz zposition"),
    (Role::Lat, "lat latitude"),
    (Role::Lon, "lon longitude lng long"),
    (Role::Alt, "alt altitude ele elev elevation"),
    (Role::Heading, "heading hdg course movementangle"),
    (Role::Speed, "speed groundspeed velocity"),
    (Role::Stance, "stance posture"),
    (Role::Side, "side coalition"),
    (Role::Type, "type entitytype"),
    (Role::Aim, "aim"),
    (Role::Damage, "damage"),
    (Role::Distance, "distance distancetotarget"),
];

impl Role {
    fn names(self) -> impl Iterator<Item = &'static str> {
        NAMES[self as usize].1.split(' ')
    }

    pub(crate) fn name(self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::all().find(|role| role.name() == name)
    }

    fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|(role, _)| *role)
    }

    fn quantity(self) -> Option<Quantity> {
        use Role::*;
        match self {
            Time => Some(Quantity::Time),
            X | Y | Z | Alt | Distance => Some(Quantity::Length),
            Lat | Lon | Heading | Aim => Some(Quantity::Angle),
            Speed => Some(Quantity::Speed),
            Damage => Some(Quantity::Share),
            Date | Frame | Entity | Stance | Side | Type => None,
        }
    }

    /// How a header names this role, if it does.
    fn matches(self, header: &str) -> Option<Match> {
        let header = header.to_lowercase();
        let rank = |name: &str| {
            let name: String = name.chars().filter(|letter| letter.is_alphanumeric()).collect();
            self.names().position(|known| known == name).map(|index| usize::from(index > 0))
        };
        let found = |name: &str, unit: &str| {
            Some(Match { rank: 2 * rank(name)? + 1, unit: Some(unit.trim().to_owned()) })
        };
        let bracketed = header.strip_suffix([')', ']']).and_then(|it| it.split_once(['(', '[']));
        if let Some((name, unit)) = bracketed {
            return found(name, unit);
        }
        // Without brackets only a known unit counts, because `x_error` is not x.
        let with_unit =
            header.match_indices(['_', ' ', '/', '.', '-']).take(4).find_map(|(at, _)| {
                let unit = header[at + 1..].trim_start_matches("in ");
                self.quantity()?.scale(unit)?;
                found(&header[..at], unit)
            });
        with_unit.or_else(|| Some(Match { rank: 2 * rank(&header)?, unit: None }))
    }
}

struct Match {
    /// Lower is better: our own name before a synonym, and a bare name before one with a unit.
    rank: usize,
    unit: Option<String>,
}

/// A column with a meaning.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub(crate) column: usize,
    /// Present if the header or an option states the unit.
    pub(crate) scale: Option<Scale>,
}

impl Field {
    #[inline]
    pub(crate) fn scaled(self, value: f64) -> f64 {
        self.scale.map_or(value, |scale| scale.apply(value))
    }
}

pub(super) fn check_options(options: &ReadOptions) -> Result<(), String> {
    let names = || listed(Role::all().map(Role::name));
    if let Some(name) = options.columns.keys().find(|name| Role::named(name).is_none()) {
        return Err(format!("--column takes one of {}, not {}", names(), quoted(name)));
    }
    for (name, unit) in &options.units {
        let role = if name == "position" { Some(Role::X) } else { Role::named(name) };
        let Some(quantity) = role.and_then(Role::quantity) else {
            let measured = Role::all().filter(|role| role.quantity().is_some()).map(Role::name);
            let measured = listed(measured.chain(["position"]));
            return Err(format!("--column-unit takes one of {measured}, not {}", quoted(name)));
        };
        if quantity.scale(unit).is_none() {
            let (unit, choices) = (quoted(unit), quantity.choices());
            return Err(format!("{unit} is not a unit of {name}; use one of {choices}"));
        }
    }
    match options.frame_rate {
        Some(rate) if !(1e-6..=1e9).contains(&rate) => {
            Err(format!("the frame rate must be a positive number from 1e-6 to 1e9, not {rate:?}"))
        }
        _ => Ok(()),
    }
}

fn same_header(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

/// How much a line looks like a header: the number of roles that it names.
pub(super) fn count_known(cells: &[String], options: &ReadOptions) -> usize {
    let words: Vec<&String> =
        cells.iter().filter(|cell| cell.len() < 64 && cell.contains(char::is_alphabetic)).collect();
    let is_named = |role: &Role| match options.columns.get(role.name()) {
        Some(wanted) => cells.iter().any(|cell| same_header(cell, wanted)),
        None => words.iter().any(|cell| role.matches(cell).is_some()),
    };
    Role::all().filter(is_named).count() + 2 * crate::tracks::openacc::cars(cells).len().min(2)
}

/// Hands out a table's columns, each to one role at most.
pub(crate) struct Columns<'a> {
    table: &'a Table<'a>,
    taken: Vec<bool>,
    /// A line of units below the header, if there is one.
    unit_row: Option<(usize, Vec<String>)>,
    /// Whether synonyms are off, because we wrote the file and they are further columns.
    is_exact: bool,
}

impl<'a> Columns<'a> {
    pub(crate) fn of(table: &'a Table<'a>, is_exact: bool) -> Self {
        let first_row = table.find_in_rows(|row| {
            let bare = |column| row.cell(column).trim_matches(['(', ')', '[', ']']).to_owned();
            Some((row.line, (0..table.header.len()).map(bare).collect::<Vec<_>>()))
        });
        let unit_row = first_row.filter(|(_, cells)| {
            let is_unit = |cell: &&String| {
                Role::all().any(|role| role.quantity().is_some_and(|it| it.scale(cell).is_some()))
            };
            !cells.iter().any(|cell| cell.starts_with(|first: char| first.is_ascii_digit()))
                && cells.iter().filter(is_unit).count() >= 2
        });
        Self { table, taken: vec![false; table.header.len()], unit_row, is_exact }
    }

    /// The line that holds units in place of data.
    pub(crate) fn unit_line(&self) -> Option<usize> {
        self.unit_row.as_ref().map(|(line, _)| *line)
    }

    /// Whether an option names this role's column.
    pub(crate) fn is_mapped(&self, role: Role) -> bool {
        self.table.options.columns.contains_key(role.name())
    }

    pub(crate) fn has(&self, role: Role) -> bool {
        self.is_mapped(role) || !self.candidates(role).is_empty()
    }

    /// The free columns that name this role best.
    fn candidates(&self, role: Role) -> Vec<(usize, Match)> {
        let mapped = &self.table.options.columns;
        let matching = |header: &String| match mapped.get(role.name()) {
            Some(wanted) => same_header(header, wanted).then(|| {
                let unit = role.matches(header).and_then(|found| found.unit).or_else(|| {
                    let (_, unit) = header.strip_suffix([')', ']'])?.split_once(['(', '['])?;
                    Some(unit.to_owned())
                });
                Match { rank: 0, unit }
            }),
            None if mapped.values().any(|wanted| same_header(header, wanted)) => None,
            None => role.matches(header).filter(|found| !self.is_exact || found.rank < 2),
        };
        let mut found: Vec<_> = (self.table.header.iter().enumerate())
            .filter(|(column, _)| !self.taken[*column])
            .filter_map(|(column, header)| Some((column, matching(header)?)))
            .collect();
        let best = found.iter().map(|(_, found)| found.rank).min();
        // Among synonyms, a unit does not settle which is meant.
        found.retain(|(_, found)| Some(found.rank) == best || best >= Some(2));
        found
    }

    /// The column with this role, if there is one.
    pub(crate) fn take(&mut self, role: Role) -> Result<Option<Field>> {
        let (table, name) = (self.table, role.name());
        let mut found = self.candidates(role);
        if found.len() > 1 {
            let headers = listed(found.iter().map(|(column, _)| &table.header[*column]));
            return Err(table.header_error(format!(
                "the columns {headers} could each be {name}; \
                 choose one with --column {name}=HEADER, or rename the others"
            )));
        }
        let Some((column, Match { unit, .. })) = found.pop() else {
            return if self.is_mapped(role) { Err(self.missing(role)) } else { Ok(None) };
        };
        self.taken[column] = true;
        let Some(quantity) = role.quantity() else {
            return Ok(Some(Field { column, scale: None }));
        };
        let is_position = matches!(role, Role::X | Role::Y | Role::Z);
        let stated = &table.options.units;
        let unit = (stated.get(name).or(stated.get("position").filter(|_| is_position)))
            .or(unit.as_ref())
            .or(self.unit_row.as_ref().map(|(_, units)| &units[column]))
            .filter(|unit| !super::numbers::is_missing(unit))
            .filter(|unit| role != Role::Time || !super::clock::describes_dates(unit));
        let scale = unit.map(|unit| {
            quantity.scale(unit).ok_or_else(|| {
                table.header_error(format!(
                    "column {} is in {}, which is not a unit of {name}; \
                     add --column-unit {name}=UNIT with one of {}",
                    quoted(&table.header[column]),
                    quoted(unit),
                    quantity.choices()
                ))
            })
        });
        Ok(Some(Field { column, scale: scale.transpose()? }))
    }

    pub(crate) fn require(&mut self, role: Role) -> Result<Field> {
        self.take(role)?.ok_or_else(|| self.missing(role))
    }

    /// The columns that no role has taken.
    pub(crate) fn rest(&self) -> impl Iterator<Item = usize> {
        (0..self.taken.len()).filter(|&column| !self.taken[column])
    }

    pub(crate) fn missing(&self, role: Role) -> FormatError {
        let (name, headers) = (role.name(), listed(&self.table.header));
        self.table.header_error(match self.table.options.columns.get(name) {
            Some(wanted) => format!("there is no column {} among {headers}", quoted(wanted)),
            None => format!(
                "there is no {name} column among {headers}; name it with --column {name}=HEADER, \
                 or, if the file has no header, give one with --header time,entity,x,y"
            ),
        })
    }

    /// The two columns that place a row: x and y if there are any, or else longitude and latitude.
    pub(crate) fn position(&mut self) -> Result<(Coordinates, [Field; 2])> {
        let is_geographic = match (self.is_mapped(Role::X), self.is_mapped(Role::Lat)) {
            (true, _) => false,
            (false, true) => true,
            _ => {
                !(self.has(Role::X) && self.has(Role::Y))
                    && (self.has(Role::Lat) || self.has(Role::Lon))
            }
        };
        let (coordinates, roles) = match is_geographic {
            true => (Coordinates::Geographic, [Role::Lon, Role::Lat]),
            false => (Coordinates::Meters, [Role::X, Role::Y]),
        };
        let fields = [self.require(roles[0])?, self.require(roles[1])?];
        self.check_alike(fields[0], fields[1], roles[1])?;
        self.check_alike(fields[1], fields[0], roles[0])?;
        Ok((coordinates, fields))
    }

    /// Refuses a column without a unit beside one of its kind that is not in ours.
    pub(crate) fn check_alike(&self, stated: Field, other: Field, role: Role) -> Result<()> {
        if other.scale.is_some() || stated.scale.is_none_or(|scale| scale == Scale::ONE) {
            return Ok(());
        }
        let [stated, other] = [stated, other].map(|field| quoted(&self.table.header[field.column]));
        Err(self.table.header_error(format!(
            "column {stated} has a unit but {other} has none; add --column-unit {}=UNIT",
            role.name()
        )))
    }
}
