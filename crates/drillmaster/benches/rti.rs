//! Steps a simulator and a controller through the embedded RTI, beside bare exchanges on loopback.
//!
//! `cargo bench -p drillmaster --bench rti`

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use drillmaster_link::hla::federate::{
    Advance, Callback, ConnectOptions, Federate, FomModule, Order, RtiError, TimeType,
};
use drillmaster_link::hla::rti::{Rti, RtiOptions};

const STEPS: u32 = 10_000;
/// The bytes of an RPR `Spatial`, and about those of a task.
const STATE: [u8; 60] = [0; 60];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("| What | CPU time | Wall time | CPU time in bare exchanges |\n|---|---|---|---|");
    let bare = bare_exchanges()?;
    let row = |what: &str, (cpu, wall): (Duration, Duration)| {
        let micros = |all: Duration| (all / STEPS).as_micros();
        let ratio = cpu.div_duration_f64(bare.0);
        println!("| {what} | {} µs | {} µs | {ratio:.1} |", micros(cpu), micros(wall));
    };
    row("a bare exchange", bare);
    row("a step with 2 entities", steps(2)?);
    row("a step with 20 entities", steps(20)?);
    Ok(())
}

/// The CPU time of all threads, and the wall time.
fn timed<E>(work: impl FnOnce() -> Result<(), E>) -> Result<(Duration, Duration), E> {
    let (cpu, wall) = (ProcessTime::now(), Instant::now());
    work().map(|()| (cpu.elapsed(), wall.elapsed()))
}

fn bare_exchanges() -> std::io::Result<(Duration, Duration)> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let mut near = TcpStream::connect(listener.local_addr()?)?;
    let (far, mut bytes) = (listener.accept()?.0, STATE);
    near.set_nodelay(true).and(far.set_nodelay(true))?;
    thread::spawn(move || {
        while (&far).read_exact(&mut bytes).and_then(|()| (&far).write_all(&bytes)).is_ok() {}
    });
    timed(|| {
        (0..STEPS)
            .try_for_each(|_| near.write_all(&STATE).and_then(|()| near.read_exact(&mut bytes)))
    })
}

fn steps(entities: usize) -> Result<(Duration, Duration), RtiError> {
    let rti = Rti::start(&RtiOptions::default())?;
    let join = || -> Result<_, RtiError> {
        let mut federate = Federate::connect(&ConnectOptions::new(rti.address()))?;
        federate.create_and_join("steps", "", &[FomModule::built_in()], TimeType::Float)?;
        federate.enable_regulation(0.0)?;
        federate.enable_constrained()?;
        Ok(federate)
    };
    let (mut simulator, mut controller) = (join()?, join()?);
    let class = simulator.class("BaseEntity")?;
    let spatial = simulator.attribute(class, "Spatial")?;
    let task = simulator.interaction("SMC_EntityControl.Task.MoveToLocation")?;
    let goal = simulator.parameter(task, "TaskParameters")?;
    simulator.publish(class, &[spatial])?;
    simulator.set_order(class, &[spatial], Order::Timestamp)?;
    simulator.subscribe_interaction(task)?;
    controller.subscribe(class, &[spatial])?;
    controller.publish_interaction(task)?;
    controller.set_interaction_order(task, Order::Timestamp)?;
    let objects = (0..entities).map(|_| simulator.register(class, None));
    let objects = objects.collect::<Result<Vec<_>, _>>()?;
    let times = || (1..=STEPS).map(f64::from);
    timed(|| {
        let simulating = thread::spawn(move || {
            for time in times() {
                for &object in &objects {
                    simulator.update(object, &[(spatial, STATE)], &[], Some(time))?;
                }
                simulator.advance(time, Advance::Complete)?;
                assert_eq!(stamped(&mut simulator, time)?, 1);
            }
            Ok(())
        });
        for time in times() {
            controller.advance(time, Advance::Available)?;
            assert_eq!(stamped(&mut controller, time)?, entities);
            controller.send(task, &[(goal, STATE)], &[], Some(time))?;
        }
        controller.resign()?;
        simulating.join().expect("every task comes at its time")
    })
}

/// Takes the callbacks that are there, and counts the messages with this stamp.
fn stamped(federate: &mut Federate, stamp: f64) -> Result<usize, RtiError> {
    let mut count = 0;
    while let Some(callback) = federate.next_callback(Duration::ZERO)? {
        if let Callback::Reflected { time, .. } | Callback::Received { time, .. } = callback {
            count += usize::from(time == Some(stamp));
        }
    }
    Ok(count)
}
