//! Starting and restarting programs, played by small shell scripts.

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use drillmaster_link::supervision::{Launch, Plan, Supervisor};

const RTI: &str = "echo $$ > rti; echo listening on host:$$; exec sleep 60";
/// Its child ignores the request to end.
const SIMULATOR: &str =
    "(trap '' TERM; exec sleep 60) & echo $$ $! > simulator; echo \"joined $0 $1\" >&2; wait";

fn script(folder: &Path, text: &str, ready: Option<&str>) -> Option<Launch> {
    Some(Launch {
        folder: Some(folder.into()),
        ready: ready.map(Into::into),
        log: Some(folder.join("logs/all.log")),
        ..Launch::new(["sh", "-c", text, "--hla={rti}", "$HOME; *"])
    })
}

fn both(folder: &Path) -> Plan {
    let (rti, simulator) = (script(folder, RTI, None), script(folder, SIMULATOR, Some("joined")));
    Plan { address: None, rti, simulator, restarts: 2 }
}

fn ids(folder: &Path, name: &str) -> Vec<String> {
    fs::read_to_string(folder.join(name)).unwrap().split_whitespace().map(Into::into).collect()
}

/// An orphan that has ended may stay listed until something reaps it.
fn is_running(id: impl AsRef<str>) -> bool {
    fs::read_to_string(format!("/proc/{}/stat", id.as_ref())).is_ok_and(|it| !it.contains(") Z "))
}

fn kill(supervisor: &mut Supervisor, id: &str) -> String {
    assert!(Command::new("sh").args(["-c", "kill -9 $0", id]).status().unwrap().success());
    let crash = (0..3000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        supervisor.crash()
    });
    crash.unwrap()
}

#[test]
fn programs_get_their_words_as_given_and_leave_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let mut supervisor = Supervisor::start(both(folder.path())).unwrap();
    let all = [ids(folder.path(), "rti"), ids(folder.path(), "simulator")].concat();
    assert_eq!(supervisor.address(), format!("host:{}", all[0]));
    assert!(supervisor.crash().is_none() && all.iter().all(is_running));
    drop(supervisor);
    assert!(!all.iter().any(is_running));
    let log = fs::read_to_string(folder.path().join("logs/all.log")).unwrap();
    assert_eq!(log, format!("listening on host:{0}\njoined --hla=host:{0} $HOME; *\n", all[0]));
}

#[test]
fn crashes_are_noticed_and_mended_within_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let ids = |name| ids(folder.path(), name);
    let mut supervisor = Supervisor::start(both(folder.path())).unwrap();
    let (rti, simulator) = (ids("rti"), ids("simulator"));
    let crash = kill(&mut supervisor, &simulator[0]);
    assert!(crash.contains("the simulator has ended") && crash.contains("| joined"), "{crash}");
    supervisor.recover(&"no state came").unwrap();
    assert!(ids("rti") == rti && ids("simulator").iter().all(is_running));
    assert!(!simulator.iter().any(is_running));
    supervisor.note_progress();

    assert!(kill(&mut supervisor, &rti[0]).contains("the RTI has ended"));
    supervisor.recover(&"no state came").unwrap();
    assert_ne!(ids("rti"), rti);
    assert_eq!(supervisor.address(), format!("host:{}", ids("rti")[0]));
    supervisor.recover(&"no state came").unwrap();
    let error = supervisor.recover(&"no state came").unwrap_err();
    assert_eq!(error.to_string(), "giving up after 2 restarts: no state came");
    assert_eq!(supervisor.restarts(), 3);
}

#[test]
fn a_program_that_does_not_get_ready_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    let fails = |simulator: Option<Launch>, causes: &[&str], is_bad_input| {
        let error = Supervisor::start(Plan { simulator, ..both(folder.path()) }).err().unwrap();
        assert!(causes.iter().all(|cause| error.to_string().contains(cause)), "{error}");
        assert_eq!(error.is_bad_input, is_bad_input);
        assert!(!ids(folder.path(), "rti").iter().any(is_running));
    };
    let dying = script(folder.path(), "echo no license >&2; exit 3", Some("joined"));
    fails(dying, &["exit status: 3", "| no license", "all.log"], false);
    let mute = script(folder.path(), "exec sleep 60", Some("joined"));
    let mute = mute.map(|launch| Launch { startup: Duration::from_millis(100), ..launch });
    fails(mute, &["did not print `joined` within 0.1 s"], false);
    fails(Some(Launch::new(["sleep 1; true"])), &["cannot start the simulator", "no shell"], true);
    fails(Some(Launch::new([""; 0])), &["is empty"], true);
}

#[test]
fn an_rti_at_a_given_address_is_ready_when_its_port_is_open() {
    let port = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("tls://{}", port.local_addr().unwrap());
    let rti = Some(Launch::new(["sleep", "60"]));
    let supervisor =
        Supervisor::start(Plan { address: Some(address.clone()), rti, ..Plan::default() });
    assert_eq!(supervisor.unwrap().address(), address);
    port.set_nonblocking(true).unwrap();
    port.accept().unwrap();
}
