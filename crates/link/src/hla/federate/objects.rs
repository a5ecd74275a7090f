//! Handles, declarations, objects and interactions.

use super::types::Handle;
use super::{
    AttributeHandle, ClassHandle, Federate, InteractionHandle, ObjectHandle, Order,
    ParameterHandle, Result, RtiError,
};
use crate::hla::protocol::calls::{self as wire, Answer, Call};
use crate::hla::protocol::values::{Handles, One, Opaque, Text, Value, Values, order_number};

impl Federate {
    /// The class of a full name, such as `HLAobjectRoot.BaseEntity`.
    pub fn class(&mut self, name: &str) -> Result<ClassHandle> {
        self.handle("find an object class", Call::ClassHandle(name.into())).map(ClassHandle)
    }

    /// An attribute that `class` declares or inherits.
    pub fn attribute(&mut self, class: ClassHandle, name: &str) -> Result<AttributeHandle> {
        let call = Call::AttributeHandle(named(class.0, name));
        self.handle("find an attribute", call).map(AttributeHandle)
    }

    /// The interaction of a full name, such as `HLAinteractionRoot.WeaponFire`.
    pub fn interaction(&mut self, name: &str) -> Result<InteractionHandle> {
        let call = Call::InteractionHandle(name.into());
        self.handle("find an interaction", call).map(InteractionHandle)
    }

    /// A parameter that `interaction` declares or inherits.
    pub fn parameter(
        &mut self,
        interaction: InteractionHandle,
        name: &str,
    ) -> Result<ParameterHandle> {
        let call = Call::ParameterHandle(named(interaction.0, name));
        self.handle("find a parameter", call).map(ParameterHandle)
    }

    /// Declares that this federate registers objects of `class` and updates these attributes.
    pub fn publish(&mut self, class: ClassHandle, attributes: &[AttributeHandle]) -> Result<()> {
        self.call("publish a class", Call::Publish(of(class.0, attributes))).map(drop)
    }

    /// Asks to discover objects of `class` and its subclasses, and to get these attributes.
    pub fn subscribe(&mut self, class: ClassHandle, attributes: &[AttributeHandle]) -> Result<()> {
        self.call("subscribe to a class", Call::Subscribe(of(class.0, attributes))).map(drop)
    }

    /// Declares that this federate sends `interaction`.
    pub fn publish_interaction(&mut self, interaction: InteractionHandle) -> Result<()> {
        let call = Call::PublishInteraction(One { value: interaction.0.into() });
        self.call("publish an interaction", call).map(drop)
    }

    /// Asks to receive `interaction` and its subclasses.
    pub fn subscribe_interaction(&mut self, interaction: InteractionHandle) -> Result<()> {
        let call = Call::SubscribeInteraction(One { value: interaction.0.into() });
        self.call("subscribe to an interaction", call).map(drop)
    }

    /// Sets the order of these attributes in the objects of `class` registered from now on.
    pub fn set_order(
        &mut self,
        class: ClassHandle,
        attributes: &[AttributeHandle],
        order: Order,
    ) -> Result<()> {
        let (of, attributes) = (class.0.into(), set(attributes));
        let change = wire::AttributeOrder { of, attributes, order: order_number(order) };
        self.call("change the order of attributes", Call::DefaultOrder(change)).map(drop)
    }

    /// Sets the order in which this federate sends a published interaction.
    pub fn set_interaction_order(
        &mut self,
        interaction: InteractionHandle,
        order: Order,
    ) -> Result<()> {
        let change =
            wire::InteractionOrder { of: interaction.0.into(), order: order_number(order) };
        self.call("change the order of an interaction", Call::InteractionOrder(change)).map(drop)
    }

    /// Registers an object, and reserves its name first. Without a name the RTI picks one.
    pub fn register(&mut self, class: ClassHandle, name: Option<&str>) -> Result<ObjectHandle> {
        let call = match name {
            Some(name) => {
                self.reserve(name)?;
                Call::RegisterWithName(named(class.0, name))
            }
            None => Call::Register(One { value: class.0.into() }),
        };
        self.handle("register an object", call).map(ObjectHandle)
    }

    /// The instance name of a registered or discovered object.
    pub fn object_name(&mut self, object: ObjectHandle) -> Result<String> {
        match self.call("name an object", Call::ObjectName(One { value: object.0.into() }))? {
            Some(Answer::ObjectName(name)) => Ok(name.text),
            _ => Err(self.garbled("an object's name")),
        }
    }

