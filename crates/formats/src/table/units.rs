//! The units that a column may be in.

use std::f64::consts::PI;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    Time,
    Length,
    Speed,
    Angle,
    Share,
}

/// A factor to our unit. It is a fraction so that 300 ms gives exactly the number that 0.3 s does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale(pub(crate) f64, pub(crate) f64);

impl Scale {
    pub(crate) const ONE: Self = Self(1.0, 1.0);

    #[inline]
    pub(crate) fn apply(self, value: f64) -> f64 {
        if self == Self::ONE { value } else { value * self.0 / self.1 }
    }
}

impl Quantity {
    /// Each unit's spellings, the usual one first, and its factor.
    fn units(self) -> &'static [(&'static str, Scale)] {
        match self {
            Self::Time => &[
                ("s sec secs second seconds", Scale::ONE),
                ("ms msec millis milliseconds", Scale(1.0, 1e3)),
                ("us µs μs usec micros microseconds", Scale(1.0, 1e6)),
                ("ns nanos nanoseconds", Scale(1.0, 1e9)),
                ("min mins minutes", Scale(60.0, 1.0)),
                ("h hr hours", Scale(3600.0, 1.0)),
                ("d days", Scale(86_400.0, 1.0)),
            ],
            Self::Length => &[
                ("m meter meters metre metres", Scale::ONE),
                ("cm centimeters centimetres", Scale(1.0, 100.0)),
                ("mm millimeters millimetres", Scale(1.0, 1e3)),
                ("km kilometers kilometres", Scale(1e3, 1.0)),
                ("ft foot feet", Scale(3048.0, 1e4)),
                ("yd yards", Scale(9144.0, 1e4)),
                ("mi miles", Scale(1_609_344.0, 1e3)),
                ("nmi", Scale(1852.0, 1.0)),
            ],
            Self::Speed => &[
                ("m/s mps m_s ms m/sec ms-1", Scale::ONE),
                ("km/h kph kmh kmph km_h km/hr", Scale(10.0, 36.0)),
                ("mph mi/h", Scale(44_704.0, 1e5)),
                ("kn kt kts knots", Scale(1852.0, 3600.0)),
                ("ft/s fps ft_s", Scale(3048.0, 1e4)),
                ("cm/s cm_s", Scale(1.0, 100.0)),
            ],
            Self::Angle => &[
                ("deg ° º degree degrees dd wgs84", Scale::ONE),
                ("rad radian radians", Scale(180.0, PI)),
                ("mil mils", Scale(360.0, 6400.0)),
            ],
            Self::Share => &[("fraction 0-1", Scale::ONE), ("% percent pct", Scale(1.0, 100.0))],
        }
    }

    pub(crate) fn scale(self, unit: &str) -> Option<Scale> {
        let unit = unit.to_lowercase().replace(' ', "");
        let mut units = self.units().iter();
        units.find(|(names, _)| names.split(' ').any(|name| name == unit)).map(|(_, scale)| *scale)
    }

    /// The usual spellings, for a message.
    pub(crate) fn choices(self) -> String {
        let usual = self.units().iter().filter_map(|(names, _)| names.split(' ').next());
        usual.collect::<Vec<_>>().join(", ")
    }
}
