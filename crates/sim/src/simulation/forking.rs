//! Going back to an earlier moment of a recorded run.

use drillmaster_world::{Event, World};

use super::Simulation;
use super::state::{Contact, Entity};

impl Simulation {
    /// A copy that goes on as this world does, but leaves the recording so far behind. Its size
    /// therefore does not grow with the length of the run. It is for this process, and not to be saved.
    pub fn fork(&mut self) -> Self {
        let recorder = self.recorder.take();
        let fork = Self { recorder: recorder.as_ref().map(|it| it.fork()), ..self.clone() };
        self.recorder = recorder;
        fork
    }

    /// Goes on from `earlier`, a [`fork`](Self::fork) that has done nothing but what this world did.
    /// The recording loses what came after that moment.
    pub fn rewind_to(&mut self, mut earlier: Self) {
        if let Some((mut whole, part)) = self.recorder.take().zip(earlier.recorder.take()) {
            whole.rewind_to(part, earlier.time());
            earlier.recorder = Some(whole);
        }
        *self = earlier;
    }

    /// About how many bytes a fork takes.
    pub fn fork_size(&self) -> usize {
        let entities = self.state.entities.iter().map(|it| {
            size_of::<Entity>() + it.history.size() + it.contacts.len() * size_of::<Contact>()
        });
        // A trace, and what is worked out in each step, come to about this for each.
        let agents = self.agents.iter().map(|it| size_of_val(it.state.words()) + 1000);
        entities.chain(agents).sum::<usize>() + size_of::<Self>()
    }

    /// How many events have been logged, also before it was forked.
    pub fn event_count(&self) -> usize {
        self.recorder.as_ref().map_or(0, |it| it.event_count())
    }

    /// The events that it has logged since it had this [many](Self::event_count), in the order of
    /// logging.
    pub fn events_since(&self, count: usize) -> Vec<Event> {
        self.recorder.as_ref().map_or(Vec::new(), |it| it.events_since(count, &self.scenario))
    }
}
