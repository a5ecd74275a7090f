//! Logging what tasks do and why, under the name of the unit if its leader runs them.

use drillmaster_behavior::ast::TaskKind;
use drillmaster_behavior::{Host, Notice, Part};

use super::noticing::change_in;
use super::recorder::Details;
use super::witness::Witness;

/// To three decimals.
fn share(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}

impl Witness<'_> {
    /// Returns false, and logs nothing, unless the notice is about a task.
    pub(super) fn log_task(&mut self, notice: Notice<'_>) -> bool {
        match notice {
            Notice::Situation(part, found) => {
                self.log_about(part, "situation", found.condition, |details| {
                    details.put("task", part.name).put("clause", found.clause.keyword());
                    details.put("rate", share(found.rate)).put("threshold", share(found.threshold));
                    if found.is_contingency {
                        details.put("contingency", true);
                    }
                })
            }
            Notice::Planned { part, steps, similarity } => {
                self.log_about(part, "situation", "planned", |details| {
                    details.put("task", part.name).put("steps", steps);
                    similarity.iter().for_each(|&it| _ = details.put("similarity", share(it)));
                })
            }
            Notice::NoPlan(part, cause) => {
                self.log_about(part, "situation", "no plan", |details| {
                    details.put("task", part.name).put("because", cause);
                })
            }
            _ => change_in(notice).is_some_and(|(event, part, detail)| {
                self.log_about(part, event, part.name, |details| {
                    details.put("kind", part.kind);
                    detail.into_iter().for_each(|(key, value)| _ = details.put(key, value));
                })
            }),
        }
    }

    fn log_about(
        &mut self,
        part: Part<'_>,
        event: &str,
        name: &str,
        more: impl FnOnce(&mut Details),
    ) -> bool {
        let is_task = TaskKind::named(part.kind).is_some();
        if is_task {
            self.log_starts();
            let (id, now) = (self.host.entity, self.host.now());
            let unit = self.host.world.unit_spoken_for(id);
            self.recorder.add_for(now, (id, unit), self.scenario, event, name, more);
        }
        is_task
    }
}
