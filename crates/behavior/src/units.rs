//! Units as people write them, and the dimensions that the compiler checks.

use std::f64::consts::PI;
use std::fmt;

/// Powers of length, time and angle. At run time these are in meters, seconds and degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Dimension([i8; 3]);

impl Dimension {
    /// A plain number.
    pub const NONE: Self = Self([0, 0, 0]);
    /// In m.
    pub const LENGTH: Self = Self([1, 0, 0]);
    /// In s.
    pub const TIME: Self = Self([0, 1, 0]);
    /// In deg.
    pub const ANGLE: Self = Self([0, 0, 1]);
    /// In m/s.
    pub const SPEED: Self = Self([1, -1, 0]);
    /// In m/s^2.
    pub const ACCELERATION: Self = Self([1, -2, 0]);
    /// In deg/s.
    pub const TURN_RATE: Self = Self([0, -1, 1]);
    /// In 1/s.
    pub const RATE: Self = Self([0, -1, 0]);

    /// The unit of run-time values.
    pub fn unit(self) -> Unit {
        let mut unit = Unit { dimension: self, ..Unit::NONE };
        let powers = (0..).zip(self.0);
        let above = powers.clone().filter(|&(_, power)| power > 0);
        let powers = above.chain(powers.filter(|&(_, power)| power < 0));
        unit.terms.iter_mut().zip(powers).for_each(|(term, power)| *term = power);
        unit
    }

    /// The dimension of a product, unless a power passes 9.
    pub fn times(self, other: Self) -> Option<Self> {
        Self::whole([0, 1, 2].map(|base| f64::from(self.0[base] + other.0[base])))
    }

    /// The dimension of a power, if that has whole powers of at most 9.
    pub fn power(self, exponent: f64) -> Option<Self> {
        Self::whole(self.0.map(|power| f64::from(power) * exponent))
    }

    fn whole(powers: [f64; 3]) -> Option<Self> {
        let fits = powers.iter().all(|&power| power.abs() <= 9.0 && power.fract() == 0.0);
        fits.then(|| Self(powers.map(|power| power as i8)))
    }

    /// For messages: "a length (m)".
    pub(crate) fn describe(self) -> String {
        let noun = match self {
            Self::NONE => return "a number with no unit".into(),
            Self::LENGTH => "a length",
            Self::TIME => "a time",
            Self::ANGLE => "an angle",
            Self::SPEED => "a speed",
            Self::ACCELERATION => "an acceleration",
            Self::TURN_RATE => "a turn rate",
            Self::RATE => "a rate",
            _ => "a quantity",
        };
        format!("{noun} ({})", self.unit())
    }
}

/// Symbol, dimension, and size in run-time units as a fraction, which keeps `35 cm` and `36 km/h`
/// exact. The first three are the run-time units, in the order of a dimension's powers.
const SYMBOLS: [(&str, Dimension, f64, f64); 18] = [
    ("m", Dimension::LENGTH, 1.0, 1.0),
    ("s", Dimension::TIME, 1.0, 1.0),
    ("deg", Dimension::ANGLE, 1.0, 1.0),
    ("km", Dimension::LENGTH, 1000.0, 1.0),
    ("cm", Dimension::LENGTH, 1.0, 100.0),
    ("mm", Dimension::LENGTH, 1.0, 1000.0),
    ("ft", Dimension::LENGTH, 3048.0, 10_000.0),
    ("mi", Dimension::LENGTH, 1_609_344.0, 1000.0),
    ("nmi", Dimension::LENGTH, 1852.0, 1.0),
    ("ms", Dimension::TIME, 1.0, 1000.0),
    ("min", Dimension::TIME, 60.0, 1.0),
    ("h", Dimension::TIME, 3600.0, 1.0),
    ("°", Dimension::ANGLE, 1.0, 1.0),
    ("rad", Dimension::ANGLE, 180.0, PI),
    ("kn", Dimension::SPEED, 1852.0, 3600.0),
    ("mph", Dimension::SPEED, 1_609_344.0, 3_600_000.0),
    ("Hz", Dimension::RATE, 1.0, 1.0),
    ("%", Dimension::NONE, 1.0, 100.0),
];

