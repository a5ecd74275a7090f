//! The numbers of a candidate that can be turned.

use drillmaster_world::{Body, Setting};

use crate::numeric::to_digits;
use crate::{Candidate, Leaves};

/// One number of a candidate.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Knob {
    /// Slots that hold the same quantity and so turn together, each as its leaf's place from the
    /// left and its index there. That keeps `doing(move_toward(2 m/s))` true to its action.
    Slots(Vec<(usize, usize)>),
    Body(Setting),
}

/// Whether a setting is a limit on movement that this body has.
pub(crate) fn is_limiting(body: &Body, setting: Setting) -> bool {
    use Setting::{Acceleration, Braking, Lag, MaxSpeed, TurnRadius, TurnRate};
    matches!(setting, MaxSpeed | Acceleration | Braking | TurnRate | TurnRadius | Lag)
        && body.get(setting) != Body::default().get(setting)
}

pub(crate) fn within_range(setting: Setting, value: f64) -> f64 {
    value.clamp(setting.range().0, setting.range().1)
}

impl Knob {
    /// The numbers in a candidate's leaves.
    pub(crate) fn of_tree(candidate: &Candidate, leaves: &Leaves) -> Vec<Self> {
        let mut groups: Vec<(_, Vec<(usize, usize)>)> = Vec::new();
        for (place, leaf) in candidate.tree.leaves().enumerate() {
            for (index, slot) in leaves
                .template(leaf.template)
                .slots()
                .iter()
                .enumerate()
                .filter(|(_, slot)| slot.low < slot.high)
            {
                // Two numbers of one leaf may be equal by chance, so the index is part of the match.
                let quantity =
                    (leaf.values[index], slot.unit, index, leaves.is_threshold(leaf.template));
                match groups.iter_mut().find(|group| group.0 == quantity) {
                    Some(group) => group.1.push((place, index)),
                    None => groups.push((quantity, vec![(place, index)])),
                }
            }
        }
        groups.into_iter().map(|group| Self::Slots(group.1)).collect()
    }

    /// The numbers of a candidate's body that are `open` and have an effect.
    pub(crate) fn of_body(candidate: &Candidate, open: &[Setting], uses_speed: bool) -> Vec<Self> {
        let matters = |&setting: &Setting| {
            is_limiting(&candidate.body, setting) || setting == Setting::Speed && uses_speed
        };
        open.iter().copied().filter(matters).map(Self::Body).collect()
    }

    /// Whether it changes which action is taken, and not how.
    pub(crate) fn is_threshold(&self, candidate: &Candidate, leaves: &Leaves) -> bool {
        let Self::Slots(places) = self else { return false };
        candidate
            .tree
            .leaves()
            .nth(places[0].0)
            .is_some_and(|leaf| leaves.is_threshold(leaf.template))
    }

    /// Its value, least value and greatest value.
    pub(crate) fn read(&self, candidate: &Candidate, leaves: &Leaves) -> (f64, f64, f64) {
        match self {
            Self::Slots(places) => {
                let leaf =
                    candidate.tree.leaves().nth(places[0].0).expect("the knob is this tree's");
                let slot = leaves.template(leaf.template).slots()[places[0].1];
                (leaf.values[places[0].1], slot.low, slot.high)
            }
            Self::Body(setting) => {
                let value = candidate.body.get(*setting);
                (value, within_range(*setting, value / 10.0), within_range(*setting, value * 10.0))
            }
        }
    }

    pub(crate) fn turn(&self, candidate: &mut Candidate, leaves: &Leaves, value: f64) {
        if value == self.read(candidate, leaves).0 {
            return;
        }
        // Closed-loop error cannot tell finer than this, and people have to read the result.
        let value = to_digits(value, 5);
        match self {
            Self::Slots(places) => {
                let mut place = 0;
                candidate.tree.change_leaves(&mut |leaf| {
                    for &(_, index) in places.iter().filter(|own| own.0 == place) {
                        let slot = leaves.template(leaf.template).slots()[index];
                        leaf.values[index] = value.clamp(slot.low, slot.high);
                    }
                    place += 1;
                });
            }
            Self::Body(setting) => candidate.body.set(*setting, within_range(*setting, value)),
        }
    }
}
