use drillmaster_runtime::*;

use crate::support::{Log, runtime, tick, vocabulary};

const COUNTER: &str = "shared side { n: number = 0 }  tree t(add: number = 0) {
    note(n)  add > 0  set n = n + add }";

#[test]
fn shared_writes_apply_after_the_tick_and_the_last_entity_wins() {
    let mut runtime = runtime(COUNTER, &[1, 1, 1, 2]);
    runtime.set(EntityId(1), "add", 5).unwrap();
    runtime.set(EntityId(2), "add", 7).unwrap();
    assert_eq!(tick(&mut runtime), "1 note 0, 2 note 0, 3 note 0, 4 note 0");
    assert_eq!(tick(&mut runtime), "1 note 7, 2 note 7, 3 note 7, 4 note 0");
}

#[test]
fn a_group_keeps_its_values_as_members_come_and_go() {
    let (mut runtime, log) = (runtime(COUNTER, &[1, 1, 2]), &mut Log::default());
    runtime.set(EntityId(2), "n", 4).unwrap();
    runtime.add(Entity::new(EntityId(0), "a").group("side", 1)).unwrap();
    runtime.add(Entity::new(EntityId(4), "a")).unwrap();
    runtime.reset(EntityId(0), log).unwrap();
    assert_eq!(tick(&mut runtime), "0 note 4, 1 note 4, 2 note 4, 3 note 0, 4 note 0");
    runtime.set_group(EntityId(0), "side", Some(2)).unwrap();
    runtime.set(EntityId(4), "n", 9).unwrap();
    runtime.remove(EntityId(4), log).unwrap();
    runtime.add(Entity::new(EntityId(4), "a")).unwrap();
    assert_eq!(tick(&mut runtime), "0 note 0, 1 note 4, 2 note 4, 3 note 0, 4 note 0");

    let error =
        runtime.load("b", "drill 1 shared side { n: m } tree t { work }", None).unwrap_err();
    assert!(error.to_string().contains("give it one type"), "{error}");
}

#[test]
fn messages_arrive_after_the_tick_and_never_at_their_sender() {
    let text = "blackboard { hi: message  order: message }  tree t(friend: entity) { selector {
        sequence { has_message(order)  take_message(order)  send(hi, side, value: 3, about: me) }
        sequence { message_about(hi) == message_sender(hi)  note(message_value(hi))
            take_message(hi)  tell(friend, hi, time_since_message(hi) / 1 s, me) } } }";
    let mut runtime = runtime(text, &[1, 1, 2]);
    runtime.set(EntityId(2), "friend", EntityId(3)).unwrap();
    runtime.send(EntityId(1), Message::new("order")).unwrap();
    assert_eq!([(); 4].map(|()| tick(&mut runtime)), ["", "2 note 3", "3 note 1", ""]);
}

#[test]
fn a_full_inbox_drops_the_oldest() {
    let mut runtime =
        runtime("blackboard { hi: message } tree t { note(message_value(hi)) }", &[1]);
    (1..=33).for_each(|n| runtime.send(EntityId(1), Message::new("hi").value(n.into())).unwrap());
    assert_eq!(tick(&mut runtime), "1 note 2");
}

#[test]
fn a_hosts_word_takes_the_place_of_a_message_word() {
    let mut words = vocabulary();
    words.declare_observation("me: number").unwrap();
    let mut runtime = Runtime::new(words, 1);
    let text = "drill 1 blackboard { hi: message } tree t { not has_message(hi)  note(me) }";
    runtime.load("a", text, None).unwrap();
    runtime.add(Entity::new(EntityId(5), "a")).unwrap();
    assert_eq!(tick(&mut runtime), "5 note 0");
}
