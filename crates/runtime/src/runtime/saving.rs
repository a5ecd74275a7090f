//! A runtime as bytes: a signature, the version, the contents and a checksum. Numbers are
//! little-endian and 64 bits wide, and every list or text follows its length.

use super::Runtime;
use crate::entity::{Agent, Details};
use crate::messages::{INBOX, hash};
use crate::{Behavior, EntityId, Error, ErrorKind, Message, Result, Status};

const SIGNATURE: &[u8; 8] = b"DRILLRUN";
const VERSION: u64 = 1;
const STATUSES: [Option<Status>; 4] =
    [None, Some(Status::Success), Some(Status::Failure), Some(Status::Running)];

impl Runtime {
    /// The time, the seed, the text of each behavior, and all that each entity remembers, in the
    /// middle of an action or not. Save your own world beside it.
    pub fn save(&self) -> Vec<u8> {
        let mut out = Writer(SIGNATURE.to_vec());
        [VERSION, self.seed, self.now.to_bits()].into_iter().for_each(|it| out.number(it));
        out.list(self.behaviors(), |out, behavior| {
            out.bytes(behavior.name());
            out.bytes(behavior.text());
            out.list(behavior.asked_entry.iter(), Writer::bytes);
        });
        let plain = Details::default();
        out.list(self.agents.iter(), |out, agent| {
            let Details { name, groups, inbox, .. } = agent.details().unwrap_or(&plain);
            out.number(agent.id.0.into());
            out.number(agent.behavior.into());
            out.number(STATUSES.iter().take_while(|&&it| it != agent.status).count() as u64);
            out.bytes(self.behaviors[usize::from(agent.behavior)].compiled.save(&agent.state));
            out.list(name.iter(), Writer::bytes);
            out.list(groups.iter(), |out, (kind, number)| {
                out.bytes(kind);
                out.number((*number).into());
            });
            out.list(inbox.waiting.iter(), |out, it| {
                out.values([it.number, it.sender, it.value, it.about])
            });
            out.list(inbox.heard.iter(), |out, &(number, time)| out.values([number, time]));
        });
        out.number(hash(&out.0));
        out.0
    }

    /// Goes back to what was [saved](Self::save), by this process or another with the same
    /// vocabulary. The saved entities replace the present ones, and the saved behaviors those of
    /// the same names; [reload](Self::reload) any that have been edited since.
    ///
    /// The host is not called: an action that was running goes on at the next tick, without
    /// starting again.
    pub fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let mut input = open(saved)?;
        let mut new = Self::new(self.words.hosts.clone(), input.number()?);
        [new.now] = input.values()?;
        for _ in 0..input.number()? {
            let (name, text) = (input.text()?, input.text()?);
            let entry = input.list(Reader::text)?.pop();
            let is_same = |it: &&Behavior| it.text() == text && it.asked_entry.as_deref() == entry;
            let behavior = match self.behavior(name).ok().filter(is_same) {
                Some(same) => same.clone(),
                None => Behavior::compile(name, text, entry, &self.words).map_err(other_words)?,
            };
            new.keep(behavior)?;
        }
        new.agents = input.list(|input| read_agent(input, &new.behaviors))?;
        if !input.0.is_empty() || !new.agents.is_sorted_by(|a, b| a.id < b.id) {
            return Err(damaged());
        }
        for behavior in self.behaviors() {
            if new.behavior(behavior.name()).is_err() {
                new.keep(behavior.clone())?;
            }
        }
        for agent in &mut new.agents {
            agent.is_watched = self.agent(agent.id).is_ok_and(|(old, _)| old.is_watched);
        }
        *self = Self { ticks: self.ticks, attachment: self.attachment.clone(), ..new };
        Ok(())
    }
}

/// The contents, once the signature, version and checksum are found in order.
fn open(saved: &[u8]) -> Result<Reader<'_>> {
    if !saved.starts_with(SIGNATURE) && !SIGNATURE.starts_with(saved) {
        return Err(Error::new(ErrorKind::Save, "these bytes are not a saved runtime"));
    }
    let (body, checksum) = saved.split_last_chunk().ok_or_else(damaged)?;
    let mut input = Reader(body.strip_prefix(SIGNATURE).ok_or_else(damaged)?);
    match input.number()? {
        VERSION if hash(body) == u64::from_le_bytes(*checksum) => Ok(input),
        VERSION => Err(damaged()),
        other => Err(Error::new(
            ErrorKind::Save,
            format!(
                "this save has format {other}, and this program reads format {VERSION}; use the release that made it"
            ),
        )),
    }
}

fn read_agent(input: &mut Reader<'_>, behaviors: &[Behavior]) -> Result<Agent> {
    let (id, index) = (EntityId(input.small()?), input.small::<u16>()?);
    let status = *STATUSES.get(input.small::<usize>()?).ok_or_else(damaged)?;
    let compiled = &behaviors.get(usize::from(index)).ok_or_else(damaged)?.compiled;
    let mut state = compiled.new_state();
    compiled.restore(&mut state, input.bytes()?).map_err(|_| {
        other_words(format!("the actions of `{}` have other places in it", compiled.name()))
    })?;
    let mut details = Details {
        name: input.list(Reader::text)?.pop().map(str::to_owned),
        groups: input.list(|input| Ok((input.text()?.to_owned(), input.small()?)))?,
        ..Details::default()
    };
    let message =
        |[number, sender, value, about]: [f64; 4]| Message { number, sender, value, about };
    details.inbox.waiting = input.list(|input| input.values().map(message))?.into();
    details.inbox.heard = input.list(|input| input.values::<2>().map(Into::into))?;
    if details.inbox.waiting.len() > INBOX {
        return Err(damaged());
    }
    let mut agent = Agent::new(id, index, state, details);
    agent.status = status;
    Ok(agent)
}

fn damaged() -> Error {
    Error::new(ErrorKind::Save, "this save is cut off or damaged; use another copy")
}

fn other_words(cause: impl std::fmt::Display) -> Error {
    let fix = "declare the words that it was made with, and its actions in the same order";
    Error::new(ErrorKind::Save, format!("this save does not fit the vocabulary; {fix}\n{cause}"))
}

struct Writer(Vec<u8>);

impl Writer {
    fn number(&mut self, number: u64) {
        self.0.extend(number.to_le_bytes());
    }

    fn values<const N: usize>(&mut self, values: [f64; N]) {
        values.into_iter().for_each(|value| self.number(value.to_bits()));
    }

    fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.number(bytes.as_ref().len() as u64);
        self.0.extend(bytes.as_ref());
    }

    fn list<T>(&mut self, all: impl ExactSizeIterator<Item = T>, write: impl Fn(&mut Self, T)) {
        self.number(all.len() as u64);
        all.for_each(|one| write(self, one));
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn number(&mut self) -> Result<u64> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or_else(damaged)?;
        self.0 = rest;
        Ok(u64::from_le_bytes(*bytes))
    }

    fn small<T: TryFrom<u64>>(&mut self) -> Result<T> {
        self.number()?.try_into().map_err(|_| damaged())
    }

    fn values<const N: usize>(&mut self) -> Result<[f64; N]> {
        let mut values = [0.0; N];
        for value in &mut values {
            *value = f64::from_bits(self.number()?);
        }
        Ok(values)
    }

    fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.small::<usize>()?;
        self.0.split_off(..length).ok_or_else(damaged)
    }

    fn text(&mut self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| damaged())
    }

    fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.number()?).map(|_| read(self)).collect()
    }
}
