use drillmaster_runtime::*;

use crate::support::{Log, runtime, tick, vocabulary};

const BUSY: &str = "blackboard { hi: message }  shared side { n: number = 0 }  tree t {
    random { work(1)  work(3)  send(hi, everyone, n) }
    set n = n + 1
    selector { sequence { note(message_value(hi))  take_message(hi) }  note(n) } }";

#[test]
fn a_restored_runtime_goes_on_like_the_original_from_any_tick() {
    let mut original = runtime(BUSY, &[1, 1, 2]);
    for _ in 0..20 {
        let mut copy = Runtime::new(vocabulary(), 99);
        copy.restore(&original.save()).unwrap();
        let mut unbroken = original.clone();
        for runtime in [&mut copy, &mut unbroken] {
            runtime.add(Entity::new(EntityId(0), "a").group("side", 1)).unwrap();
        }
        (0..10).for_each(|_| assert_eq!(tick(&mut copy), tick(&mut unbroken)));
        assert_eq!(copy.save(), unbroken.save());
        tick(&mut original);
    }
}

#[test]
fn a_damaged_save_is_refused_and_changes_nothing() {
    let mut runtime = runtime(BUSY, &[1, 1]);
    let saved = runtime.save();
    tick(&mut runtime);
    let before = runtime.save();
    for at in 0..saved.len() {
        let mut changed = saved.clone();
        changed[at] ^= 0x10;
        for bytes in [&saved[..at], &changed] {
            assert_eq!(runtime.restore(bytes).unwrap_err().kind(), ErrorKind::Save);
        }
    }
    assert_eq!(runtime.save(), before);
    let error = Runtime::new(Vocabulary::new(), 1).restore(&saved).unwrap_err();
    assert!(error.to_string().contains("does not fit the vocabulary"), "{error}");
}

#[test]
fn a_reload_halts_only_what_is_gone_and_a_bad_one_changes_nothing() {
    let (mut runtime, log) = (runtime("tree t { work(3)  note(1) }", &[1]), &mut Log::default());
    assert_eq!(tick(&mut runtime), "1 work 3");
    runtime.reload("a", "drill 1 tree t { work(3)  note(2) }", log).unwrap();
    assert_eq!(runtime.reload("a", "drill 1 tree t {", log).unwrap_err().kind(), ErrorKind::Text);
    assert_eq!([(); 4].map(|()| tick(&mut runtime)), ["", "", "1 note 2", "1 work 3"]);
    runtime.reload("a", "drill 1 tree t { note(3) }", log).unwrap();
    assert_eq!((log.take(), tick(&mut runtime)), ("1 halt".into(), "1 note 3".into()));
}

#[test]
fn a_reload_takes_up_edited_individuals_but_keeps_what_the_host_set() {
    let text = |n| format!("tree t(n: number = 0) {{ note(n) }} individual \"Ada\" {{ n = {n} }}");
    let mut runtime = runtime(&text(1), &[]);
    (1..=2).for_each(|id| runtime.add(Entity::new(EntityId(id), "a").named("Ada")).unwrap());
    runtime.set(EntityId(2), "n", 7).unwrap();
    runtime.reload("a", &format!("drill 1 {}", text(2)), &mut Log::default()).unwrap();
    assert_eq!(tick(&mut runtime), "1 note 2, 2 note 7");
}
