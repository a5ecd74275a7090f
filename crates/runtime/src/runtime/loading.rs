//! Loading, replacing and unloading behaviors.

use super::Runtime;
use crate::host::Seat;
use crate::{Behavior, Error, ErrorKind, Host, Result};

impl Runtime {
    /// Compiles the text of a `.drill` file, and keeps it under `name`, which errors also show as
    /// the name of the file. Entities will run the behavior `entry` of it, or else its first.
    pub fn load(&mut self, name: &str, text: &str, entry: Option<&str>) -> Result<&Behavior> {
        if self.behaviors().any(|behavior| behavior.name() == name) {
            let message = format!("`{name}` is loaded already; reload it, or use another name");
            return Err(Error::new(ErrorKind::InUse, message));
        }
        self.keep(Behavior::compile(name, text, entry, &self.words)?)
    }

    pub(super) fn keep(&mut self, behavior: Behavior) -> Result<&Behavior> {
        if self.behaviors.len() >= u16::MAX.into() {
            let message = format!("{} behaviors are loaded, which is the limit", u16::MAX);
            return Err(Error::new(ErrorKind::Value, message));
        }
        self.check_sharing(&behavior)?;
        self.behaviors.push(behavior);
        Ok(&self.behaviors[self.behaviors.len() - 1])
    }

    /// Replaces the text of a behavior while entities run it. If the text has an error, the old
    /// behavior goes on.
    ///
    /// A running action goes on if its node is still there, under the same kinds of node; any other
    /// is halted. Variables keep their values by name and type. So do parameters, except that one
    /// which had the value that the old text gave it gets the new text's.
    pub fn reload(&mut self, name: &str, text: &str, host: &mut impl Host) -> Result<()> {
        let index = self.find_behavior(name)?;
        let old = &self.behaviors[usize::from(index)];
        let new = Behavior::compile(name, text, old.asked_entry.as_deref(), &self.words)?;
        self.check_sharing(&new)?;
        for agent in self.agents.iter_mut().filter(|agent| agent.behavior == index) {
            let [before, start] =
                [old, &new].map(|it| it.new_state(self.seed, agent.id, agent.name()));
            let seat =
                &mut Seat { host: &mut *host as &mut dyn Host, entity: agent.id, now: self.now };
            let mut state =
                new.compiled.adopt_onto(start.clone(), &old.compiled, &agent.state, seat);
            for (at, parameter) in new.compiled.parameters().iter().enumerate() {
                let was_stated = |at| old.get(&agent.state, at) == old.get(&before, at);
                if old.compiled.find_parameter(&parameter.name).is_some_and(was_stated)
                    && !new.get(&start, at).is_nan()
                {
                    new.set(&mut state, at, new.get(&start, at));
                }
            }
            agent.state = state;
            agent.forget_reasons();
        }
        self.behaviors[usize::from(index)] = new;
        self.make_boards(|agent| agent.behavior == index);
        Ok(())
    }

    /// Forgets a behavior that no entity runs.
    pub fn unload(&mut self, name: &str) -> Result<()> {
        let index = self.find_behavior(name)?;
        if let Some(agent) = self.agents.iter().find(|agent| agent.behavior == index) {
            let message = format!("entity {} runs `{name}`; remove it first", agent.id);
            return Err(Error::new(ErrorKind::InUse, message));
        }
        self.behaviors.remove(index.into());
        self.agents.iter_mut().for_each(|it| it.behavior -= u16::from(it.behavior > index));
        Ok(())
    }

    /// The behavior that was loaded under this name.
    pub fn behavior(&self, name: &str) -> Result<&Behavior> {
        Ok(&self.behaviors[usize::from(self.find_behavior(name)?)])
    }

    /// All that are loaded.
    pub fn behaviors(&self) -> impl ExactSizeIterator<Item = &Behavior> {
        self.behaviors.iter()
    }

    pub(crate) fn find_behavior(&self, name: &str) -> Result<u16> {
        let index = self.behaviors().position(|behavior| behavior.name() == name);
        index.map(|index| index as u16).ok_or_else(|| {
            let message = format!("no behavior is loaded as `{name}`");
            Error::not_found(message, name, self.behaviors().map(Behavior::name))
        })
    }
}
