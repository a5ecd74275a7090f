//! The dotted numbers by which exercises know entities and their types.

use std::fmt;
use std::str::FromStr;

/// Names one entity, or one shot, in a whole exercise. Written `1.2.3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identifier {
    /// The facility.
    pub site: u16,
    /// The program at that site.
    pub application: u16,
    /// The entity within that program.
    pub entity: u16,
}

impl Identifier {
    /// In any field, it addresses all.
    pub const ALL: u16 = u16::MAX;
    /// The highest number of an entity; those above have special meanings.
    pub const LAST_ENTITY: u16 = u16::MAX - 3;

    /// The identifier `site.application.entity`.
    pub const fn new(site: u16, application: u16, entity: u16) -> Self {
        Self { site, application, entity }
    }

    /// Itself, unless it stands for nobody or for everybody.
    pub fn of_someone(self) -> Option<Self> {
        (self != Self::default() && self.entity != Self::ALL).then_some(self)
    }

    /// Whether, as a receiver, it takes in the application of `own`. Tools that mean everybody also
    /// leave fields at zero.
    pub(crate) fn addresses(self, own: Self) -> bool {
        let fits = |field: u16, own: u16| [own, 0, Self::ALL].contains(&field);
        fits(self.site, own.site) && fits(self.application, own.application)
    }

    pub(crate) fn is_of_one_entity(self) -> bool {
        ![0, Self::ALL].contains(&self.entity)
    }

    /// As DIS and RPR both encode it.
    pub(crate) fn to_bytes(self) -> [u8; 6] {
        let [[a, b], [c, d], [e, f]] =
            [self.site, self.application, self.entity].map(u16::to_be_bytes);
        [a, b, c, d, e, f]
    }

    /// The inverse of [`to_bytes`](Self::to_bytes).
    pub(crate) fn from_bytes([a, b, c, d, e, f]: [u8; 6]) -> Self {
        let [site, application, entity] = [[a, b], [c, d], [e, f]].map(u16::from_be_bytes);
        Self { site, application, entity }
    }
}

impl fmt::Display for Identifier {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.site, self.application, self.entity)
    }
}

impl FromStr for Identifier {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match dotted(text).as_deref() {
            Some(&[site, application, entity]) => Ok(Self { site, application, entity }),
            _ => Err("write site, application and entity as three numbers up to 65535: 1.2.3"),
        }
    }
}

/// What an entity or a munition is, by SISO-REF-010: kind, domain, country, category, subcategory,
/// specific and extra. Written `1.1.222.6.1.0.0`; zero means unspecified.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Enumeration(pub [u16; 7]);

impl Enumeration {
    const COUNTRY: usize = 2;

    /// Whether it is a person or an animal, and so has a stance.
    pub(crate) fn is_life_form(self) -> bool {
        self.0[0] == 3
    }

    /// Whether it is a round or a missile in flight.
    pub fn is_munition(self) -> bool {
        self.0[0] == 2
    }

    /// Whether it moves on land.
    pub fn is_on_land(self) -> bool {
        self.0[1] <= 1
    }

    /// How many fields this specifies, if `other` agrees with all of them.
    pub(super) fn covers(self, other: Self) -> Option<usize> {
        let mut specified = self.0.into_iter().zip(other.0).filter(|&(own, _)| own != 0);
        specified.try_fold(0, |count, (own, other)| (own == other).then_some(count + 1))
    }

    /// As DIS and RPR both encode it.
    pub(crate) fn to_bytes(self) -> [u8; 8] {
        let [kind, domain, _, category, subcategory, specific, extra] = self.0.map(|it| it as u8);
        let [high, low] = self.0[Self::COUNTRY].to_be_bytes();
        [kind, domain, high, low, category, subcategory, specific, extra]
    }

    /// The inverse of [`to_bytes`](Self::to_bytes).
    pub(crate) fn from_bytes(bytes: [u8; 8]) -> Self {
        let [kind, domain, high, low, category, subcategory, specific, extra] =
            bytes.map(u16::from);
        Self([kind, domain, high << 8 | low, category, subcategory, specific, extra])
    }
}

impl fmt::Display for Enumeration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b, c, d, e, f, g] = self.0;
        write!(formatter, "{a}.{b}.{c}.{d}.{e}.{f}.{g}")
    }
}

impl FromStr for Enumeration {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let fields = dotted(text).and_then(|fields| <[u16; 7]>::try_from(fields).ok());
        fields.map(Self).filter(|it| Self::from_bytes(it.to_bytes()) == *it).ok_or(
            "write seven numbers, such as 3.1.225.1.0.0.0; all but the third are at most 255",
        )
    }
}

fn dotted(text: &str) -> Option<Vec<u16>> {
    text.split(['.', ':']).map(|field| field.trim().parse().ok()).collect()
}
