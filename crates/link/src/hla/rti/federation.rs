//! One federation: who is in it, and which service answers which call.

use std::collections::BTreeMap;
use std::sync::Arc;

use prost::Message;

use super::declarations::{Declarations, INTERACTIONS, OBJECTS};
use super::delivery::Mailbox;
use super::objects::Objects;
use super::outcome::{Reply, Result, exception, handle_reply, number, raise, text_reply};
use super::time::Clock;
use crate::hla::federate::{Advance, TimeType};
use crate::hla::fom::Fom;
use crate::hla::protocol::calls::{Call, Perhaps, Queried};
use crate::hla::session::Outbox;

/// Never used twice in a federation.
pub(super) type FederateId = u32;

/// Their handles count from 1. All messages travel reliably.
const TRANSPORTS: [&str; 2] = ["HLAreliable", "HLAbestEffort"];
pub(super) const RELIABLE: u32 = 1;

pub(super) struct Federation {
    pub(super) fom: Fom,
    pub(super) time_type: TimeType,
    pub(super) federates: BTreeMap<FederateId, Federate>,
    pub(super) objects: Objects,
    pub(super) is_destroyed: bool,
    last_id: FederateId,
}

pub(super) struct Federate {
    pub(super) name: Arc<str>,
    pub(super) declared: Declarations,
    pub(super) clock: Clock,
    pub(super) mailbox: Mailbox,
}

impl Federation {
    pub(super) fn new(fom: Fom, time_type: TimeType) -> Self {
        let (federates, objects) = (BTreeMap::new(), Objects::default());
        Self { fom, time_type, federates, objects, is_destroyed: false, last_id: 0 }
    }

    pub(super) fn has(&self, id: FederateId) -> bool {
        self.federates.contains_key(&id)
    }

    pub(super) fn federate(&mut self, id: FederateId) -> &mut Federate {
        self.federates.get_mut(&id).expect("only members are served")
    }

    pub(super) fn flush(&self) {
        self.federates.values().for_each(|federate| federate.mailbox.outbox.flush());
    }

    /// Takes in a federate, and gives its name: `name`, or a new one if that is empty.
    pub(super) fn admit(
        &mut self,
        name: &str,
        outbox: Arc<Outbox>,
    ) -> Result<(FederateId, Arc<str>)> {
        if let Some((id, namesake)) = self.named(name) {
            if namesake.mailbox.outbox.is_attached() {
                return raise("FederateNameAlreadyInUse", format!("{name} has joined already"));
            }
            // A program that crashed and was started again need not wait for its old self.
            namesake.mailbox.outbox.close();
            self.remove(id, true);
        }
        self.last_id += 1;
        let name: Arc<str> = match name {
            "" => format!("HLAfederate{}", self.last_id).into(),
            name => name.into(),
        };
        let (declared, clock, mailbox) =
            (Declarations::default(), Clock::default(), Mailbox::new(outbox));
        self.federates
            .insert(self.last_id, Federate { name: name.clone(), declared, clock, mailbox });
        Ok((self.last_id, name))
    }

    pub(super) fn resign(&mut self, id: FederateId, action: i32) -> Result<()> {
        // The numbers are those of the standard's `ResignAction`.
        let deletes = match action {
            1 | 3 | 4 => true,
            2 | 5 if self.objects.owned_by(id).next().is_some() => {
                return raise("FederateOwnsAttributes", "resign so as to delete or divest them");
            }
            0 | 2 | 5 => false,
            _ => return raise("InvalidResignAction", format!("there is no action {action}")),
        };
        self.remove(id, deletes);
        Ok(())
    }

    /// Takes a federate out, and lets those go on that were waiting for it.
    pub(super) fn remove(&mut self, id: FederateId, deletes_objects: bool) {
        if self.has(id) {
            self.give_up_objects(id, deletes_objects);
            self.federates.remove(&id);
            self.grant();
            self.flush();
        }
    }

