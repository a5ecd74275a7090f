//! The messages on their way to one federate: at once, when it next advances, or at their time.

use std::collections::BTreeMap;
use std::sync::Arc;

use prost::Message;

use super::federation::Federate;
use super::objects::ObjectId;
use super::time::Time;
use crate::hla::fom::{ClassId, Order};
use crate::hla::protocol::callbacks::{CallbackRequest, Notice};
use crate::hla::protocol::frame::Kind;
use crate::hla::protocol::values::{Opaque, order_number};
use crate::hla::session::{LARGEST_BACKLOG, Outbox};

pub(super) struct Mailbox {
    pub(super) outbox: Arc<Outbox>,
    /// The objects that the federate has been told of, and not yet told are gone.
    pub(super) known: BTreeMap<ObjectId, Known>,
    /// Receive-order messages that wait for the federate to advance.
    held: Vec<Letter>,
    /// Ties in time go by the sender's name, since the order of arrival differs from run to run.
    timed: BTreeMap<(Time, Arc<str>, u64), Letter>,
    posted: u64,
    waiting_bytes: usize,
}

pub(super) struct Known {
    pub(super) class: ClassId,
    pub(super) name: Arc<str>,
    /// The latest stamp among the updates that were queued for their time.
    pub(super) latest: Option<Time>,
}

/// Who sent a message, and how.
pub(super) struct Postmark {
    pub(super) sender: Arc<str>,
    pub(super) stamp: Option<Time>,
    /// `Timestamp` only with a stamp, from a regulating sender.
    pub(super) order: Order,
}

#[derive(Clone, Copy)]
pub(super) enum Topic {
    Interaction,
    Update(ObjectId),
    Removal(ObjectId),
}

struct Letter {
    topic: Topic,
    callback: Vec<u8>,
}

impl Postmark {
    /// The time, the sent order and the received order in the callback to `receiver`.
    pub(super) fn fields(&self, receiver: &Federate) -> (Option<Opaque>, i32, i32) {
        let received = if receiver.clock.is_constrained { self.order } else { Order::Receive };
        (self.stamp.map(Time::encode), order_number(self.order), order_number(received))
    }
}

impl Federate {
    pub(super) fn post(&mut self, postmark: &Postmark, topic: Topic, notice: Notice) {
        let mailbox = &mut self.mailbox;
        let is_ordered = postmark.order == Order::Timestamp && self.clock.is_constrained;
        let mut due = postmark.stamp.filter(|_| is_ordered);
        match topic {
            Topic::Interaction => {}
            Topic::Update(object) => {
                mailbox
                    .known
                    .entry(object)
                    .and_modify(|known| known.latest = known.latest.max(due));
            }
            // An object's last updates must not be lost because its owner left before their time.
            Topic::Removal(object) if due.is_none() => {
                let latest = mailbox.known.get(&object).and_then(|known| known.latest);
                due =
                    latest.filter(|latest| mailbox.earliest().is_some_and(|next| next <= *latest));
            }
            Topic::Removal(_) => {}
        }
        let letter = Letter { topic, callback: encode(notice) };
        mailbox.waiting_bytes += letter.size();
        mailbox.posted += 1;
        match due {
            Some(due) => {
                drop(mailbox.timed.insert((due, postmark.sender.clone(), mailbox.posted), letter))
            }
            None if self.clock.takes_unordered() => mailbox.deliver(letter),
            None => mailbox.held.push(letter),
        }
        if mailbox.is_overflowing() && !mailbox.outbox.is_closed() {
            let megabytes = LARGEST_BACKLOG >> 20;
            tracing::warn!("dismissing {:?}, for which {megabytes} MB are waiting", self.name);
            mailbox.outbox.close();
        }
    }
}

impl Mailbox {
    pub(super) fn new(outbox: Arc<Outbox>) -> Self {
        let (known, held, timed) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
        Self { outbox, known, held, timed, posted: 0, waiting_bytes: 0 }
    }

    /// Sends a callback that is no message, and so never waits.
    pub(super) fn notify(&self, notice: Notice) {
        self.outbox.push(Kind::Callback, &[], &encode(notice));
    }

    /// The stamp of the next message that waits for its time.
    pub(super) fn earliest(&self) -> Option<Time> {
        self.timed.first_key_value().map(|((time, ..), _)| *time)
    }

    pub(super) fn deliver_held(&mut self) {
        std::mem::take(&mut self.held).into_iter().for_each(|letter| self.deliver(letter));
    }

    pub(super) fn deliver_until(&mut self, time: Time) {
        while let Some(next) = self.timed.first_entry().filter(|next| next.key().0 <= time) {
            let letter = next.remove();
            self.deliver(letter);
        }
    }

    fn deliver(&mut self, letter: Letter) {
        self.waiting_bytes -= letter.size();
        let is_wanted = match letter.topic {
            Topic::Interaction => true,
            Topic::Update(object) => self.known.contains_key(&object),
            Topic::Removal(object) => self.known.remove(&object).is_some(),
        };
        if is_wanted {
            self.outbox.push(Kind::Callback, &[], &letter.callback);
        }
    }

    fn is_overflowing(&self) -> bool {
        self.waiting_bytes + self.outbox.backlog() > LARGEST_BACKLOG
    }
}

impl Letter {
    fn size(&self) -> usize {
        size_of::<Self>() + self.callback.len()
    }
}

fn encode(notice: Notice) -> Vec<u8> {
    CallbackRequest { notice: Some(notice) }.encode_to_vec()
}
