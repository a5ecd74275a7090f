//! Between our names for types, weapons and sides, and an exercise's numbers.

use super::Enumeration;

const SOLDIER: Enumeration = Enumeration([3, 1, 0, 1, 0, 0, 0]);
const BULLET: Enumeration = Enumeration([2, 8, 0, 2, 0, 0, 0]);
/// Of two entries for one name, the first is what we send, and the second only widens what we take.
const TYPES: [(&str, Enumeration); 6] = [
    ("soldier", SOLDIER),
    ("walker", Enumeration([3, 1, 0, 130, 0, 0, 0])),
    ("tank", Enumeration([1, 1, 0, 1, 0, 0, 0])),
    ("vehicle", Enumeration([1, 1, 0, 6, 0, 0, 0])),
    ("soldier", Enumeration([3, 1, 0, 0, 0, 0, 0])),
    ("vehicle", Enumeration([1, 1, 0, 0, 0, 0, 0])),
];
/// Munitions go by what they are used against (2 armor, 8 people, 9 the battlefield), and by
/// whether they are guided (1), ballistic (2) or fixed (3).
const WEAPONS: [(&str, Enumeration); 8] = [
    ("rifle", BULLET),
    ("machine_gun", Enumeration([2, 8, 0, 2, 2, 0, 0])),
    ("rocket", Enumeration([2, 2, 0, 1, 0, 0, 0])),
    ("cannon", Enumeration([2, 2, 0, 2, 0, 0, 0])),
    ("mortar", Enumeration([2, 9, 0, 2, 0, 0, 0])),
    ("mine", Enumeration([2, 2, 0, 3, 0, 0, 0])),
    ("rocket", Enumeration([2, 0, 0, 1, 0, 0, 0])),
    ("mine", Enumeration([2, 0, 0, 3, 0, 0, 0])),
];
/// The usual names of the forces 1, 2 and 3. Recordings use the first of each.
const FORCES: [&[&str]; 3] = [
    &["friendly", "blue", "blufor", "allies"],
    &["opposing", "red", "opfor", "hostile", "enemy", "enemies"],
    &["neutral", "neutrals", "white", "civilian", "civilians"],
];

/// Says which enumeration each type and weapon has, and which force each side. The default knows
/// the built-in types and weapons.
#[derive(Clone, Debug, PartialEq)]
pub struct Mapping {
    types: Vec<(String, Enumeration)>,
    weapons: Vec<(String, Enumeration)>,
    sides: Vec<(String, u8)>,
}

impl Default for Mapping {
    fn default() -> Self {
        let owned = |&(name, enumeration): &(&str, _)| (name.to_owned(), enumeration);
        let (types, weapons) = (TYPES.iter().map(owned), WEAPONS.iter().map(owned));
        Self { types: types.collect(), weapons: weapons.collect(), sides: Vec::new() }
    }
}

impl Mapping {
    /// Gives a type an enumeration, ahead of those that are there.
    pub fn set_type(&mut self, name: &str, enumeration: Enumeration) {
        self.types.insert(0, (name.to_owned(), enumeration));
    }

    /// Has a type that has no enumeration sent as another is.
    pub fn add_type_like(&mut self, name: &str, like: &str) {
        self.types.extend(self.enumeration(like).map(|it| (name.to_owned(), it)));
    }

    /// Gives a weapon the enumeration of its munition, ahead of those that are there.
    pub fn set_weapon(&mut self, name: &str, munition: Enumeration) {
        self.weapons.insert(0, (name.to_owned(), munition));
    }

    /// Gives a side a force.
    pub fn set_side(&mut self, name: &str, force: u8) {
        self.sides.push((name.to_owned(), force));
    }

    /// Gives a force to each of these sides that has none: the one that its name suggests, or else
    /// the first that is free and not neutral.
    pub fn add_sides<'a>(&mut self, sides: impl IntoIterator<Item = &'a str>) {
        let suggested = |side: &str| {
            let is_named = |names: &&[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(side));
            let usual = FORCES.iter().position(is_named).map(|index| index as u8 + 1);
            usual.or_else(|| side.strip_prefix("force ")?.parse().ok())
        };
        let mut sides: Vec<&str> = sides.into_iter().collect();
        sides.sort_by_key(|side| suggested(side).is_none());
        for side in sides {
            if self.sides.iter().all(|it| it.0 != side) {
                let is_free = |force: &u8| self.sides.iter().all(|it| it.1 != *force);
                let free = (1..=u8::MAX).filter(|force| force % 3 != 0).find(is_free);
                self.set_side(side, suggested(side).filter(is_free).or(free).unwrap_or(0));
            }
        }
    }

    /// The force of a side; 0 for none, or for one that has not been added.
    pub fn force(&self, side: Option<&str>) -> u8 {
        self.sides.iter().find(|it| Some(it.0.as_str()) == side).map_or(0, |it| it.1)
    }

    /// The side of a force.
    pub(crate) fn side(&self, force: u8) -> Option<String> {
        match (self.sides.iter().find(|it| it.1 == force), force) {
            (_, 0) => None,
            (Some((side, _)), _) => Some(side.clone()),
            (None, 1..=3) => Some(FORCES[usize::from(force) - 1][0].to_owned()),
            (None, _) => Some(format!("force {force}")),
        }
    }

    /// The side that a force fights for. Unless it has one of its own, a further friendly or
    /// opposing force is on the side of the first, and a neutral one is on none.
    pub fn allegiance(&self, force: u8) -> Option<String> {
        let is_listed = |force| self.sides.iter().any(|it| it.1 == force);
        let force = if is_listed(force) { force } else { force.checked_sub(1)? % 3 + 1 };
        self.side(force).filter(|_| force != 3 || is_listed(force))
    }

    /// The enumeration of a type, whose name may itself be one.
    pub fn enumeration(&self, entity_type: &str) -> Option<Enumeration> {
        enumeration_in(&self.types, entity_type)
    }

    /// The type that fits an enumeration most closely.
    pub fn entity_type(&self, enumeration: Enumeration) -> Option<&str> {
        closest(&self.types, enumeration)
    }

    /// What a recording calls the type: its name, or else its numbers.
    pub(crate) fn type_label(&self, enumeration: Enumeration) -> Option<String> {
        label(&self.types, enumeration)
    }

    /// The munition of a weapon, whose name may itself be one.
    pub fn munition(&self, weapon: &str) -> Option<Enumeration> {
        enumeration_in(&self.weapons, weapon)
    }

    /// The weapon that fits a munition most closely.
    pub fn weapon(&self, munition: Enumeration) -> Option<&str> {
        closest(&self.weapons, munition)
    }

    /// What a recording calls the weapon: its name, or else its munition's numbers.
    pub(crate) fn weapon_label(&self, munition: Enumeration) -> Option<String> {
        label(&self.weapons, munition)
    }
}

fn enumeration_in(table: &[(String, Enumeration)], name: &str) -> Option<Enumeration> {
    table.iter().find(|it| it.0 == name).map(|it| it.1).or_else(|| name.parse().ok())
}

fn closest(table: &[(String, Enumeration)], enumeration: Enumeration) -> Option<&str> {
    let fits = table.iter().filter_map(|(name, it)| Some((name, it.covers(enumeration)?)));
    fits.rev().max_by_key(|it| it.1).map(|it| it.0.as_str())
}

fn label(table: &[(String, Enumeration)], enumeration: Enumeration) -> Option<String> {
    let numbers = || (enumeration != Enumeration::default()).then(|| enumeration.to_string());
    closest(table, enumeration).map(str::to_owned).or_else(numbers)
}