/// A unit as written, such as `km/h`: a product of up to four symbols with powers.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Unit {
    /// An index into `SYMBOLS` and a power; unused places have power 0.
    terms: [(u8, i8); 4],
    dimension: Dimension,
}

impl Unit {
    /// The unit of a plain number, which prints as nothing.
    pub const NONE: Self = Self { terms: [(0, 0); 4], dimension: Dimension::NONE };

    /// Reads text such as `m`, `m/s^2` or `1/s`, which has no spaces.
    pub fn parse(text: &str) -> Option<Self> {
        let mut rest = text.strip_prefix('1').filter(|rest| rest.starts_with('/')).unwrap_or(text);
        let mut unit = Self::NONE;
        for place in 0..unit.terms.len() {
            let sign = if rest.starts_with('/') { -1 } else { 1 };
            if sign < 0 || place > 0 {
                rest = &rest[1..];
            }
            let (term, after) = rest.split_at(rest.find(['/', '*']).unwrap_or(rest.len()));
            let (symbol, power) = match term.split_once('^') {
                Some((symbol, power)) => (symbol, power.parse::<i8>().ok()?),
                None => term.strip_suffix('²').map_or((term, 1), |symbol| (symbol, 2)),
            };
            let power = power.checked_mul(sign).filter(|&power| power != 0)?;
            let index = SYMBOLS.iter().position(|entry| entry.0 == symbol)?;
            unit.terms[place] = (index as u8, power);
            unit.dimension = unit.dimension.times(SYMBOLS[index].1.power(power.into())?)?;
            if after.is_empty() {
                return Some(unit);
            }
            rest = after;
        }
        None
    }

    /// What it measures.
    pub fn dimension(self) -> Dimension {
        self.dimension
    }

    /// Its size in run-time units.
    pub fn factor(self) -> f64 {
        self.to_runtime(1.0)
    }

    /// Converts a value in this unit to run-time units, exactly as the compiler does.
    pub fn to_runtime(self, value: f64) -> f64 {
        let (mut above, mut below) = (1.0, 1.0);
        for (index, power) in self.terms {
            let (_, _, numerator, denominator) = SYMBOLS[usize::from(index)];
            for _ in 0..power.unsigned_abs() {
                above *= if power > 0 { numerator } else { denominator };
                below *= if power > 0 { denominator } else { numerator };
            }
        }
        value * above / below
    }

    /// The symbol that someone who wrote `word` for a unit surely meant.
    pub(crate) fn meant_by(word: &str) -> Option<&'static str> {
        Some(match word.to_lowercase().as_str() {
            "meter" | "meters" | "metre" | "metres" => "m",
            "kilometers" | "kilometres" => "km",
            "feet" => "ft",
            "miles" => "mi",
            "sec" | "secs" | "second" | "seconds" => "s",
            "mins" | "minute" | "minutes" => "min",
            "hr" | "hour" | "hours" => "h",
            "degree" | "degrees" | "º" => "deg",
            "radians" => "rad",
            "kph" | "kmh" => "km/h",
            "mps" => "m/s",
            "kt" | "kts" | "knots" => "kn",
            "percent" => "%",
            _ => return SYMBOLS.iter().map(|entry| entry.0).find(|s| s.eq_ignore_ascii_case(word)),
        })
    }

    pub(crate) fn symbols() -> String {
        SYMBOLS.map(|entry| entry.0).join(", ")
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, &(index, power)) in self.terms.iter().filter(|term| term.1 != 0).enumerate() {
            let joint = match (place, power < 0) {
                (0, false) => "",
                (0, true) => "1/",
                (_, false) => "*",
                (_, true) => "/",
            };
            write!(out, "{joint}{}", SYMBOLS[usize::from(index)].0)?;
            if power.abs() > 1 {
                write!(out, "^{}", power.abs())?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Unit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Unit({self})")
    }
}

impl From<Dimension> for Unit {
    fn from(dimension: Dimension) -> Self {
        dimension.unit()
    }
}
