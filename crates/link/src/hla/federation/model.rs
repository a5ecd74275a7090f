//! What the members of a federation have agreed on: its FOM, and what a mapping makes of it.

use std::sync::Arc;

use super::FederationError;
use crate::hla::fom::{ClassId, Fom, Module};
use crate::hla::mapping::{Binding, Fill, Mapping, Order};
use crate::hla::rpr::ENTITY_CLASS;

/// FOM modules and a mapping that fit together.
#[derive(Debug)]
pub struct Model {
    pub(super) modules: Vec<Module>,
    pub(super) fom: Fom,
    pub(super) binding: Binding,
}

impl Model {
    /// The built-in module is added to `modules` unless they have RPR's entities themselves.
    pub fn new(
        mut modules: Vec<Module>,
        mapping: Option<&Mapping>,
    ) -> Result<Arc<Self>, FederationError> {
        let merged = |modules: &[Module]| Fom::of(modules).map_err(FederationError::input);
        let mut fom = merged(&modules)?;
        if fom
            .objects
            .find(ENTITY_CLASS)
            .and_then(|it| fom.objects.find_member(it, "Spatial"))
            .is_none()
        {
            modules.insert(0, Module::built_in());
            fom = merged(&modules)?;
        }
        let binding =
            mapping.map(|it| it.bind(&fom)).transpose().map_err(FederationError::input)?;
        let mut model = Self { modules, fom, binding: binding.unwrap_or_default() };
        let own_load = model.interaction("DrillmasterLoadScenario").map(|class| Order {
            name: "load".to_owned(),
            class,
            arguments: 0,
            fills: vec![("Scenario".to_owned(), Fill::Scenario), ("Seed".to_owned(), Fill::Seed)],
        });
        model.binding.load = model.binding.load.take().or(own_load);
        Ok(model.into())
    }

    /// Whether an interaction loads a scenario.
    pub fn can_load(&self) -> bool {
        self.binding.load.is_some()
    }

    /// The interaction class with a full name, from below the root.
    pub(super) fn interaction(&self, name: &str) -> Option<ClassId> {
        self.fom.interactions.find(name)
    }

    /// The name of an interaction class, from below the root.
    pub(super) fn interaction_name(&self, class: ClassId) -> &str {
        let name = self.fom.interactions.class(class).and_then(|it| it.name.split_once('.'));
        name.map_or("", |it| it.1)
    }

    /// The class of all entities.
    pub(super) fn entities(&self) -> ClassId {
        self.fom.objects.find(ENTITY_CLASS).expect("a model has entities")
    }

    /// Whether entities have the attribute by which NETN's tasks address them.
    pub(super) fn has_unique_ids(&self) -> bool {
        self.fom.objects.find_member(self.entities(), super::UNIQUE_ID).is_some()
    }
}
