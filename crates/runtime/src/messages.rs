//! Messages between entities, in the same words as in the built-in world.

use std::collections::VecDeque;

use drillmaster_behavior::{self as core, Call, Type, Variable};

use crate::entity::EVERYONE;
use crate::host::Seat;
use crate::{ActionId, EntityId, Host, ObservationId, Status, Vocabulary};

/// Messages that wait for one entity. One more drops the oldest.
pub(crate) const INBOX: usize = 32;

const AUDIENCES: [&str; 3] = ["unit", "side", EVERYONE];

#[derive(Clone, Copy, Debug)]
enum Question {
    Me,
    Has,
    Sender,
    Value,
    About,
    TimeSince,
}

const QUESTIONS: [(Question, &str); 6] = [
    (Question::Me, "me: entity"),
    (Question::Has, "has_message(message: message): bool"),
    (Question::Sender, "message_sender(message: message): entity"),
    (Question::Value, "message_value(message: message): number"),
    (Question::About, "message_about(message: message): entity"),
    (Question::TimeSince, "time_since_message(message: message): s"),
];

#[derive(Clone, Copy, Debug)]
enum Errand {
    Send,
    Tell,
    Take,
}

const ERRANDS: [(Errand, &str); 3] = [
    (
        Errand::Send,
        "send(message: message, to: choice(unit, side, everyone) = unit, value: number = 0, about: entity = none)",
    ),
    (Errand::Tell, "tell(whom: entity, message: message, value: number = 0, about: entity = none)"),
    (Errand::Take, "take_message(message: message)"),
];

/// A message that the host [sends](crate::Runtime::send).
#[derive(Clone, Copy, Debug)]
pub struct Message {
    /// Each as a behavior reads it.
    pub(crate) number: f64,
    pub(crate) sender: f64,
    pub(crate) value: f64,
    pub(crate) about: f64,
}

impl Message {
    /// The message that a behavior declares as `blackboard { NAME: message }`, from nobody, about
    /// nobody and with the value 0.
    pub fn new(name: &str) -> Self {
        Self { number: number(name), sender: f64::NAN, value: 0.0, about: f64::NAN }
    }

    /// Says who it is from.
    #[must_use]
    pub fn sender(self, sender: EntityId) -> Self {
        Self { sender: sender.into(), ..self }
    }

    /// Puts a number in it.
    #[must_use]
    pub fn value(self, value: f64) -> Self {
        Self { value, ..self }
    }

    /// Says who it is about.
    #[must_use]
    pub fn about(self, entity: EntityId) -> Self {
        Self { about: entity.into(), ..self }
    }
}

/// The value of a message. As a hash of the name, it is the same in every file, edit and save.
pub(crate) fn number(name: &str) -> f64 {
    (hash(name.as_bytes()) >> 11) as f64
}

