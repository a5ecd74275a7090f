//! Trying one behavior after another in a scenario, without reading it again.

use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_behavior::ast::File;
use drillmaster_world::{Body, Drill};

use super::{Control, Scenario};

impl Scenario {
    /// The body of the first entity whose behavior is from the file that messages call `name`.
    pub fn body_with(&self, name: &str) -> Option<Body> {
        let has_it = |control: &Control| matches!(control, Control::Behavior(it) if it.source.file_name() == name);
        self.entities.iter().find(|it| has_it(&it.control)).map(|it| it.body)
    }

    /// This scenario with `file` in the place of the behavior file that messages call `name`.
    /// None if it does not compile, or has other parameters or variables.
    pub fn replacing(&self, name: &str, file: &File) -> Option<Self> {
        let (mut scenario, mut compiled) = (self.clone(), BTreeMap::new());
        for entity in &mut scenario.entities {
            let Control::Behavior(assignment) = &mut entity.control else { continue };
            if assignment.source.file_name() != name {
                continue;
            }
            let old = assignment.drill.behavior();
            let entry = old.name().to_owned();
            if !compiled.contains_key(&entry) {
                let drill = Drill::compile(file, Some(&entry), self.vocabulary()).ok()?;
                let new = drill.behavior();
                if (new.parameters(), new.variables()) != (old.parameters(), old.variables()) {
                    return None;
                }
                compiled.insert(entry.clone(), Arc::new(drill));
            }
            assignment.drill = compiled[&entry].clone();
        }
        Some(scenario)
    }
}
