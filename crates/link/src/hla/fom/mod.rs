//! Federation object models: the classes of a federation, and the datatypes of their values.
//!
//! A [`Fom`] grows by [merging](Fom::merge) modules. Identifiers stay valid as it grows, so an RTI
//! can use them as handles.

mod classes;
mod datatype;
mod decode;
mod definitions;
mod encode;
mod read;
mod value;

use std::sync::Arc;

pub use classes::{Class, ClassId, Classes, Member, MemberId, Order, Transportation};
pub use datatype::{Alternative, Basic, Datatype, Extent, Kind, Shape};
use definitions::Definitions;
pub use value::{Value, ValueError};

/// A module is not a FOM, or does not fit those before it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{module}:{line}: {message}")]
pub struct FomError {
    /// The module's name.
    pub module: String,
    /// Counted from 1.
    pub line: u32,
    /// The cause and the fix.
    pub message: String,
    /// Whether the module is sound by itself, and only contradicts another.
    pub is_conflict: bool,
}

/// One file of a FOM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    /// Its file name.
    pub name: String,
    /// Its XML, as stored.
    pub content: Vec<u8>,
}

impl Module {
    /// Our own: the parts of RPR and NETN-ETR that are used here, with stance, aim, facing a point
    /// and loading a scenario. It is enough by itself, and merges with the real modules.
    pub fn built_in() -> Self {
        let content = include_bytes!("../../../data/drillmaster.xml").to_vec();
        Self { name: "drillmaster.xml".to_owned(), content }
    }
}

/// The merged modules of a federation.
#[derive(Clone, Debug)]
pub struct Fom {
    /// Object classes, whose members are attributes.
    pub objects: Classes,
    /// Interaction classes, whose members are parameters.
    pub interactions: Classes,
    definitions: Definitions,
}

impl Default for Fom {
    /// The two root classes and the datatypes that the standard predefines.
    fn default() -> Self {
        let mut objects = Classes::new("HLAobjectRoot");
        objects.add_member(Member {
            name: "HLAprivilegeToDeleteObject".to_owned(),
            class: ClassId::ROOT,
            datatype: None,
            order: Order::Timestamp,
            transportation: Transportation::Reliable,
        });
        let interactions = Classes::new("HLAinteractionRoot");
        Self { objects, interactions, definitions: Definitions::standard() }
    }
}

impl Fom {
    /// The model that these modules make together.
    pub fn of<'a>(modules: impl IntoIterator<Item = &'a Module>) -> Result<Self, FomError> {
        let mut fom = Self::default();
        modules.into_iter().try_for_each(|module| fom.merge(&module.name, &module.content))?;
        Ok(fom)
    }

    /// Adds a module in the XML of IEEE 1516.2-2010 or -2025. It may add members to known classes,
    /// and repeat what is known. A module that is refused changes nothing.
    pub fn merge(&mut self, name: &str, content: &[u8]) -> Result<(), FomError> {
        let mut merged = self.clone();
        read::module(&mut merged, name, content)?;
        *self = merged;
        Ok(())
    }

    /// The datatype with this name, with all that it is made of.
    pub fn datatype(&self, name: &str) -> Result<Arc<Datatype>, ValueError> {
        self.definitions.resolve(name)
    }

    /// The datatype of an attribute or parameter.
    pub fn datatype_of(&self, member: &Member) -> Result<Arc<Datatype>, ValueError> {
        let missing = || ValueError(format!("the FOM gives `{}` no datatype", member.name));
        self.datatype(member.datatype.as_deref().ok_or_else(missing)?)
    }
}
