//! Object management: names, registration and discovery, updates, interactions and deletion.
//!
//! Ownership never moves: the federate that registers an object owns what it publishes of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::declarations::{INTERACTIONS, OBJECTS, name, order};
use super::delivery::{Known, Postmark, Topic};
use super::federation::{Federate, FederateId, Federation, RELIABLE};
use super::outcome::{Reply, Result, exception, handle, handle_reply, number, raise};
use crate::hla::fom::{ClassId, Classes, MemberId, Order};
use crate::hla::protocol::callbacks::{Delivery, Discovery, Notice, Removal};
use crate::hla::protocol::calls::{AttributeOrder, Attributes, Delete, Message};
use crate::hla::protocol::values::{Handles, Opaque, Text, Value, Values};

/// Never used twice in a federation.
pub(super) type ObjectId = u32;

/// The limit on a federation's objects, and on its reserved names.
const MOST_OBJECTS: usize = 1 << 20;
const LONGEST_NAME: usize = 256;

#[derive(Default)]
pub(super) struct Objects {
    all: BTreeMap<ObjectId, Object>,
    by_name: BTreeMap<Arc<str>, ObjectId>,
    reserved: BTreeMap<String, FederateId>,
    last_id: ObjectId,
}

struct Object {
    name: Arc<str>,
    class: ClassId,
    /// It may have resigned, and left the object behind.
    owner: FederateId,
    /// The attributes that the owner may update.
    orders: BTreeMap<MemberId, Order>,
}

impl Objects {
    pub(super) fn owned_by(&self, id: FederateId) -> impl Iterator<Item = ObjectId> {
        self.all.iter().filter(move |(_, object)| object.owner == id).map(|(object, _)| *object)
    }

    pub(super) fn release(&mut self, id: FederateId, name: &str) -> Result<()> {
        self.check_reserved(id, name)?;
        self.reserved.remove(name);
        Ok(())
    }

    fn check_reserved(&self, id: FederateId, name: &str) -> Result<()> {
        match self.reserved.get(name) {
            Some(holder) if *holder == id => Ok(()),
            _ => raise("ObjectInstanceNameNotReserved", format!("reserve {name} first")),
        }
    }

    fn check_room(&self) -> Result<()> {
        if self.all.len().max(self.reserved.len()) >= MOST_OBJECTS || self.last_id >= u32::MAX - 1 {
            return raise("RTIinternalError", format!("the limit is {MOST_OBJECTS} objects"));
        }
        Ok(())
    }

    /// An object of the federate's own. If it is another's, `fault` is raised.
    fn own(&mut self, id: FederateId, handle: &Opaque, fault: &str) -> Result<&mut Object> {
        match self.all.get_mut(&number(handle)) {
            Some(object) if object.owner == id => Ok(object),
            Some(object) => raise(fault, format!("{} belongs to another federate", object.name)),
            None => raise("ObjectInstanceNotKnown", "no object has that handle"),
        }
    }
}

impl Object {
    fn order_of(&self, classes: &Classes, attribute: &Opaque) -> Result<Order> {
        if let Some(order) = self.orders.get(&MemberId(number(attribute))) {
            return Ok(*order);
        }
        let attribute = classes.member(OBJECTS.member(classes, self.class, attribute)?);
        let attribute = attribute.map_or("", |attribute| &attribute.name);
        raise("AttributeNotOwned", format!("publish {attribute} before registering {}", self.name))
    }

    /// Tells a federate of this object, if it subscribes to it and does not know it yet.
    fn introduce(&self, id: ObjectId, classes: &Classes, to: &mut Federate) {
        let mut lineage = classes.lineage(self.class);
        if !to.mailbox.known.contains_key(&id)
            && let Some(class) = lineage.find(|class| to.declared.subscribed.contains_key(class))
        {
            to.mailbox.known.insert(id, Known { class, name: self.name.clone(), latest: None });
            to.mailbox.notify(Notice::Discover(Discovery {
                object: handle(id),
                class: handle(class.0),
                name: self.name.to_string(),
                producer: handle(self.owner),
            }));
        }
    }
}

impl Federation {
    pub(super) fn reserve(&mut self, id: FederateId, name: Text) -> Result<()> {
        let text = name.text.as_str();
        if !(1..=LONGEST_NAME).contains(&text.len()) || text.starts_with("HLA") {
            let rule = format!("a name has 1 to {LONGEST_NAME} bytes, and does not start with HLA");
            return raise("IllegalName", rule);
        }
        let objects = &mut self.objects;
        objects.check_room()?;
        let is_free = !objects.reserved.contains_key(text) && !objects.by_name.contains_key(text);
        if is_free {
            objects.reserved.insert(text.to_owned(), id);
        }
        let notice = if is_free { Notice::Reserved } else { Notice::NotReserved };
        self.federate(id).mailbox.notify(notice(name));
        Ok(())
    }

