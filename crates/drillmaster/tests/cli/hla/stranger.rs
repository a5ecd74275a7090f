//! Somebody else's federate, which knows only the FOM.

use std::collections::BTreeMap;
use std::time::Duration;

use drillmaster_link::hla::federate::{
    Advance, AttributeHandle, Callback, ConnectOptions, Federate, InteractionHandle, ObjectHandle,
    TimeType,
};
use drillmaster_link::hla::fom::{Fom, Member, Module, Value};
use drillmaster_world::{Geodetic, LocalFrame, Vec2};

const ENTITY: &str = "BaseEntity.PhysicalEntity";

pub(super) struct Stranger {
    federate: Federate,
    fom: Fom,
    attributes: BTreeMap<AttributeHandle, Member>,
    interactions: BTreeMap<InteractionHandle, &'static str>,
    entities: BTreeMap<ObjectHandle, Value>,
    /// Each after its class.
    pub(super) heard: Vec<(&'static str, Value)>,
    /// Of the latest update.
    pub(super) tag: String,
}

/// That of the scenarios of these tests.
fn frame() -> LocalFrame {
    LocalFrame::at(60.0, 11.0)
}

pub(super) fn location(position: [f64; 2]) -> Value {
    let place = frame().unproject(Vec2::from(position));
    Value::record(["X", "Y", "Z"].into_iter().zip(place.to_ecef().map(Value::Number)))
}

impl Stranger {
    /// Joins by the option `--hla ADDR`, and listens for entities and these interactions.
    pub(super) fn join(hla: &str, heeded: &[&'static str]) -> Self {
        let options = ConnectOptions::new(hla.strip_prefix("--hla ").unwrap());
        let (mut federate, modules) = (Federate::connect(&options).unwrap(), [Module::built_in()]);
        federate.create_and_join("Drillmaster", "", &modules, TimeType::Float).unwrap();
        let (fom, class) = (Fom::of(&modules).unwrap(), federate.class(ENTITY).unwrap());
        let attributes: BTreeMap<_, _> = (fom.objects.members(fom.objects.find(ENTITY).unwrap()))
            .map(|(_, it)| (federate.attribute(class, &it.name).unwrap(), it.clone()))
            .collect();
        let handles = Vec::from_iter(attributes.keys().copied());
        federate.subscribe(class, &handles).unwrap();
        federate.publish(class, &handles).unwrap();
        let interactions: BTreeMap<_, _> =
            heeded.iter().map(|&name| (federate.interaction(name).unwrap(), name)).collect();
        interactions.keys().for_each(|&it| federate.subscribe_interaction(it).unwrap());
        let (entities, heard, tag) = Default::default();
        Self { federate, fom, attributes, interactions, entities, heard, tag }
    }

    /// From now on the simulator goes no further than this federate.
    pub(super) fn keeping_time(mut self) -> Self {
        self.federate.enable_regulation(0.0).unwrap();
        self.federate.enable_constrained().unwrap();
        self
    }

    /// Registers an entity that stands at a position, and tells nothing else of it, ever.
    pub(super) fn place_entity(&mut self, position: [f64; 2]) -> ObjectHandle {
        let class = self.federate.class(ENTITY).unwrap();
        let entity = self.federate.register(class, None).unwrap();
        self.move_entity(entity, position);
        entity
    }

    pub(super) fn move_entity(&mut self, entity: ObjectHandle, position: [f64; 2]) {
        let mut spatial = Value::record([("DeadReckoningAlgorithm", "Static".into())]);
        spatial.set("SpatialStatic.WorldLocation", location(position));
        let (&handle, member) = self.attributes.iter().find(|it| it.1.name == "Spatial").unwrap();
        let bytes = self.fom.datatype_of(member).unwrap().encode(&spatial).unwrap();
        self.federate.update(entity, &[(handle, bytes)], &[], None).unwrap();
        self.federate.sync().unwrap();
    }

    /// Sends an interaction, with a value at each of some paths.
    pub(super) fn send(&mut self, class: &str, parts: &[(&str, Value)]) {
        let (mut record, handle) = (Value::Unset, self.federate.interaction(class).unwrap());
        parts.iter().for_each(|(path, value)| record.set(path, value.clone()));
        let members = self.fom.interactions.members(self.fom.interactions.find(class).unwrap());
        let values: Vec<_> = (members.filter(|it| *record.at(&it.1.name) != Value::Unset))
            .map(|(_, it)| {
                let bytes = self.fom.datatype_of(it).unwrap().encode(record.at(&it.name)).unwrap();
                (self.federate.parameter(handle, &it.name).unwrap(), bytes)
            })
            .collect();
        self.federate.publish_interaction(handle).unwrap();
        self.federate.send(handle, &values, &[], None).unwrap();
    }

    /// Lets seconds pass until something is so.
    #[track_caller]
    pub(super) fn until(&mut self, mut is_so: impl FnMut(&Self) -> bool) {
        for _ in 0..400 {
            if is_so(self) {
                return;
            }
            self.federate.advance(self.federate.time().floor() + 1.0, Advance::Available).unwrap();
            while let Some(callback) = self.federate.next_callback(Duration::ZERO).unwrap() {
                self.take(callback);
            }
        }
        panic!("it never comes about; heard {:?}", self.heard);
    }

    fn take(&mut self, callback: Callback) {
        let decoded = |member, bytes: &[u8]| self.fom.datatype_of(member).unwrap().decode(bytes);
        match callback {
            Callback::Discovered { object, .. } => {
                let all = Vec::from_iter(self.attributes.keys().copied());
                self.federate.request_update(object, &all).unwrap();
            }
            Callback::Reflected { object, values, tag, .. } => {
                for (handle, bytes) in values {
                    let (member, all) = (&self.attributes[&handle], self.entities.entry(object));
                    all.or_default().set(&member.name, decoded(member, &bytes).unwrap());
                }
                self.tag = String::from_utf8(tag).unwrap();
            }
            Callback::Received { interaction, values, .. } => {
                let (name, mut record) = (self.interactions[&interaction], Value::Unset);
                let classes = &self.fom.interactions;
                for (_, member) in classes.members(classes.find(name).unwrap()) {
                    let handle = self.federate.parameter(interaction, &member.name).unwrap();
                    for (_, bytes) in values.iter().filter(|it| it.0 == handle) {
                        record.set(&member.name, decoded(member, bytes).unwrap());
                    }
                }
                self.heard.push((name, record));
            }
            _ => {}
        }
    }

    /// The attributes of the entity with a name, if it is known.
    pub(super) fn entity(&self, name: &str) -> Option<&Value> {
        self.entities.values().find(|it| it.at("Callsign").text() == Some(name))
    }

    pub(super) fn position(&self, name: &str) -> Vec2 {
        let location = self.entity(name).unwrap().at("Spatial.SpatialFPW.WorldLocation");
        let place =
            Geodetic::from_ecef(["X", "Y", "Z"].map(|it| location.at(it).number().unwrap()));
        frame().project(place.lat, place.lon)
    }
}
