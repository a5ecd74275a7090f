//! Handles for the names in the FOM, and what each federate publishes and subscribes to.

use std::collections::{BTreeMap, BTreeSet};

use super::federation::{FederateId, Federation};
use super::outcome::{Reply, Result, exception, handle_reply, number, raise, text_reply};
use crate::hla::fom::{ClassId, Classes, MemberId, Order};
use crate::hla::protocol::calls::{AttributeOrder, Attributes, InteractionOrder, Member, Named};
use crate::hla::protocol::values::{Handles, Opaque, order_number};

#[derive(Default)]
pub(super) struct Declarations {
    pub(super) published: BTreeMap<ClassId, BTreeSet<MemberId>>,
    pub(super) subscribed: BTreeMap<ClassId, BTreeSet<MemberId>>,
    /// Where the order for new objects differs from the FOM's.
    pub(super) orders: BTreeMap<(ClassId, MemberId), Order>,
    pub(super) published_interactions: BTreeMap<ClassId, Order>,
    pub(super) subscribed_interactions: BTreeSet<ClassId>,
}

/// Object and interaction classes differ only in what they and their exceptions are called.
pub(super) struct Hierarchy {
    class: &'static str,
    member: &'static str,
    undefined_class: &'static str,
    undefined_member: &'static str,
    invalid_class: &'static str,
}

pub(super) const OBJECTS: Hierarchy = Hierarchy {
    class: "object class",
    member: "attribute",
    undefined_class: "ObjectClassNotDefined",
    undefined_member: "AttributeNotDefined",
    invalid_class: "InvalidObjectClassHandle",
};

pub(super) const INTERACTIONS: Hierarchy = Hierarchy {
    class: "interaction",
    member: "parameter",
    undefined_class: "InteractionClassNotDefined",
    undefined_member: "InteractionParameterNotDefined",
    invalid_class: "InvalidInteractionClassHandle",
};

impl Hierarchy {
    pub(super) fn class(&self, all: &Classes, handle: &Opaque) -> Result<ClassId> {
        self.class_or(all, handle, self.undefined_class)
    }

    pub(super) fn member(
        &self,
        all: &Classes,
        class: ClassId,
        handle: &Opaque,
    ) -> Result<MemberId> {
        let member = MemberId(number(handle));
        if !all.has_member(class, member) {
            let details = format!("{} has no {} of that handle", name(all, class), self.member);
            return raise(self.undefined_member, details);
        }
        Ok(member)
    }

    pub(super) fn members(
        &self,
        all: &Classes,
        class: ClassId,
        set: &Handles,
    ) -> Result<Vec<MemberId>> {
        set.handles.iter().map(|handle| self.member(all, class, handle)).collect()
    }

    pub(super) fn class_handle(&self, all: &Classes, name: &str) -> Result<Reply> {
        let details = || format!("the FOM has no {} {name}; add its module", self.class);
        let class = all.find(name).ok_or_else(|| exception("NameNotFound", details()))?;
        Ok(handle_reply(class.0))
    }

    pub(super) fn class_name(&self, all: &Classes, handle: &Opaque) -> Result<Reply> {
        Ok(text_reply(name(all, self.class_or(all, handle, self.invalid_class)?)))
    }

    pub(super) fn member_handle(&self, all: &Classes, named: &Named) -> Result<Reply> {
        let class = self.class_or(all, &named.of, self.invalid_class)?;
        let details = || format!("{} has no {} {}", name(all, class), self.member, named.name);
        let member = all.find_member(class, &named.name);
        Ok(handle_reply(member.ok_or_else(|| exception("NameNotFound", details()))?.0))
    }

    pub(super) fn member_name(&self, all: &Classes, of: &Member) -> Result<Reply> {
        let member =
            self.member(all, self.class_or(all, &of.of, self.invalid_class)?, &of.member)?;
        Ok(text_reply(all.member(member).map_or("", |member| &member.name)))
    }

    fn class_or(&self, all: &Classes, handle: &Opaque, fault: &str) -> Result<ClassId> {
        let class = ClassId(number(handle));
        let unknown = || exception(fault, format!("no {} has that handle", self.class));
        all.class(class).map(|_| class).ok_or_else(unknown)
    }
}