    pub(super) fn register(
        &mut self,
        id: FederateId,
        class: &Opaque,
        given: Option<String>,
    ) -> Result<Reply> {
        let (classes, objects) = (&self.fom.objects, &mut self.objects);
        let class = OBJECTS.class(classes, class)?;
        let declared = &self.federates[&id].declared;
        let Some(published) = declared.published.get(&class) else {
            return raise(
                "ObjectClassNotPublished",
                format!("publish {} first", name(classes, class)),
            );
        };
        if let Some(given) = &given {
            if objects.by_name.contains_key(given.as_str()) {
                return raise("ObjectInstanceNameInUse", format!("{given} exists already"));
            }
            objects.check_reserved(id, given)?;
        }
        objects.check_room()?;
        objects.last_id += 1;
        let new = objects.last_id;
        let name: Arc<str> = given.unwrap_or_else(|| format!("HLAobject{new}")).into();
        let order = |attribute: MemberId| {
            let changed =
                classes.lineage(class).find_map(|of| declared.orders.get(&(of, attribute)));
            changed.or(classes.member(attribute).map(|it| &it.order)).copied().unwrap_or_default()
        };
        let orders = published.iter().map(|attribute| (*attribute, order(*attribute))).collect();
        let object = Object { name: name.clone(), class, owner: id, orders };
        objects.by_name.insert(name.clone(), new);
        self.federate(id).mailbox.known.insert(new, Known { class, name, latest: None });
        self.federates.values_mut().for_each(|to| object.introduce(new, &self.fom.objects, to));
        self.objects.all.insert(new, object);
        Ok(handle_reply(new))
    }

    pub(super) fn introduce_objects_to(&mut self, id: FederateId) {
        if let Some(to) = self.federates.get_mut(&id) {
            let objects = self.objects.all.iter();
            objects.for_each(|(id, object)| object.introduce(*id, &self.fom.objects, to));
        }
    }

    pub(super) fn known(&self, id: FederateId, object: &Opaque) -> Result<&Known> {
        (self.federates[&id].mailbox.known.get(&number(object)))
            .ok_or_else(|| exception("ObjectInstanceNotKnown", "no known object has that handle"))
    }

    pub(super) fn object_handle(&self, id: FederateId, name: &str) -> Result<Reply> {
        (self.objects.by_name.get(name))
            .filter(|object| self.federates[&id].mailbox.known.contains_key(object))
            .map(|object| handle_reply(*object))
            .ok_or_else(|| exception("ObjectInstanceNotKnown", format!("{name} is not known")))
    }

    pub(super) fn set_object_order(
        &mut self,
        id: FederateId,
        change: &AttributeOrder,
    ) -> Result<()> {
        let object = self.objects.own(id, &change.of, "AttributeNotOwned")?;
        let (attributes, order) = (&change.attributes.handles, order(change.order)?);
        attributes.iter().try_for_each(|it| object.order_of(&self.fom.objects, it).map(drop))?;
        object.orders.extend(attributes.iter().map(|it| (MemberId(number(it)), order)));
        Ok(())
    }

    pub(super) fn update(&mut self, id: FederateId, update: Message) -> Result<()> {
        let object = self.objects.own(id, &update.of, "AttributeNotOwned")?;
        let (mut ordered, mut unordered) = (Vec::new(), Vec::new());
        for value in &update.values.values {
            match object.order_of(&self.fom.objects, &value.of)? {
                Order::Timestamp if update.time.is_some() => ordered.push(value),
                _ => unordered.push(value),
            }
        }
        let object = number(&update.of);
        // The ordered part goes first, since only its stamp can be refused.
        for (order, values) in [(Order::Timestamp, ordered), (Order::Receive, unordered)] {
            if values.is_empty() {
                continue;
            }
            let postmark = self.postmark(id, update.time.as_ref(), order)?;
            for to in others(&mut self.federates, id) {
                let known = to.mailbox.known.get(&object);
                let wanted = known.and_then(|known| to.declared.subscribed.get(&known.class));
                let Some(wanted) = wanted else { continue };
                let values = values.iter().filter(|it| wanted.contains(&MemberId(number(&it.of))));
                let values: Vec<Value> = values.copied().cloned().collect();
                if !values.is_empty() {
                    let stamped = update.time.is_some();
                    let notice = if stamped { Notice::ReflectWithTime } else { Notice::Reflect };
                    let delivery = delivery(object, values, &update.tag, id, postmark.fields(to));
                    to.post(&postmark, Topic::Update(object), notice(delivery));
                }
            }
        }
        Ok(())
    }

