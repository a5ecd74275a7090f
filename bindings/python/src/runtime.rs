//! Running behaviors whose leaves are Python's.

use drillmaster::runtime::{
    self, ActionId, Call, Entity, EntityId, Host, Message, ObservationId, Status,
};
use pyo3::prelude::*;

use crate::behaviors::Vocabulary;
use crate::refuse;

/// In the order of the values of Python's `Status`.
const STATUSES: [Status; 3] = [Status::Success, Status::Failure, Status::Running];

/// The `_Leaves` of `_runtime.py`. A leaf that raises an exception fails, and the tick goes on, so
/// that every state stays sound. The first exception is raised after it.
struct Leaves<'a, 'py> {
    leaves: &'a Bound<'py, PyAny>,
    exception: Option<PyErr>,
}

impl<'a, 'py> Leaves<'a, 'py> {
    fn during(
        leaves: &'a Bound<'py, PyAny>,
        work: impl FnOnce(&mut Self) -> runtime::Result<()>,
    ) -> PyResult<()> {
        let mut host = Self { leaves, exception: None };
        work(&mut host).map_err(refuse)?;
        host.exception.map_or(Ok(()), Err)
    }

    fn kept<T>(&mut self, result: PyResult<T>) -> Option<T> {
        result.map_err(|exception| _ = self.exception.get_or_insert(exception)).ok()
    }
}

impl Host for Leaves<'_, '_> {
    fn observe(&mut self, entity: EntityId, id: ObservationId, arguments: &[f64]) -> f64 {
        let value = self.leaves.call_method1("observe", (entity.0, id.0, arguments));
        self.kept(value.and_then(|it| it.extract())).unwrap_or(f64::NAN)
    }

    fn act(&mut self, entity: EntityId, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        let status = self.leaves.call_method1("act", (entity.0, id.0, arguments, call.starting));
        let index: Option<usize> = self.kept(status.and_then(|it| it.extract()));
        index.and_then(|index| STATUSES.get(index).copied()).unwrap_or(Status::Failure)
    }

    fn halt(&mut self, entity: EntityId, id: ActionId) {
        self.kept(self.leaves.call_method1("halt", (entity.0, id.0)));
    }
}

#[pyclass(module = "drillmaster._native")]
pub(crate) struct Runtime(runtime::Runtime);

#[pymethods]
impl Runtime {
    #[new]
    fn new(words: &Vocabulary, seed: u64) -> Self {
        Self(runtime::Runtime::new(words.0.clone(), seed))
    }

    fn text(&self, name: &str) -> Option<&str> {
        Some(self.0.behavior(name).ok()?.text())
    }

    fn load(&mut self, name: &str, text: &str) -> PyResult<()> {
        self.0.load(name, text, None).map(drop).map_err(refuse)
    }

    fn reload(&mut self, name: &str, text: &str, leaves: &Bound<'_, PyAny>) -> PyResult<()> {
        Leaves::during(leaves, |host| self.0.reload(name, text, host))
    }

    fn add(
        &mut self,
        id: u32,
        behavior: &str,
        name: Option<String>,
        groups: Vec<(String, u32)>,
    ) -> PyResult<()> {
        let entity = name.into_iter().fold(Entity::new(EntityId(id), behavior), Entity::named);
        let entity =
            groups.iter().fold(entity, |entity, (kind, number)| entity.group(kind, *number));
        self.0.add(entity).map_err(refuse)
    }

    fn remove(&mut self, id: u32, leaves: &Bound<'_, PyAny>) -> PyResult<()> {
        Leaves::during(leaves, |host| self.0.remove(EntityId(id), host))
    }

    fn tick(&mut self, now: f64, leaves: &Bound<'_, PyAny>) -> PyResult<()> {
        Leaves::during(leaves, |host| {
            self.0.tick(now, host);
            Ok(())
        })
    }

    fn status(&self, id: u32) -> PyResult<Option<usize>> {
        let status = self.0.status(EntityId(id)).map_err(refuse)?;
        Ok(STATUSES.iter().position(|it| Some(*it) == status))
    }

    /// A variable's value and type.
    fn get(&self, id: u32, name: &str) -> PyResult<(f64, String)> {
        let value = self.0.get(EntityId(id), name).map_err(refuse)?;
        let mut all = self.0.behavior_of(EntityId(id)).map_err(refuse)?.variables();
        Ok((value, all.find(|it| it.0 == name).map(|it| it.1).unwrap_or_default()))
    }

    fn set(&mut self, id: u32, name: &str, value: f64) -> PyResult<()> {
        self.0.set(EntityId(id), name, value).map_err(refuse)
    }

    fn send(&mut self, id: u32, message: &str, value: f64) -> PyResult<()> {
        self.0.send(EntityId(id), Message::new(message).value(value)).map_err(refuse)
    }

    fn watch(&mut self, id: u32) -> PyResult<()> {
        self.0.watch(EntityId(id), true).map_err(refuse)
    }

    fn why(&self, id: u32) -> PyResult<String> {
        self.0.why(EntityId(id)).map_err(refuse)
    }

    fn save(&self) -> Vec<u8> {
        self.0.save()
    }

    fn restore(&mut self, saved: &[u8]) -> PyResult<()> {
        self.0.restore(saved).map_err(refuse)
    }
}

/// One entity that is shown a row of observations, and whose actions each last one step.
#[pyclass(module = "drillmaster._native")]
pub(crate) struct Policy(runtime::Runtime);

struct Step<'a> {
    observations: &'a [f64],
    started: Vec<(u16, Vec<f64>)>,
}

impl Host for Step<'_> {
    fn observe(&mut self, _: EntityId, id: ObservationId, _: &[f64]) -> f64 {
        self.observations.get(usize::from(id.0)).copied().unwrap_or(f64::NAN)
    }

    fn act(&mut self, _: EntityId, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        if !call.starting {
            return Status::Success;
        }
        self.started.push((id.0, arguments.to_vec()));
        Status::Running
    }

    fn halt(&mut self, _: EntityId, _: ActionId) {}
}

#[pymethods]
impl Policy {
    #[new]
    fn new(words: &Vocabulary, name: &str, text: &str, seed: u64) -> PyResult<Self> {
        let Runtime(mut runtime) = Runtime::new(words, seed);
        runtime.load(name, text, None).map_err(refuse)?;
        runtime.add(Entity::new(EntityId(0), name)).map_err(refuse)?;
        Ok(Self(runtime))
    }

    /// The actions that it starts, with their arguments.
    fn decide(&mut self, observations: Vec<f64>, now: f64) -> Vec<(u16, Vec<f64>)> {
        let mut step = Step { observations: &observations, started: Vec::new() };
        let was_running = self.0.running(EntityId(0)).is_ok_and(|action| action.is_some());
        self.0.tick(now, &mut step);
        // That tick may only have ended the last step's action, and with it the tree or a loop.
        if was_running && step.started.is_empty() {
            self.0.tick(now, &mut step);
        }
        step.started
    }
}