    /// Sends new values of attributes, stamped with `time` if there is one. Pipelined.
    pub fn update(
        &mut self,
        object: ObjectHandle,
        values: &[(AttributeHandle, impl AsRef<[u8]>)],
        tag: &[u8],
        time: Option<f64>,
    ) -> Result<()> {
        let values = values.iter().map(|(handle, value)| (handle.0, value.as_ref()));
        let message = self.message(object.0, values, tag, time);
        let call = if time.is_some() { Call::UpdateWithTime } else { Call::Update };
        self.pipeline("update an object", call(message))
    }

    /// Sends an interaction, stamped with `time` if there is one. Pipelined.
    pub fn send(
        &mut self,
        interaction: InteractionHandle,
        values: &[(ParameterHandle, impl AsRef<[u8]>)],
        tag: &[u8],
        time: Option<f64>,
    ) -> Result<()> {
        let values = values.iter().map(|(handle, value)| (handle.0, value.as_ref()));
        let message = self.message(interaction.0, values, tag, time);
        let call = if time.is_some() { Call::SendWithTime } else { Call::Send };
        self.pipeline("send an interaction", call(message))
    }

    /// Deletes an object of this federate. Its name may be registered again. Pipelined.
    pub fn delete(&mut self, object: ObjectHandle, time: Option<f64>) -> Result<()> {
        let call = if time.is_some() { Call::DeleteWithTime } else { Call::Delete };
        let time = time.map(|time| self.encode_time(time));
        let deletion = wire::Delete { object: object.0.into(), tag: Vec::new(), time };
        self.pipeline("delete an object", call(deletion))
    }

    /// Asks the owner of an object for the present values of these attributes. Pipelined.
    pub fn request_update(
        &mut self,
        object: ObjectHandle,
        attributes: &[AttributeHandle],
    ) -> Result<()> {
        self.pipeline(REQUEST_UPDATE, Call::RequestUpdate(of(object.0, attributes)))
    }

    /// The same for all objects of `class` and its subclasses. Pipelined.
    pub fn request_class_update(
        &mut self,
        class: ClassHandle,
        attributes: &[AttributeHandle],
    ) -> Result<()> {
        self.pipeline(REQUEST_UPDATE, Call::RequestClassUpdate(of(class.0, attributes)))
    }

    fn reserve(&mut self, name: &str) -> Result<()> {
        let call = "reserve an object's name";
        if !self.reserved.contains(name) && !self.confirm(call, Call::Reserve(Text::from(name)))? {
            return Err(RtiError::Refused {
                call,
                exception: "ObjectInstanceNameInUse".into(),
                details: format!("another federate has an object named {name}"),
            });
        }
        self.reserved.insert(name.to_owned());
        Ok(())
    }

    fn handle(&mut self, purpose: &'static str, call: Call) -> Result<Handle> {
        match self.call(purpose, call)? {
            Some(
                Answer::ClassHandle(answer)
                | Answer::AttributeHandle(answer)
                | Answer::InteractionHandle(answer)
                | Answer::ParameterHandle(answer)
                | Answer::Register(answer)
                | Answer::RegisterWithName(answer),
            ) => self.decode_handle(&answer.value),
            _ => Err(self.garbled("a handle")),
        }
    }

    pub(super) fn decode_handle(&self, handle: &Opaque) -> Result<Handle> {
        Handle::new(&handle.data)
            .ok_or_else(|| self.garbled(&format!("a handle of over {} bytes", Handle::LONGEST)))
    }

    fn message<'a>(
        &self,
        of: Handle,
        values: impl Iterator<Item = (Handle, &'a [u8])>,
        tag: &[u8],
        time: Option<f64>,
    ) -> wire::Message {
        let values = values.map(|(of, bytes)| Value { of: of.into(), bytes: bytes.to_vec() });
        wire::Message {
            of: of.into(),
            values: Values { values: values.collect() },
            tag: tag.to_vec(),
            time: time.map(|time| self.encode_time(time)),
        }
    }
}

pub(super) const REQUEST_UPDATE: &str = "request an update";

impl From<Handle> for Opaque {
    fn from(handle: Handle) -> Self {
        Self { data: handle.bytes().to_vec() }
    }
}

fn named(of: Handle, name: &str) -> wire::Named {
    wire::Named { of: of.into(), name: name.to_owned() }
}

fn set(attributes: &[AttributeHandle]) -> Handles {
    Handles { handles: attributes.iter().map(|attribute| attribute.0.into()).collect() }
}

fn of(of: Handle, attributes: &[AttributeHandle]) -> wire::Attributes {
    wire::Attributes { of: of.into(), attributes: set(attributes), tag: Vec::new() }
}
