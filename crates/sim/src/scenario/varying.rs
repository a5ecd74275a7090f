//! Varying a scenario that has been read, for one run of it.

use drillmaster_behavior::{Type, constant, parse_expr};

use super::{Control, Scenario};
use crate::chance::{fingerprint, mix};

impl Scenario {
    /// Gives a parameter of an entity's behavior another value, written as in a behavior. An error
    /// is a message.
    pub fn set_argument(&mut self, entity: &str, name: &str, value: &str) -> Result<(), String> {
        let id = self.entity(entity).ok_or_else(|| format!("there is no entity `{entity}`"))?;
        let Control::Behavior(assignment) = &mut self.entities[id.0 as usize].control else {
            return Err(format!("`{entity}` has no behavior"));
        };
        let parameters = assignment.drill.behavior().parameters();
        let index = parameters.iter().position(|it| &*it.name == name).ok_or_else(|| {
            let names: Vec<&str> = parameters.iter().map(|it| &*it.name).collect();
            format!("its behavior has no parameter `{name}`, only ({})", names.join(", "))
        })?;
        let ty = &parameters[index].ty;
        if matches!(ty, Type::Handle(_)) {
            return Err(format!("`{name}` is {}; set that in the scenario", ty.describe()));
        }
        let expr = parse_expr(value).map_err(|errors| errors[0].to_string())?;
        let value = constant(&expr, ty).map_err(|error| error.to_string())?;
        assignment.arguments.push((index, value));
        self.note_change(fingerprint(format!("{entity}.{name}={value}").as_bytes()));
        Ok(())
    }

    /// Makes all tasks keep to their first plans.
    pub fn forbid_replanning(&mut self) {
        self.replans = false;
        self.note_change(fingerprint(b"no replanning"));
    }

    /// Whether tasks may change their plans.
    pub fn replans(&self) -> bool {
        self.replans
    }

    /// So that a save of the original is not taken for one of this.
    fn note_change(&mut self, change: u64) {
        self.fingerprint = mix(self.fingerprint ^ mix(change));
    }
}