    /// Serves a call of a member.
    pub(super) fn serve(&mut self, id: FederateId, call: Call) -> Result<Reply> {
        let stamped = |()| Queried { result: Perhaps::default() }.encode_to_vec();
        let done = match call {
            Call::Publish(set) => self.publish(id, &set),
            Call::Unpublish(class) => self.unpublish(id, &class.value),
            Call::Subscribe(set) | Call::SubscribePassively(set) => self.subscribe(id, &set),
            Call::Unsubscribe(class) => self.unsubscribe(id, &class.value),
            Call::PublishInteraction(class) => self.publish_interaction(id, &class.value, true),
            Call::UnpublishInteraction(class) => self.publish_interaction(id, &class.value, false),
            Call::SubscribeInteraction(class) | Call::SubscribeInteractionPassively(class) => {
                self.subscribe_interaction(id, &class.value, true)
            }
            Call::UnsubscribeInteraction(class) => {
                self.subscribe_interaction(id, &class.value, false)
            }
            Call::DefaultOrder(change) => self.set_default_order(id, &change),
            Call::InteractionOrder(change) => self.set_interaction_order(id, &change),
            Call::ObjectOrder(change) => self.set_object_order(id, &change),
            Call::Reserve(name) => self.reserve(id, name),
            Call::Release(name) => self.objects.release(id, &name.text),
            Call::Register(class) => return self.register(id, &class.value, None),
            Call::RegisterWithName(new) => return self.register(id, &new.of, Some(new.name)),
            Call::Update(update) => self.update(id, update),
            Call::UpdateWithTime(update) => return self.update(id, update).map(stamped),
            Call::Send(interaction) => self.send(id, interaction),
            Call::SendWithTime(interaction) => return self.send(id, interaction).map(stamped),
            Call::Delete(deletion) => self.delete(id, deletion),
            Call::DeleteWithTime(deletion) => return self.delete(id, deletion).map(stamped),
            Call::RequestUpdate(request) => self.request_update(id, &request),
            Call::RequestClassUpdate(request) => self.request_class_update(id, &request),
            Call::EnableRegulation(lookahead) => self.enable_regulation(id, &lookahead.value),
            Call::DisableRegulation(_) => self.disable_regulation(id),
            Call::EnableConstrained(_) => self.enable_constrained(id),
            Call::DisableConstrained(_) => self.disable_constrained(id),
            Call::EnableAsynchronous(_) => self.set_asynchronous(id, true),
            Call::DisableAsynchronous(_) => self.set_asynchronous(id, false),
            Call::Advance(to) => self.advance(id, &to.value, Advance::Complete),
            Call::AdvanceAvailable(to) => self.advance(id, &to.value, Advance::Available),
            Call::NextMessage(to) => self.advance(id, &to.value, Advance::NextMessage),
            Call::NextMessageAvailable(to) => {
                self.advance(id, &to.value, Advance::NextMessageAvailable)
            }
            question => return self.look_up(id, question),
        };
        done.map(|()| Reply::new())
    }

    fn look_up(&self, id: FederateId, question: Call) -> Result<Reply> {
        let (objects, interactions) = (&self.fom.objects, &self.fom.interactions);
        match question {
            Call::QueryBound(_) => Ok(self.bound_reply(id)),
            Call::QueryTime(_) => Ok(self.federates[&id].clock.time_reply()),
            Call::QueryLookahead(_) => self.federates[&id].clock.lookahead_reply(),
            Call::ClassHandle(name) => OBJECTS.class_handle(objects, &name.text),
            Call::ClassName(class) => OBJECTS.class_name(objects, &class.value),
            Call::AttributeHandle(named) => OBJECTS.member_handle(objects, &named),
            Call::AttributeName(member) => OBJECTS.member_name(objects, &member),
            Call::InteractionHandle(name) => INTERACTIONS.class_handle(interactions, &name.text),
            Call::InteractionName(class) => INTERACTIONS.class_name(interactions, &class.value),
            Call::ParameterHandle(named) => INTERACTIONS.member_handle(interactions, &named),
            Call::ParameterName(member) => INTERACTIONS.member_name(interactions, &member),
            Call::KnownClass(object) => Ok(handle_reply(self.known(id, &object.value)?.class.0)),
            Call::ObjectName(object) => Ok(text_reply(&self.known(id, &object.value)?.name)),
            Call::ObjectHandle(name) => self.object_handle(id, &name.text),
            Call::FederateHandle(name) => (self.named(&name.text))
                .map(|(id, _)| handle_reply(id))
                .ok_or_else(|| exception("NameNotFound", format!("{} is not here", name.text))),
            Call::FederateName(federate) => (self.federates.get(&number(&federate.value)))
                .map(|federate| text_reply(&federate.name))
                .ok_or_else(|| exception("FederateHandleNotKnown", "that federate is not here")),
            Call::TransportHandle(name) => (TRANSPORTS.iter().zip(RELIABLE..))
                .find(|(known, _)| **known == name.text)
                .map(|(_, number)| handle_reply(number))
                .ok_or_else(|| exception("InvalidTransportationName", name.text)),
            Call::TransportName(transport) => (TRANSPORTS.iter().zip(RELIABLE..))
                .find(|(_, known)| *known == number(&transport.value))
                .map(|(name, _)| text_reply(name))
                .ok_or_else(|| exception("InvalidTransportationTypeHandle", "there is no such")),
            _ => raise("RTIinternalError", "that is no call for a federation"),
        }
    }

    fn named(&self, name: &str) -> Option<(FederateId, &Federate)> {
        let mut federates = self.federates.iter();
        federates.find(|(_, federate)| *federate.name == *name).map(|(id, found)| (*id, found))
    }
}
