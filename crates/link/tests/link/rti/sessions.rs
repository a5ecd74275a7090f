//! TLS, and connections that break.

use std::net::TcpListener;
use std::path::PathBuf;

use drillmaster_link::hla::federate::Advance;

use super::proxy::Proxy;
use super::*;

const BRIEF: Duration = Duration::from_millis(200);

fn certificate(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/link/rti/certificates").join(name)
}

fn secure_rti(served: &str) -> Rti {
    let tls = Some((certificate(served), certificate("key.pem")));
    Rti::start(&RtiOptions { tls, ..RtiOptions::default() }).unwrap()
}

fn trusting(address: impl std::fmt::Display, trusted: &str) -> ConnectOptions {
    let trust = Some(certificate(trusted));
    ConnectOptions { trust, ..ConnectOptions::new(format!("tls://{address}")) }
}

#[test]
fn tls_reaches_only_an_rti_that_is_trusted() {
    let (signed, own) = (secure_rti("signed.pem"), secure_rti("self-signed.pem"));
    Federate::connect(&trusting(signed.local_address(), "authority.pem")).unwrap();
    Federate::connect(&trusting(own.local_address(), "self-signed.pem")).unwrap();
    fails(Federate::connect(&trusting(own.local_address(), "authority.pem")), "certificate");
    fails(Federate::connect(&trusting(signed.local_address(), "self-signed.pem")), "certificate");
    let misnamed = format!("localhost:{}", signed.local_address().port());
    fails(Federate::connect(&trusting(misnamed, "authority.pem")), "not valid for name");
    fails(Federate::connect(&trusting(own.local_address(), "key.pem")), "has no certificate");
    fails(Federate::connect(&ConnectOptions::new(own.address())), "certificates to trust");
    fails(Federate::connect(&ConnectOptions::new(own.local_address())), "speaks TLS");
}

#[test]
fn cuts_in_mid_frame_lose_and_repeat_nothing() {
    for is_secure in [false, true] {
        let rti = if is_secure { secure_rti("signed.pem") } else { rti() };
        let proxy = Proxy::to(rti.local_address());
        let options = match is_secure {
            true => trusting(proxy.address, "authority.pem"),
            false => ConnectOptions::new(proxy.address),
        };
        let [mut a, mut b] =
            ["a", "b"].map(|name| Member::join(&options, "test", name, TimeType::Float).timed(0.0));
        // More than one TLS record, which is of no use unless it arrives whole.
        proxy.cut_every(20_011);
        let filler = "x".repeat(300);
        for step in 1..=300 {
            let time = f64::from(step);
            for member in [&mut a, &mut b] {
                member.order(&format!("{step}{filler}"), Some(time));
                member.federate.request_advance(time, Advance::Complete).unwrap();
            }
            for member in [&mut a, &mut b] {
                assert_eq!(member.next(), format!("receive {step}{filler} at {step}"));
                assert_eq!(member.next(), format!("grant {step}"));
            }
        }
        assert!(a.federate.resumptions() >= 5 && b.federate.resumptions() >= 5);
    }
}

#[test]
fn a_lost_federate_is_cleared_away_and_the_others_go_on() {
    for lose in [Proxy::cut_for_good, Proxy::swallow] {
        let silence = Duration::from_secs(1);
        let rti =
            Rti::start(&RtiOptions { resume_window: BRIEF, silence, ..RtiOptions::default() })
                .unwrap();
        let proxy = Proxy::to(rti.local_address());
        let [mut lost, mut other] = [proxy.address, rti.local_address()].map(|address| {
            let mut options = ConnectOptions::new(address);
            (options.heartbeat, options.silence, options.resume_window) =
                (BRIEF / 4, silence, BRIEF);
            Member::join(&options, "test", "", TimeType::Float).timed(0.0)
        });
        lost.register("t1");
        lose(&proxy);
        other.federate.advance(1.0, Advance::Complete).unwrap();
        assert_eq!(other.news(), ["discover t1", "remove", "grant 1"]);
        other.register("t1");
        fails(lost.federate.advance(1.0, Advance::Complete), "did not come back within 0.2 s");
        fails(lost.federate.class("Thing"), "lost the RTI at 127.0.0.1");
    }
}

#[test]
fn a_restarted_federate_takes_the_place_of_its_old_self() {
    let resume_window = Duration::from_secs(3600);
    let rti = Rti::start(&RtiOptions { resume_window, ..RtiOptions::default() }).unwrap();
    let proxy = Proxy::to(rti.local_address());
    let options = ConnectOptions { resume_window: BRIEF, ..ConnectOptions::new(proxy.address) };
    let mut old = Member::join(&options, "test", "simulator", TimeType::Float);
    let mut watcher = Member::of(&rti, "watcher");
    old.register("t1");
    proxy.cut_for_good();
    fails(old.federate.next_callback(resume_window), "lost the RTI");
    Member::of(&rti, "simulator").register("t1");
    assert_eq!(watcher.news(), ["discover t1", "remove", "discover t1", "remove"]);
}

#[test]
fn a_peer_that_never_answers_is_given_up() {
    let mute = TcpListener::bind("127.0.0.1:0").unwrap();
    let options =
        ConnectOptions { silence: BRIEF, ..ConnectOptions::new(mute.local_addr().unwrap()) };
    fails(Federate::connect(&options), "it does not answer");
    fails(Federate::connect(&ConnectOptions::new("ws://127.0.0.1:1")), "ws is not supported");
    fails(Federate::connect(&ConnectOptions::new("127.0.0.1:port")), "write HOST:PORT");
}

#[test]
fn more_calls_than_the_pipeline_holds_arrive_in_order() {
    let rti = rti();
    let [mut sender, mut receiver] = ["sender", "receiver"].map(|name| Member::of(&rti, name));
    (0..10_000).for_each(|count| sender.order(&count.to_string(), None));
    (0..10_000).for_each(|count| assert_eq!(receiver.next(), format!("receive {count}")));
}
