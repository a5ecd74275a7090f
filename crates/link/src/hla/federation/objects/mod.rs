//! The entities of a federation: those of the others as they are reflected, and our own.

mod publishing;

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use drillmaster_behavior::Type;

use self::publishing::Published;
use super::member::{Member, Values};
use super::{Model, Result, UNIQUE_ID, Uuid};
use crate::exercise::{self, EntityReport, Identifier, Oddities};
use crate::hla::federate::{FederateHandle, ObjectHandle};
use crate::hla::fom::{ClassId, MemberId};
use crate::hla::rpr::{Attribute, LIFE_FORM_CLASS};

/// How long an entity that has a position may lack its other attributes before it counts as there.
const INTRODUCTION: Duration = Duration::from_secs(1);

/// What an attribute is to us.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Report(Attribute),
    UniqueId,
    /// Only a mapping reads it.
    Mapped,
}

/// An entity of the federation.
#[derive(Clone)]
pub(super) struct Object {
    pub(super) report: EntityReport,
    /// When its `spatial` was true; none until it has one.
    pub(super) time: Option<f64>,
    pub(super) instance_name: String,
    pub(super) unique_id: Option<Uuid>,
    /// None for one of ours.
    pub(super) owner: Option<FederateHandle>,
    /// By added observation.
    pub(super) values: Vec<f64>,
    /// The attributes that have come with stamps.
    stamped: BTreeSet<MemberId>,
    /// Which of its identifier and its marking have come, and when it was discovered.
    introduced: ([bool; 2], Instant),
}

impl Object {
    pub(super) fn new(report: EntityReport, instance_name: String, values: Vec<f64>) -> Self {
        Self {
            report,
            time: None,
            instance_name,
            unique_id: None,
            owner: None,
            values,
            stamped: BTreeSet::new(),
            introduced: ([false; 2], Instant::now()),
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.time.is_some()
            && (self.introduced.0 == [true; 2] || self.introduced.1.elapsed() > INTRODUCTION)
    }

    /// Drops the unstamped values of attributes that come with stamps. They answer somebody's
    /// request for an update, and nothing tells at what time they were true.
    pub(super) fn sift(&mut self, values: &mut Values, is_stamped: bool) {
        match is_stamped {
            true => self.stamped.extend(values.iter().map(|it| it.0)),
            false => values.retain(|it| !self.stamped.contains(&it.0)),
        }
    }

    /// Its marking, or else its identifier.
    pub(super) fn name(&self) -> String {
        if self.report.marking.is_empty() {
            self.report.id.to_string()
        } else {
            self.report.marking.to_string()
        }
    }
}

pub(super) struct Objects {
    roles: BTreeMap<MemberId, Role>,
    pub(super) theirs: BTreeMap<ObjectHandle, Object>,
    pub(super) ours: BTreeMap<Identifier, Object>,
    /// By added observation, for those of classes that are not entities.
    shared: Vec<f64>,
    entities: BTreeMap<Identifier, Published>,
    others: BTreeMap<ClassId, Published>,
    published_classes: Vec<ClassId>,
    discoveries: u32,
    /// Those of ours whose updates have been requested, where the answers are put off.
    requested: Option<BTreeSet<ObjectHandle>>,
}

impl Objects {
    pub(super) fn new(model: &Model) -> Self {
        let classes = &model.fom.objects;
        let mut roles: BTreeMap<_, _> =
            model.binding.readings.iter().map(|it| (it.attribute, Role::Mapped)).collect();
        for (id, member) in
            classes.members(classes.find(LIFE_FORM_CLASS).unwrap_or(model.entities()))
        {
            let reported =
                Attribute::ALL.into_iter().find(|it| it.name() == member.name).map(Role::Report);
            roles.extend(
                reported
                    .or((member.name == UNIQUE_ID).then_some(Role::UniqueId))
                    .map(|role| (id, role)),
            );
        }
        Self {
            roles,
            theirs: BTreeMap::new(),
            ours: BTreeMap::new(),
            shared: vec![f64::NAN; model.binding.readings.len()],
            entities: BTreeMap::new(),
            others: BTreeMap::new(),
            published_classes: Vec::new(),
            discoveries: 0,
            requested: None,
        }
    }

