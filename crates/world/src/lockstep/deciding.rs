//! One lane's walk through its tree. Trees differ, so this is the part without vectors.

use super::pursuer::{Action, Leaf, Step, Way};
use super::senses::{Readings, Sense};

/// Where a lane is in its tree, and what it remembers.
pub(super) struct Mind<'a> {
    steps: &'a [Step],
    /// The step at which it goes on.
    at: u32,
    /// The action that runs, and the ticks that it has left.
    running: Option<(&'a Action, u32)>,
    /// The bit of the step whose action started last.
    last_action: u64,
    /// The tick at which a different action last started.
    since: usize,
    /// Seconds at the first tick, and between two.
    clock: (f64, f64),
}

/// What a walk has come to.
pub(super) struct Decision<'a> {
    /// The action that gives a command.
    pub(super) action: Option<&'a Action>,
    /// Whether the tick goes on after that. A command that is replaced at once still moves a
    /// follower's place on the trail.
    pub(super) goes_on: bool,
}

impl<'a> Mind<'a> {
    pub(super) fn new(steps: &'a [Step], start: f64, tick: f64) -> Self {
        Self { steps, at: 0, running: None, last_action: 0, since: 0, clock: (start, tick) }
    }

    #[inline(always)]
    pub(super) fn decide(&mut self, lane: usize, tick: usize, readings: &Readings) -> Decision<'a> {
        let mut commanding = None;
        if let Some((action, left)) = &mut self.running {
            commanding = matches!(action.way, Way::Follow | Way::FollowTrail).then_some(*action);
            *left -= 1;
            if *left > 0 {
                return Decision { action: commanding, goes_on: false };
            }
            self.running = None;
        }
        let read = |sense: Sense| readings.0[sense as usize][lane];
        let mut at = std::mem::take(&mut self.at);
        while let Some(step) = self.steps.get(at as usize) {
            let holds = if let Leaf::Act(action) = &step.leaf {
                if commanding.is_some_and(|earlier| earlier.way == Way::FollowTrail) {
                    self.at = at;
                    return Decision { action: commanding, goes_on: true };
                }
                if self.last_action & action.same == 0 {
                    self.since = tick;
                }
                (self.last_action, commanding) = (1 << at, Some(action));
                if action.ticks > 1 {
                    (self.at, self.running) = (step.next[1], Some((action, action.ticks - 1)));
                    break;
                }
                true
            } else if let Leaf::Between { sense, low, high } = step.leaf {
                (low <= read(sense)) & (read(sense) <= high)
            } else if let Leaf::Approaching(bound) = step.leaf {
                read(Sense::Along) > bound * read(Sense::Lengths)
            } else {
                self.recalls(&step.leaf, tick)
            };
            if holds {
                // As a real branch, it lets the vectors go on before the readings are in.
                std::hint::black_box(());
                at = step.next[1];
            } else {
                at = step.next[0];
            }
        }
        Decision { action: commanding, goes_on: false }
    }

    #[inline(always)]
    fn recalls(&self, leaf: &Leaf, tick: usize) -> bool {
        let time = |tick: usize| self.clock.0 + tick as f64 * self.clock.1;
        match *leaf {
            Leaf::Lasted { low, high } if self.last_action == 0 => (low..=high).contains(&0.0),
            Leaf::Lasted { low, high } => (low..=high).contains(&(time(tick) - time(self.since))),
            Leaf::Doing(steps) => self.last_action & steps != 0,
            _ => false,
        }
    }
}
