//! The weapons, entity types and formations that a scenario can use.

use std::sync::Arc;

use drillmaster_world::Vec2;

use super::document::{Document, Problem, Read, Table, Value};
use super::files::Library;
use super::named::Named;
use super::types::{self, EntityType};
use super::weapons::{self, Weapon};

pub(super) const BUILT_IN: &str = include_str!("../../data/types.toml");
const SECTIONS: [&str; 3] = ["weapon", "type", "formation"];
/// The type of an entity that states none, and the base of a type that states none.
const WALKER: &str = "walker";

#[derive(Clone, Debug)]
pub(crate) struct Catalog {
    pub(crate) weapons: Named<Arc<Weapon>>,
    pub(crate) types: Named<Arc<EntityType>>,
    pub(crate) formations: Named<Formation>,
}

/// Places right and ahead of a leader, in spacings; never empty.
#[derive(Clone, Debug)]
pub(crate) struct Formation(Vec<Vec2>);

impl Formation {
    /// Where a follower stands, counted from 0, relative to a leader with this heading.
    pub(crate) fn offset(&self, follower: usize, spacing: f64, heading: Vec2) -> Vec2 {
        let place =
            self.0[follower % self.0.len()] * (spacing * (follower / self.0.len() + 1) as f64);
        Vec2::new(heading.y, -heading.x) * place.x + heading * place.y
    }
}

impl Catalog {
    /// The built-in definitions, then those of the scenario's `types` files, then its own.
    pub(super) fn read(scenario: &Table<'_>, library: &mut Library<'_>) -> Read<Self> {
        let mut catalog = Self {
            weapons: Named::new("weapon"),
            types: Named::new("type"),
            formations: Named::new("formation"),
        };
        catalog.add_file("the built-in types", BUILT_IN)?;
        for file in scenario.list("types")? {
            let (name, text) = library.text(file)?;
            catalog.add_file(&name, &text)?;
        }
        catalog.add(scenario)?;
        Ok(catalog)
    }

    pub(crate) fn walker(&self) -> Arc<EntityType> {
        self.types.get(WALKER).cloned().unwrap_or_default()
    }

    pub(crate) fn mine(&self) -> usize {
        self.weapons.number("mine").expect("mines are built in")
    }

    fn add_file(&mut self, name: &str, text: &str) -> Read<()> {
        let add = |document: Document<'_>| self.add(&document.root().table(&SECTIONS)?);
        (Document::parse(text).and_then(add))
            .map_err(|it| Problem::Elsewhere(it.render(name, text)))
    }

    fn add(&mut self, file: &Table<'_>) -> Read<()> {
        for definition in file.entries("weapon")? {
            let table = definition.table(weapons::KEYS)?;
            let mut weapon = base(&self.weapons, &table)?.unwrap_or_default();
            weapon.name = definition.key_name()?.to_owned();
            weapon.change(&table)?;
            self.weapons.insert(definition.key, Arc::new(weapon));
        }
        for definition in file.entries("type")? {
            let table = definition.table(types::KEYS)?;
            let mut new = base(&self.types, &table)?.unwrap_or_else(|| (*self.walker()).clone());
            if new.name != definition.key {
                (new.name, new.symbols) = (definition.key_name()?.to_owned(), Vec::new());
            }
            new.change(&table, &self.weapons)?;
            self.types.insert(definition.key, Arc::new(new));
        }
        // Changing a weapon changes it for the types that already carry it.
        for number in 0..self.types.len() {
            let weapon = &mut Arc::make_mut(&mut self.types[number]).weapon;
            *weapon = weapon.as_ref().and_then(|old| self.weapons.get(&old.name)).cloned();
        }
        for definition in file.entries("formation")? {
            let places = definition.table(&["places"])?.need("places", "[[1, -1], [-1, -1]]")?;
            self.formations.insert(definition.key_name()?, Formation(places.points(1)?));
        }
        Ok(())
    }
}

/// What a definition starts from: its `based_on`, or else the earlier one of its name.
fn base<T: Clone>(known: &Named<Arc<T>>, table: &Table<'_>) -> Read<Option<T>> {
    let number = table.optional("based_on", |name: Value<'_>| known.find(name))?;
    Ok(number.or(known.number(table.whole.key)).map(|number| T::clone(&known[number])))
}
