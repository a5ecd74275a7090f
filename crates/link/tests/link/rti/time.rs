//! Time management. A test's name is the rule that it protects.

use drillmaster_link::hla::federate::Advance::{self, *};
use proptest::prelude::*;

use super::*;

fn pair(rti: &Rti) -> [Member; 2] {
    ["simulator", "controller"].map(|name| Member::of(rti, name).timed(0.0))
}

impl Member {
    fn ask(&mut self, time: f64, how: Advance) -> Vec<String> {
        self.federate.request_advance(time, how).unwrap();
        self.news()
    }
}

#[test]
fn state_and_the_tasks_that_it_causes_are_delivered_at_the_same_time() {
    for kind in [TimeType::Float, TimeType::Integer] {
        let rti = rti();
        let options = ConnectOptions::new(rti.address());
        let [mut simulator, mut controller] = ["simulator", "controller"]
            .map(|it| Member::join(&options, "test", it, kind).timed(0.0));
        let object = simulator.register("t1");
        assert_eq!(controller.next(), "discover t1");
        for time in [0.25, 0.5] {
            assert_eq!(controller.ask(time, Available), NOTHING);
            simulator.put(object, "state", Some(time));
            assert_eq!(simulator.ask(time, Complete), NOTHING);
            let grant = format!("grant {time}");
            assert_eq!(controller.news(), [format!("reflect state at {time}"), grant.clone()]);
            controller.order("task", Some(time));
            assert_eq!(controller.ask(time, Complete), [&*grant]);
            assert_eq!(simulator.news(), [format!("receive task at {time}"), grant]);
        }
    }
}

#[test]
fn a_complete_advance_closes_its_instant() {
    let rti = rti();
    let [mut a, mut b] = pair(&rti);
    assert_eq!(a.ask(1.0, Complete), NOTHING);
    a.order("while waiting", Some(1.0));
    raises("InvalidLogicalTime", a.federate.sync());
    raises("InTimeAdvancingState", a.federate.advance(2.0, Complete));
    assert_eq!(b.ask(1.0, Complete), ["grant 1"]);
    assert_eq!(b.ask(1.0, Available), ["grant 1"]);
    b.order("after asking again", Some(1.0));
    raises("InvalidLogicalTime", b.federate.sync());
    raises("LogicalTimeAlreadyPassed", b.federate.advance(0.5, Complete));
    raises("InvalidLogicalTime", b.federate.advance(f64::NAN, Complete));
    assert_eq!(a.news(), ["grant 1"]);
}

#[test]
fn a_stamp_alone_orders_nothing_and_unordered_messages_wait_for_an_advance() {
    let rti = rti();
    let [mut sender, mut receiver] = pair(&rti);
    let plain = sender.register("plain");
    sender.federate.set_order(sender.thing, &[sender.label], Order::Timestamp).unwrap();
    let ordered = sender.register("ordered");
    for (object, label) in [(ordered, "ordered"), (plain, "plain")] {
        sender.federate.update(object, &[(sender.label, label)], &[], Some(5.0)).unwrap();
    }
    assert_eq!(sender.ask(9.0, Complete), NOTHING);
    assert_eq!(receiver.news(), ["discover plain", "discover ordered"]);
    assert_eq!(receiver.ask(1.0, Complete), ["reflect plain at 5", "grant 1"]);

    receiver.federate.enable_asynchronous_delivery().unwrap();
    sender.order("now", None);
    assert_eq!(receiver.next(), "receive now");
    assert_eq!(receiver.ask(8.0, NextMessage), ["reflect ordered at 5", "grant 5"]);
}

#[test]
fn lookahead_lets_others_run_ahead_but_not_up_to_it() {
    let rti = rti();
    let [mut slow, mut fast] = ["slow", "fast"].map(|name| Member::of(&rti, name).timed(2.0));
    assert_eq!(fast.federate.time_bound().unwrap(), Some(2.0));
    assert_eq!(fast.ask(1.5, Complete), ["grant 1.5"]);
    assert_eq!(fast.ask(2.0, Complete), NOTHING);
    slow.order("too soon", Some(1.9));
    raises("InvalidLogicalTime", slow.federate.sync());
    slow.order("just so", Some(2.0));
    slow.federate.disable_regulation().unwrap();
    assert_eq!(fast.news(), ["receive just so at 2", "grant 2"]);
}

