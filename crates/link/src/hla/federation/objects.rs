//! The entities of a federation: those of the others as they are reflected, and our own.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use drillmaster_behavior::Type;

use super::member::{Member, Values};
use super::{Model, Result, UNIQUE_ID, Uuid};
use crate::exercise::{self, EntityReport, Identifier, Oddities};
use crate::hla::federate::{FederateHandle, ObjectHandle};
use crate::hla::fom::{ClassId, MemberId, Value};
use crate::hla::rpr::{Attribute, LIFE_FORM_CLASS, class_of};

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

/// One of ours, with the values that were last sent.
struct Published {
    handle: ObjectHandle,
    sent: BTreeMap<MemberId, Vec<u8>>,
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

    /// Sends an entity's position and what else has changed, and registers it if it is new.
    pub(super) fn publish(
        &mut self,
        member: &mut Member,
        mut object: Object,
        class: Option<ClassId>,
        time: f64,
    ) -> Result<()> {
        let (model, id) = (member.model.clone(), object.report.id);
        if let Some(known) = self.ours.get(&id) {
            object.instance_name.clone_from(&known.instance_name);
        } else {
            let mut nearest =
                std::iter::successors(Some(class_of(object.report.enumeration)), |it| {
                    Some(it.rsplit_once('.')?.0)
                });
            let class = class
                .or_else(|| nearest.find_map(|it| model.fom.objects.find(it)))
                .unwrap_or(model.entities());
            let published = self.register(member, class)?;
            object.instance_name = member.federate.object_name(published.handle)?;
            self.entities.insert(id, published);
        }
        let mut values = mapped(&model, &object.values, false);
        values.retain(|it| self.roles[&it.0] == Role::Mapped);
        let mut spatial = None;
        for (&attribute, role) in &self.roles {
            spatial = spatial.or((*role == Role::Report(Attribute::Spatial)).then_some(attribute));
            values.extend(match role {
                Role::Report(part) => part.encode(&object.report).map(|bytes| (attribute, bytes)),
                Role::UniqueId => object.unique_id.map(|it| (attribute, it.to_vec())),
                Role::Mapped => None,
            });
        }
        self.ours.insert(id, object);
        self.entities.get_mut(&id).expect("it is registered").send(member, values, spatial, time)
    }

    /// Sends the added observations whose classes are not entities, with one object for each class.
    pub(super) fn publish_shared(
        &mut self,
        member: &mut Member,
        values: &[f64],
        time: f64,
    ) -> Result<()> {
        let model = member.model.clone();
        for class in model.binding.readings.iter().filter(|it| it.is_shared).map(|it| it.class) {
            if !self.others.contains_key(&class) {
                let published = self.register(member, class)?;
                self.others.insert(class, published);
            }
        }
        self.others
            .values_mut()
            .try_for_each(|it| it.send(member, mapped(&model, values, true), None, time))
    }

    fn register(&mut self, member: &mut Member, class: ClassId) -> Result<Published> {
        if !self.published_classes.contains(&class) {
            member.publish(class, &self.attributes())?;
            self.published_classes.push(class);
        }
        Ok(Published { handle: member.register(class)?, sent: BTreeMap::new() })
    }

    /// Answers a request for an update. It has no stamp, since its time may be closed by now.
    pub(super) fn repeat(&mut self, member: &mut Member, object: ObjectHandle) -> Result<()> {
        if let Some(requested) = &mut self.requested {
            requested.insert(object);
            return Ok(());
        }
        let asked =
            self.entities.values().chain(self.others.values()).find(|it| it.handle == object);
        asked.map_or(Ok(()), |it| {
            member.update(object, &it.sent.clone().into_iter().collect(), None)
        })
    }

    /// From now on, requests for updates wait to be [taken](Self::take_requests).
    pub(super) fn defer_requests(&mut self) {
        self.requested = Some(BTreeSet::new());
    }

    /// The entities that have been asked for. The next update of each has all its attributes.
    pub(super) fn take_requests(&mut self) -> Vec<Identifier> {
        let requested = self.requested.as_mut().map(std::mem::take).unwrap_or_default();
        let asked = self.entities.iter_mut().filter(|it| requested.contains(&it.1.handle));
        asked
            .map(|(id, published)| {
                published.sent.clear();
                *id
            })
            .collect()
    }

    pub(super) fn withdraw(
        &mut self,
        member: &mut Member,
        id: Identifier,
        time: f64,
    ) -> Result<()> {
        self.ours.remove(&id);
        self.entities.remove(&id).map_or(Ok(()), |it| member.delete(it.handle, time))
    }
}

impl Published {
    fn send(
        &mut self,
        member: &mut Member,
        mut values: Values,
        always: Option<MemberId>,
        time: f64,
    ) -> Result<()> {
        values.retain(|(id, bytes)| {
            self.sent.insert(*id, bytes.clone()).as_ref() != Some(bytes) || Some(*id) == always
        });
        if values.is_empty() { Ok(()) } else { member.update(self.handle, &values, Some(time)) }
    }
}

/// The attributes that hold some added observations. One that its datatype cannot hold is left out.
fn mapped(model: &Model, values: &[f64], is_shared: bool) -> Values {
    let mut wholes = BTreeMap::new();
    for (reading, &number) in model.binding.readings.iter().zip(values) {
        if reading.is_shared == is_shared && !number.is_nan() {
            let (_, whole) =
                wholes.entry(reading.attribute).or_insert((&reading.datatype, Value::Unset));
            whole.set(&reading.path, reading.quantity.to_value(number, &reading.part));
        }
    }
    wholes
        .into_iter()
        .filter_map(|(id, (datatype, whole))| Some((id, datatype.encode(&whole).ok()?)))
        .collect()
}
