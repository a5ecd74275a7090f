//! Registering our own objects, and sending what changes in them.

use std::collections::{BTreeMap, BTreeSet};

use super::{Object, Objects, Role};
use crate::exercise::Identifier;
use crate::hla::federate::ObjectHandle;
use crate::hla::federation::member::{Member, Values};
use crate::hla::federation::{Model, Result};
use crate::hla::fom::{ClassId, MemberId, Value};
use crate::hla::rpr::{Attribute, class_of};

/// One of ours, with the values that were last sent.
pub(super) struct Published {
    handle: ObjectHandle,
    sent: BTreeMap<MemberId, Vec<u8>>,
}

impl Objects {
    /// Sends an entity's position and what else has changed, and registers it if it is new.
    pub(in crate::hla::federation) fn publish(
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
    pub(in crate::hla::federation) fn publish_shared(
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
    pub(in crate::hla::federation) fn repeat(
        &mut self,
        member: &mut Member,
        object: ObjectHandle,
    ) -> Result<()> {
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
    pub(in crate::hla::federation) fn defer_requests(&mut self) {
        self.requested = Some(BTreeSet::new());
    }

    /// The entities that have been asked for. The next update of each has all its attributes.
    pub(in crate::hla::federation) fn take_requests(&mut self) -> Vec<Identifier> {
        let requested = self.requested.as_mut().map(std::mem::take).unwrap_or_default();
        let asked = self.entities.iter_mut().filter(|it| requested.contains(&it.1.handle));
        asked
            .map(|(id, published)| {
                published.sent.clear();
                *id
            })
            .collect()
    }

    pub(in crate::hla::federation) fn withdraw(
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
