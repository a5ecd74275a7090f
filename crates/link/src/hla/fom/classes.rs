//! A hierarchy of object or interaction classes.

use std::collections::BTreeMap;

/// A class's number in its hierarchy, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(pub u32);

impl ClassId {
    /// The class that all others descend from.
    pub(crate) const ROOT: Self = Self(0);
}

/// An attribute's or parameter's number, counted from 0. Subclasses inherit it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId(pub u32);

/// How messages are ordered, unless their sender changes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// As they arrive.
    #[default]
    Receive,
    /// By their time stamps.
    Timestamp,
}

/// Whether messages may be lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Transportation {
    /// They may not.
    #[default]
    Reliable,
    /// They may.
    BestEffort,
}

/// An object or interaction class.
#[derive(Clone, Debug)]
pub struct Class {
    /// Its full name, from the root: `HLAobjectRoot.BaseEntity`.
    pub name: String,
    /// None for the root.
    pub parent: Option<ClassId>,
    /// Of an interaction class.
    pub order: Order,
    /// Of an interaction class.
    pub transportation: Transportation,
    /// Whether a module has done more than name it.
    pub(super) is_defined: bool,
    own_members: Vec<MemberId>,
}

/// An attribute or parameter.
#[derive(Clone, Debug)]
pub struct Member {
    /// Its name.
    pub name: String,
    /// The class that declares it.
    pub class: ClassId,
    /// The name of its datatype, if it has one.
    pub datatype: Option<String>,
    /// Of an attribute.
    pub order: Order,
    /// Of an attribute.
    pub transportation: Transportation,
}

/// The object classes of a FOM, or its interaction classes.
#[derive(Clone, Debug)]
pub struct Classes {
    classes: Vec<Class>,
    members: Vec<Member>,
    by_name: BTreeMap<String, ClassId>,
}

impl Classes {
    pub(super) fn new(root: &str) -> Self {
        let mut new = Self { classes: Vec::new(), members: Vec::new(), by_name: BTreeMap::new() };
        new.add_class(root.to_owned(), None);
        new
    }

    /// The class with this full name, which is added if it is new.
    pub(super) fn add_class(&mut self, name: String, parent: Option<ClassId>) -> ClassId {
        *self.by_name.entry(name.clone()).or_insert_with(|| {
            self.classes.push(Class {
                name,
                parent,
                order: Order::default(),
                transportation: Transportation::default(),
                is_defined: false,
                own_members: Vec::new(),
            });
            ClassId(self.classes.len() as u32 - 1)
        })
    }

    pub(super) fn add_member(&mut self, member: Member) {
        let id = MemberId(self.members.len() as u32);
        self.class_mut(member.class).own_members.push(id);
        self.members.push(member);
    }

    pub(super) fn class_mut(&mut self, id: ClassId) -> &mut Class {
        &mut self.classes[id.0 as usize]
    }

    /// The class with this full name, of which the root may be left out.
    pub fn find(&self, name: &str) -> Option<ClassId> {
        let rooted = || self.by_name.get(&format!("{}.{name}", self.classes[0].name));
        self.by_name.get(name).or_else(rooted).copied()
    }

    /// The classes whose full names end in these parts: `Human` finds `….Lifeform.Human`.
    pub fn ending_in(&self, name: &str) -> Vec<ClassId> {
        let ending = format!(".{name}");
        let ends_so = |class: &Class| class.name == name || class.name.ends_with(&ending);
        self.iter().filter(|(_, class)| ends_so(class)).map(|(id, _)| id).collect()
    }

    /// The class with this number, if there is one.
    pub(crate) fn class(&self, id: ClassId) -> Option<&Class> {
        self.classes.get(id.0 as usize)
    }

    /// The attribute or parameter with this number, if there is one.
    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.get(id.0 as usize)
    }

    /// Every class, each after its parent.
    pub fn iter(&self) -> impl Iterator<Item = (ClassId, &Class)> {
        (0..).map(ClassId).zip(&self.classes)
    }

    /// A class, its parent, and so on up to the root. Empty for an unknown class.
    pub(crate) fn lineage(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        let first = self.class(class).map(|_| class);
        std::iter::successors(first, |id| self.classes[id.0 as usize].parent)
    }

    /// Whether `class` is `ancestor` or descends from it.
    pub(crate) fn is_a(&self, class: ClassId, ancestor: ClassId) -> bool {
        self.lineage(class).any(|id| id == ancestor)
    }

    /// A class's own members, then those that it inherits.
    pub fn members(&self, class: ClassId) -> impl Iterator<Item = (MemberId, &Member)> {
        (self.lineage(class))
            .flat_map(|id| &self.classes[id.0 as usize].own_members)
            .map(|&id| (id, &self.members[id.0 as usize]))
    }

    /// The member with this name that a class declares or inherits.
    pub fn find_member(&self, class: ClassId, name: &str) -> Option<MemberId> {
        self.members(class).find(|(_, member)| member.name == name).map(|(id, _)| id)
    }

    /// Whether a class declares or inherits a member.
    pub(crate) fn has_member(&self, class: ClassId, member: MemberId) -> bool {
        self.member(member).is_some_and(|member| self.is_a(class, member.class))
    }
}
