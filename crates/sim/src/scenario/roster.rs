//! Finding entities, and groups of them, by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_world::{EntityId, Marking};

use super::document::{Read, Value, unknown};
use super::entities::Placement;
use super::organization::Organization;

/// Finds entities by name, or by the name in their marking where that is unique.
pub(crate) struct Roster(BTreeMap<String, Option<EntityId>>);

impl Roster {
    pub(crate) fn new(entities: &[Placement]) -> Self {
        let names = || (0..).map(EntityId).zip(entities).map(|(id, it)| (&it.name, Some(id)));
        let mut found = BTreeMap::new();
        for (name, id) in names() {
            let short = Marking::parse(name).name.to_owned();
            found.entry(short).and_modify(|shared| *shared = None).or_insert(id);
        }
        found.extend(names().map(|(name, id)| (name.clone(), id)));
        Self(found)
    }

    pub(crate) fn get(&self, name: &str) -> Option<EntityId> {
        *self.0.get(name)?
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, id)| id.is_some()).map(|(name, _)| name.as_str())
    }

    pub(super) fn find(&self, value: Value<'_>) -> Read<EntityId> {
        let name = value.text()?;
        self.get(name).ok_or_else(|| unknown(value.span(), "entity", name, self.names()))
    }

    /// The entities of the side, unit, entity or `count` with a name that is written in `value`.
    pub(super) fn group(
        &self,
        name: &str,
        value: Value<'_>,
        entities: &[Placement],
        organization: &Organization,
    ) -> Read<Arc<[EntityId]>> {
        let Organization { sides, units } = organization;
        let those = |belongs: &dyn Fn(&Placement) -> bool| -> Arc<[EntityId]> {
            (0..).map(EntityId).zip(entities).filter(|(_, it)| belongs(it)).map(|it| it.0).collect()
        };
        let meanings = [
            sides.number(name).map(|side| those(&|it| it.side == Some(side))),
            (units.number(name))
                .map(|unit| those(&|it| organization.chain(it.unit).any(|it| it == unit))),
            Some(those(&|it| it.series.as_deref() == Some(name))).filter(|all| !all.is_empty()),
            self.get(name).map(|entity| [entity].into()),
        ];
        let mut meanings = meanings.into_iter().flatten();
        let Some(group) = meanings.next() else {
            let groups = sides.iter().map(|it| it.0).chain(units.iter().map(|it| it.0));
            return Err(unknown(
                value.span(),
                "side, unit or entity",
                name,
                groups.chain(self.names()),
            ));
        };
        match meanings.all(|other| other == group) {
            true => Ok(group),
            false => Err(value
                .error(format!("`{name}` names more than one side, unit or entity"), "rename one")),
        }
    }
}
