//! Entity types.

use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_behavior::Type;
use drillmaster_world::{Body, Setting};

use super::document::{Document, Read, Value, unknown};

const BUILT_IN: &str = include_str!("../../data/types.toml");

/// What entities of one kind have in common.
#[derive(Clone, Debug, Default)]
pub(crate) struct EntityType {
    pub(crate) name: String,
    pub(crate) body: Body,
}

/// The entity types of a scenario, by name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Catalog {
    types: BTreeMap<String, Arc<EntityType>>,
}

impl Catalog {
    pub(super) fn built_in() -> Self {
        let mut catalog = Self::default();
        let read = |document: Document<'_>| {
            catalog.add(document.root().table(&["type"])?.entries("type")?)
        };
        Document::parse(BUILT_IN).and_then(read).expect("the built-in types are sound");
        catalog
    }

    /// A type starts from its `based_on`, or else from the earlier type of its name.
    pub(super) fn add(&mut self, definitions: Vec<Value<'_>>) -> Read<()> {
        for definition in definitions {
            let table = definition.table(&["based_on", "body"])?;
            let base = table.optional("based_on", |name| self.find(name))?;
            let base = base.or_else(|| self.types.get(definition.key).cloned()).unwrap_or_default();
            let body = table.optional("body", |body| read_body(body, base.body))?;
            let name = definition.key.to_owned();
            self.types.insert(
                name.clone(),
                Arc::new(EntityType { name, body: body.unwrap_or(base.body) }),
            );
        }
        Ok(())
    }

    pub(super) fn find(&self, name: Value<'_>) -> Read<Arc<EntityType>> {
        let text = name.text()?;
        let names = self.types.keys().map(String::as_str);
        self.types.get(text).cloned().ok_or_else(|| unknown(name.span(), "type", text, names))
    }

    /// The type of an entity that states none.
    pub(crate) fn walker(&self) -> Arc<EntityType> {
        self.types["walker"].clone()
    }
}

/// `base` with the settings of a `body` table.
pub(super) fn read_body(value: Value<'_>, base: Body) -> Read<Body> {
    let table = value.table(&Setting::ALL.map(Setting::name))?;
    let mut settings = Vec::new();
    for setting in Setting::ALL {
        if let Some(value) = table.get(setting.name()) {
            value.constant(&Type::Number(setting.dimension()))?;
            let read = Setting::read(value.key, value.key_span, &value.expression()?);
            settings.push(read.map_err(|error| value.blame(error))?);
        }
    }
    let body = base.with(&settings);
    match (body.misfit_cadence(&settings), table.get(Setting::Cadence.name())) {
        (Some(message), Some(cadence)) => Err(cadence.error(message, "change one of the two")),
        _ => Ok(body),
    }
}