/// FNV-1a, with the low bits folded upward at the end.
pub(crate) fn hash(bytes: &[u8]) -> u64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub(crate) fn is_named_by(variable: &Variable) -> bool {
    variable.default.is_none() && matches!(&variable.ty, Type::Handle(kind) if &**kind == "message")
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Inbox {
    pub(crate) waiting: VecDeque<Message>,
    /// The number of each message that has ever come, and when it last did.
    pub(crate) heard: Vec<(f64, f64)>,
}

impl Inbox {
    pub(crate) fn receive(&mut self, message: Message, now: f64) {
        if self.waiting.len() == INBOX {
            self.waiting.pop_front();
        }
        self.waiting.push_back(message);
        self.heard.retain(|&(number, _)| number != message.number);
        self.heard.push((message.number, now));
    }

    pub(crate) fn is_unused(&self) -> bool {
        self.heard.is_empty()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Recipient {
    One(EntityId),
    /// The sender's group of this kind.
    Group(&'static str),
}

/// Messages on their way, each after its sender.
pub(crate) type Outbox = Vec<(EntityId, Recipient, Message)>;

/// The host's words, and after them those of messages whose names the host has not taken.
#[derive(Clone, Debug)]
pub(crate) struct Words {
    pub(crate) all: core::Vocabulary,
    pub(crate) hosts: Vocabulary,
    first_question: usize,
    first_errand: usize,
    questions: Vec<Question>,
    errands: Vec<Errand>,
}

impl Words {
    pub(crate) fn new(hosts: Vocabulary) -> Self {
        let mut all = hosts.clone();
        let questions = QUESTIONS.iter().filter(|(_, word)| all.declare_observation(word).is_ok());
        let questions = questions.map(|(question, _)| *question).collect();
        let errands = ERRANDS.iter().filter(|(_, word)| all.declare_action(word).is_ok());
        let errands = errands.map(|(errand, _)| *errand).collect();
        let (first_question, first_errand) =
            (hosts.observations().count(), hosts.actions().count());
        Self { all: all.words, hosts, first_question, first_errand, questions, errands }
    }

    pub(crate) fn are_used_by(&self, behavior: &core::Behavior) -> bool {
        behavior.observations().into_iter().any(|id| self.question(id).is_some())
            || behavior.actions().into_iter().any(|id| self.errand(id).is_some())
    }

    fn question(&self, id: ObservationId) -> Option<Question> {
        Some(self.questions[usize::from(id.0).checked_sub(self.first_question)?])
    }

    fn errand(&self, id: ActionId) -> Option<Errand> {
        Some(self.errands[usize::from(id.0).checked_sub(self.first_errand)?])
    }
}

/// Answers the words of messages, and passes the others on.
pub(crate) struct Postman<'a> {
    pub(crate) seat: Seat<'a, dyn Host + 'a>,
    pub(crate) words: &'a Words,
    pub(crate) inbox: &'a mut Inbox,
    pub(crate) outbox: &'a mut Outbox,
}

impl Postman<'_> {
    /// `None` if it cannot be done.
    fn run(&mut self, errand: Errand, arguments: &[f64]) -> Option<()> {
        let (to, number) = match errand {
            Errand::Send => {
                let audience = EntityId::from_value(arguments[1])?.0 as usize;
                (Recipient::Group(AUDIENCES.get(audience)?), arguments[0])
            }
            Errand::Tell => (Recipient::One(EntityId::from_value(arguments[0])?), arguments[1]),
            Errand::Take => {
                let oldest = self.inbox.waiting.iter().position(|it| it.number == arguments[0])?;
                return self.inbox.waiting.remove(oldest).map(drop);
            }
        };
        let (sender, value, about) = (self.seat.entity, arguments[2], arguments[3]);
        let message = Message { number, sender: sender.into(), value, about };
        (!number.is_nan()).then(|| self.outbox.push((sender, to, message)))
    }
}

impl core::Host for Postman<'_> {
    fn now(&self) -> f64 {
        self.seat.now
    }

    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64 {
        let oldest = || self.inbox.waiting.iter().find(|it| it.number == arguments[0]);
        match self.words.question(id) {
            None => self.seat.observe(id, arguments),
            Some(Question::Me) => self.seat.entity.into(),
            Some(Question::Has) => oldest().is_some().into(),
            Some(Question::Sender) => oldest().map_or(f64::NAN, |it| it.sender),
            Some(Question::Value) => oldest().map_or(f64::NAN, |it| it.value),
            Some(Question::About) => oldest().map_or(f64::NAN, |it| it.about),
            Some(Question::TimeSince) => {
                let heard = self.inbox.heard.iter().find(|(number, _)| *number == arguments[0]);
                heard.map_or(f64::INFINITY, |(_, time)| self.seat.now - time)
            }
        }
    }

    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        match self.words.errand(id) {
            None => self.seat.act(id, arguments, call),
            Some(errand) => {
                self.run(errand, arguments).map_or(Status::Failure, |()| Status::Success)
            }
        }
    }

    fn halt(&mut self, id: ActionId) {
        self.seat.halt(id);
    }
}