    pub(super) fn send(&mut self, id: FederateId, interaction: Message) -> Result<()> {
        let (class, order) = self.published_interaction(id, &interaction.of)?;
        let (classes, values) = (&self.fom.interactions, &interaction.values.values);
        values.iter().try_for_each(|it| INTERACTIONS.member(classes, class, &it.of).map(drop))?;
        let postmark = self.postmark(id, interaction.time.as_ref(), order)?;
        let notice =
            if postmark.stamp.is_some() { Notice::ReceiveWithTime } else { Notice::Receive };
        for to in others(&mut self.federates, id) {
            let subscribed = &to.declared.subscribed_interactions;
            let Some(seen) = classes.lineage(class).find(|it| subscribed.contains(it)) else {
                continue;
            };
            let values =
                values.iter().filter(|it| classes.has_member(seen, MemberId(number(&it.of))));
            let values = values.cloned().collect();
            let delivery = delivery(seen.0, values, &interaction.tag, id, postmark.fields(to));
            to.post(&postmark, Topic::Interaction, notice(delivery));
        }
        Ok(())
    }

    pub(super) fn delete(&mut self, id: FederateId, deletion: Delete) -> Result<()> {
        self.objects.own(id, &deletion.object, "DeletePrivilegeNotHeld")?;
        let postmark = self.postmark(id, deletion.time.as_ref(), Order::Timestamp)?;
        self.remove_object(id, number(&deletion.object), &deletion.tag, &postmark);
        Ok(())
    }

    /// Frees the names of a federate that is leaving, and deletes its objects or leaves them.
    pub(super) fn give_up_objects(&mut self, id: FederateId, deletes: bool) {
        self.objects.reserved.retain(|_, holder| *holder != id);
        if self.federates.len() == 1 {
            self.objects = Objects::default();
        }
        let sender = self.federates[&id].name.clone();
        let postmark = Postmark { sender, stamp: None, order: Order::Receive };
        let doomed: Vec<_> = self.objects.owned_by(id).filter(|_| deletes).collect();
        doomed.into_iter().for_each(|object| self.remove_object(id, object, &[], &postmark));
    }

    fn remove_object(&mut self, id: FederateId, object: ObjectId, tag: &[u8], postmark: &Postmark) {
        if let Some(removed) = self.objects.all.remove(&object) {
            self.objects.by_name.remove(&removed.name);
        }
        self.federate(id).mailbox.known.remove(&object);
        let notice = if postmark.stamp.is_some() { Notice::RemoveWithTime } else { Notice::Remove };
        for to in self.federates.values_mut().filter(|to| to.mailbox.known.contains_key(&object)) {
            let (time, sent_order, received_order) = postmark.fields(to);
            let (topic, tag, producer) = (Topic::Removal(object), tag.to_vec(), handle(id));
            let object = handle(object);
            let removal = Removal { object, tag, producer, time, sent_order, received_order };
            to.post(postmark, topic, notice(removal));
        }
    }

    pub(super) fn request_update(&self, id: FederateId, request: &Attributes) -> Result<()> {
        let class = self.known(id, &request.of)?.class;
        let attributes = OBJECTS.members(&self.fom.objects, class, &request.attributes)?;
        if let Some(object) = self.objects.all.get_key_value(&number(&request.of)) {
            self.ask_owner(id, object, &attributes, &request.tag);
        }
        Ok(())
    }

    pub(super) fn request_class_update(&self, id: FederateId, request: &Attributes) -> Result<()> {
        let (class, attributes) = self.attributes(&request.of, &request.attributes)?;
        (self.objects.all.iter())
            .filter(|(_, object)| self.fom.objects.is_a(object.class, class))
            .for_each(|object| self.ask_owner(id, object, &attributes, &request.tag));
        Ok(())
    }

    fn ask_owner(
        &self,
        asker: FederateId,
        (id, object): (&ObjectId, &Object),
        attributes: &[MemberId],
        tag: &[u8],
    ) {
        let owned = attributes.iter().filter(|attribute| object.orders.contains_key(attribute));
        let handles: Vec<_> = owned.map(|attribute| handle(attribute.0)).collect();
        if let Some(owner) = self.federates.get(&object.owner)
            && object.owner != asker
            && !handles.is_empty()
        {
            let (of, attributes, tag) = (handle(*id), Handles { handles }, tag.to_vec());
            owner.mailbox.notify(Notice::Provide(Attributes { of, attributes, tag }));
        }
    }
}

fn others(
    federates: &mut BTreeMap<FederateId, Federate>,
    id: FederateId,
) -> impl Iterator<Item = &mut Federate> {
    federates.iter_mut().filter(move |(other, _)| **other != id).map(|(_, federate)| federate)
}

fn delivery(
    of: u32,
    values: Vec<Value>,
    tag: &[u8],
    producer: FederateId,
    (time, sent_order, received_order): (Option<Opaque>, i32, i32),
) -> Delivery {
    Delivery {
        of: handle(of),
        values: Values { values },
        tag: tag.to_vec(),
        transport: handle(RELIABLE),
        producer: handle(producer),
        time,
        sent_order,
        received_order,
    }
}