#[test]
fn a_latecomer_starts_at_the_time_of_the_others() {
    let rti = rti();
    let mut early = Member::of(&rti, "early").timed(0.0);
    assert_eq!(early.ask(7.0, Complete), ["grant 7"]);
    let mut late = Member::of(&rti, "late").timed(0.0);
    assert_eq!(late.federate.time(), 7.0);
    late.order("into the past", Some(7.0));
    raises("InvalidLogicalTime", late.federate.sync());
    assert_eq!(early.ask(8.0, Available), NOTHING);
}

#[test]
fn resigning_frees_the_others_and_loses_no_last_update() {
    let rti = rti();
    let [mut leaver, mut stayer] = pair(&rti);
    let object = leaver.register("t1");
    leaver.put(object, "last", Some(2.0));
    assert_eq!(stayer.ask(1.0, Complete), ["discover t1"]);
    leaver.federate.resign().unwrap();
    assert_eq!(stayer.news(), ["grant 1"]);
    assert_eq!(stayer.ask(2.0, Complete), ["reflect last at 2", "remove", "grant 2"]);
}

#[test]
fn waiting_for_a_grant_has_a_limit() {
    let rti = rti();
    let _holder = Member::of(&rti, "holder").timed(0.0);
    let options =
        ConnectOptions { patience: Duration::from_secs(1), ..ConnectOptions::new(rti.address()) };
    let mut waiter = Member::join(&options, "test", "waiter", TimeType::Float).timed(0.0);
    fails(waiter.federate.advance(1.0, Complete), "another federate is holding back");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(8),
        ..ProptestConfig::default()
    })]

    /// Whatever three federates do, none gets a message in its past, misses one or waits for ever.
    #[test]
    fn no_message_arrives_late(
        lookaheads in proptest::array::uniform3(0..2u8),
        steps in proptest::collection::vec((0..3usize, 0..6usize, 0..3u8), 60),
    ) {
        let rti = rti();
        let mut members = [0, 1, 2].map(|it| Member::of(&rti, "").timed(lookaheads[it].into()));
        let (mut sent, mut heard) = ([0; 3], [(); 3].map(|()| Heard::default()));
        for (who, what, ahead) in steps {
            let (member, heard) = (&mut members[who], &mut heard[who]);
            heard.take(member);
            let time = member.federate.time() + f64::from(ahead);
            match [Complete, Available, NextMessage, NextMessageAvailable].get(what) {
                Some(&how) if heard.asked.is_none() => {
                    member.federate.request_advance(time, how).unwrap();
                    heard.asked = Some(how);
                }
                _ => member.order("", Some(time)),
            }
            let is_message = what >= 4 || heard.was_waiting;
            sent[who] += usize::from(member.federate.sync().is_ok() && is_message);
        }
        // Those that are granted go on to the end, which must free all the others in turn.
        for _ in 0..4 {
            for (member, heard) in members.iter_mut().zip(&mut heard) {
                heard.take(member);
                if heard.asked.is_none() && member.federate.time() < 1000.0 {
                    member.federate.request_advance(1000.0, Complete).unwrap();
                    member.federate.sync().unwrap();
                    heard.asked = Some(Complete);
                }
            }
        }
        for (who, (member, heard)) in members.iter_mut().zip(&mut heard).enumerate() {
            heard.take(member);
            prop_assert_eq!(member.federate.time(), 1000.0);
            prop_assert_eq!(heard.messages, sent.iter().sum::<usize>() - sent[who]);
        }
    }
}

#[derive(Default)]
struct Heard {
    asked: Option<Advance>,
    was_waiting: bool,
    time: f64,
    closed: Option<f64>,
    messages: usize,
}

impl Heard {
    fn take(&mut self, member: &mut Member) {
        for news in member.news() {
            let time: f64 = news.rsplit(' ').next().unwrap().parse().unwrap();
            assert!(time >= self.time, "{news} comes at {}", self.time);
            self.time = time;
            if !news.starts_with("grant") {
                assert_ne!(Some(time), self.closed, "{news} comes after that instant was closed");
                self.messages += 1;
            } else if matches!(self.asked.take(), Some(Complete | NextMessage)) {
                self.closed = Some(time);
            }
        }
        self.was_waiting = self.asked.is_some();
    }
}
