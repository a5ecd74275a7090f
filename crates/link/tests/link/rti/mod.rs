//! Federates and the embedded RTI, over real sockets.

mod frames;
mod objects;
mod pitch;
mod proxy;
mod sessions;
mod time;

use std::time::Duration;

use drillmaster_link::hla::federate::{
    AttributeHandle, Callback, ClassHandle, ConnectOptions, Federate, FomModule, InteractionHandle,
    ObjectHandle, Order, ParameterHandle, RtiError, TimeType,
};
use drillmaster_link::hla::rti::{Rti, RtiOptions};

const FOM: &str = include_str!("test-fom.xml");

fn rti() -> Rti {
    Rti::start(&RtiOptions::default()).unwrap()
}

fn module(name: &str, text: &str) -> FomModule {
    FomModule { name: name.into(), content: text.into() }
}

/// A federate that publishes and subscribes to `Thing` and `Task`, the latter in timestamp order.
struct Member {
    federate: Federate,
    thing: ClassHandle,
    place: AttributeHandle,
    label: AttributeHandle,
    task: InteractionHandle,
    goal: ParameterHandle,
}

impl Member {
    fn of(rti: &Rti, name: &str) -> Self {
        Self::join(&ConnectOptions::new(rti.address()), "test", name, TimeType::Float)
    }

    fn join(options: &ConnectOptions, federation: &str, name: &str, time: TimeType) -> Self {
        let mut federate = Federate::connect(options).unwrap();
        federate.create_and_join(federation, name, &[module("test.xml", FOM)], time).unwrap();
        let thing = federate.class("HLAobjectRoot.Thing").unwrap();
        let [place, label] = ["Place", "Label"].map(|it| federate.attribute(thing, it).unwrap());
        let task = federate.interaction("Task").unwrap();
        let goal = federate.parameter(task, "Goal").unwrap();
        federate.publish(thing, &[place, label]).unwrap();
        federate.subscribe(thing, &[place, label]).unwrap();
        federate.publish_interaction(task).unwrap();
        federate.subscribe_interaction(task).unwrap();
        federate.set_interaction_order(task, Order::Timestamp).unwrap();
        Self { federate, thing, place, label, task, goal }
    }

    fn timed(mut self, lookahead: f64) -> Self {
        self.federate.enable_regulation(lookahead).unwrap();
        self.federate.enable_constrained().unwrap();
        self
    }

    fn register(&mut self, name: &str) -> ObjectHandle {
        self.federate.register(self.thing, Some(name)).unwrap()
    }

    fn put(&mut self, object: ObjectHandle, place: &str, time: Option<f64>) {
        self.federate.update(object, &[(self.place, place)], &[], time).unwrap();
    }

    fn order(&mut self, goal: &str, time: Option<f64>) {
        self.federate.send(self.task, &[(self.goal, goal)], &[], time).unwrap();
    }

    fn next(&mut self) -> String {
        shown(self.federate.next_callback(Duration::from_secs(30)).unwrap().unwrap())
    }

    /// All callbacks that the RTI had sent by the time that it answered a call.
    fn news(&mut self) -> Vec<String> {
        self.federate.time_bound().unwrap();
        let next = || self.federate.next_callback(Duration::ZERO).unwrap().map(shown);
        std::iter::from_fn(next).collect()
    }
}

fn shown(callback: Callback) -> String {
    fn texts<T>(values: Vec<(T, Vec<u8>)>) -> String {
        let texts = values.into_iter().map(|(_, bytes)| String::from_utf8(bytes).unwrap());
        texts.collect::<Vec<_>>().join(",")
    }
    let at = |time: Option<f64>| time.map_or(String::new(), |time| format!(" at {time}"));
    match callback {
        Callback::Discovered { name, .. } => format!("discover {name}"),
        Callback::Reflected { values, time, .. } => {
            format!("reflect {}{}", texts(values), at(time))
        }
        Callback::Received { values, time, .. } => format!("receive {}{}", texts(values), at(time)),
        Callback::Removed { time, .. } => format!("remove{}", at(time)),
        Callback::UpdateRequested { attributes, .. } => format!("provide {}", attributes.len()),
        Callback::Granted { time } => format!("grant {time}"),
    }
}

#[track_caller]
fn raises<T>(exception: &str, result: Result<T, RtiError>) {
    match result {
        Err(error) => assert!(error.is(exception), "not {exception}: {error}"),
        Ok(_) => panic!("no {exception}"),
    }
}

#[track_caller]
fn fails<T>(result: Result<T, RtiError>, cause: &str) {
    let message = result.map(drop).unwrap_err().to_string();
    assert!(message.contains(cause), "`{message}` does not say `{cause}`");
}

const NOTHING: [&str; 0] = [];