    fn attributes(&self) -> Vec<MemberId> {
        self.roles.keys().copied().collect()
    }

    pub(super) fn subscribe(&self, member: &mut Member) -> Result<()> {
        let model = member.model.clone();
        let mut classes: Vec<ClassId> = model.binding.readings.iter().map(|it| it.class).collect();
        classes
            .extend(model.fom.objects.find(LIFE_FORM_CLASS).into_iter().chain([model.entities()]));
        // An object is discovered only once, so subclasses go first.
        classes.sort_by(|a, b| b.cmp(a));
        classes.dedup();
        classes.into_iter().try_for_each(|class| member.subscribe(class, &self.attributes()))
    }

    pub(super) fn discover(
        &mut self,
        model: &Model,
        object: ObjectHandle,
        class: ClassId,
        name: String,
        owner: FederateHandle,
    ) {
        if model.fom.objects.is_a(class, model.entities()) {
            self.discoveries += 1;
            // For one that never tells its own.
            let id = Identifier::new(
                Identifier::LAST_ENTITY,
                (self.discoveries >> 15) as u16,
                self.discoveries as u16 & 0x7FFF,
            );
            let report = EntityReport { id, ..EntityReport::default() };
            let entity = Object::new(report, name, vec![f64::NAN; self.shared.len()]);
            self.theirs.insert(object, Object { owner: Some(owner), ..entity });
        }
    }

    pub(super) fn reflect(
        &mut self,
        model: &Model,
        object: ObjectHandle,
        values: &Values,
        time: f64,
        odd: &mut Oddities,
    ) {
        let mut entity = self.theirs.get_mut(&object);
        for (id, bytes) in values {
            let mut is_sound = true;
            for (index, reading) in
                model.binding.readings.iter().enumerate().filter(|it| it.1.attribute == *id)
            {
                let value = reading
                    .datatype
                    .decode(bytes)
                    .inspect_err(|_| is_sound = false)
                    .unwrap_or_default();
                let all = if reading.is_shared {
                    Some(&mut self.shared)
                } else {
                    entity.as_mut().map(|it| &mut it.values)
                };
                all.into_iter().for_each(|all| {
                    all[index] = reading.quantity.of_value(value.at(&reading.path))
                });
            }
            match (entity.as_deref_mut(), self.roles.get(id)) {
                (Some(entity), Some(Role::UniqueId)) => {
                    entity.unique_id = bytes[..].try_into().ok()
                }
                (Some(entity), Some(&Role::Report(attribute))) => {
                    match (attribute.apply(bytes, &mut entity.report), attribute) {
                        (None, _) => is_sound = false,
                        (_, Attribute::Spatial) => entity.time = Some(time),
                        (_, Attribute::EntityIdentifier) => entity.introduced.0[0] = true,
                        (_, Attribute::Marking) => entity.introduced.0[1] = true,
                        _ => {}
                    }
                }
                _ => {}
            }
            odd.add("malformed attributes", u64::from(!is_sound));
        }
    }

    /// By added observation.
    pub(super) fn values_of(&self, model: &Model, object: &Object) -> Vec<f64> {
        let readings = model.binding.readings.iter().enumerate();
        readings
            .map(|(index, it)| if it.is_shared { self.shared[index] } else { object.values[index] })
            .collect()
    }

    /// An entity of the others at a time, with its added observations.
    pub(super) fn report_at(&self, model: &Model, object: &Object, time: f64) -> EntityReport {
        let named = model
            .binding
            .readings
            .iter()
            .zip(self.values_of(model, object))
            .filter(|it| !it.1.is_nan());
        let values = named.map(|(reading, number)| match &reading.quantity.ty {
            Type::Choice(names) => {
                (reading.name.clone(), exercise::Value::Text((*names[number as usize]).into()))
            }
            _ => (reading.name.clone(), exercise::Value::Number(number)),
        });
        let spatial = object.report.spatial.after((time - object.time.unwrap_or(time)).max(0.0));
        EntityReport { spatial, values: values.collect(), ..object.report.clone() }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Object> {
        self.ours.values().chain(self.theirs.values())
    }
}