pub(super) fn name(all: &Classes, class: ClassId) -> &str {
    all.class(class).map_or("", |class| &class.name)
}

pub(super) fn order(number: i32) -> Result<Order> {
    let mut orders = [Order::Receive, Order::Timestamp].into_iter();
    (orders.find(|order| order_number(*order) == number))
        .ok_or_else(|| exception("InvalidOrderType", format!("there is no order {number}")))
}

impl Federation {
    pub(super) fn publish(&mut self, id: FederateId, set: &Attributes) -> Result<()> {
        let (class, attributes) = self.attributes(&set.of, &set.attributes)?;
        self.federate(id).declared.published.entry(class).or_default().extend(attributes);
        Ok(())
    }

    pub(super) fn unpublish(&mut self, id: FederateId, class: &Opaque) -> Result<()> {
        let class = OBJECTS.class(&self.fom.objects, class)?;
        self.federate(id).declared.published.remove(&class);
        Ok(())
    }

    pub(super) fn subscribe(&mut self, id: FederateId, set: &Attributes) -> Result<()> {
        let (class, attributes) = self.attributes(&set.of, &set.attributes)?;
        self.federate(id).declared.subscribed.entry(class).or_default().extend(attributes);
        self.introduce_objects_to(id);
        Ok(())
    }

    pub(super) fn unsubscribe(&mut self, id: FederateId, class: &Opaque) -> Result<()> {
        let class = OBJECTS.class(&self.fom.objects, class)?;
        self.federate(id).declared.subscribed.remove(&class);
        Ok(())
    }

    pub(super) fn publish_interaction(
        &mut self,
        id: FederateId,
        class: &Opaque,
        does: bool,
    ) -> Result<()> {
        let class = INTERACTIONS.class(&self.fom.interactions, class)?;
        let order = self.fom.interactions.class(class).map_or(Order::Receive, |class| class.order);
        let published = &mut self.federate(id).declared.published_interactions;
        if does {
            published.entry(class).or_insert(order);
        } else {
            published.remove(&class);
        }
        Ok(())
    }

    pub(super) fn subscribe_interaction(
        &mut self,
        id: FederateId,
        class: &Opaque,
        does: bool,
    ) -> Result<()> {
        let class = INTERACTIONS.class(&self.fom.interactions, class)?;
        let subscribed = &mut self.federate(id).declared.subscribed_interactions;
        if does {
            subscribed.insert(class);
        } else {
            subscribed.remove(&class);
        }
        Ok(())
    }

    pub(super) fn set_default_order(
        &mut self,
        id: FederateId,
        change: &AttributeOrder,
    ) -> Result<()> {
        let (class, attributes) = self.attributes(&change.of, &change.attributes)?;
        let order = order(change.order)?;
        let orders = attributes.into_iter().map(|attribute| ((class, attribute), order));
        self.federate(id).declared.orders.extend(orders);
        Ok(())
    }

    pub(super) fn set_interaction_order(
        &mut self,
        id: FederateId,
        change: &InteractionOrder,
    ) -> Result<()> {
        let (class, _) = self.published_interaction(id, &change.of)?;
        self.federate(id).declared.published_interactions.insert(class, order(change.order)?);
        Ok(())
    }

    /// An interaction that the federate may send, and the order in which it does.
    pub(super) fn published_interaction(
        &self,
        id: FederateId,
        class: &Opaque,
    ) -> Result<(ClassId, Order)> {
        let class = INTERACTIONS.class(&self.fom.interactions, class)?;
        match self.federates[&id].declared.published_interactions.get(&class) {
            Some(order) => Ok((class, *order)),
            None => raise(
                "InteractionClassNotPublished",
                format!("publish {} first", name(&self.fom.interactions, class)),
            ),
        }
    }

    pub(super) fn attributes(
        &self,
        class: &Opaque,
        set: &Handles,
    ) -> Result<(ClassId, Vec<MemberId>)> {
        let class = OBJECTS.class(&self.fom.objects, class)?;
        Ok((class, OBJECTS.members(&self.fom.objects, class, set)?))
    }
}
