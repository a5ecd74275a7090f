//! Starting and restarting programs, played by small shell scripts.

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use drillmaster_link::supervision::{Launch, Process, StartedRti};

/// Its child ignores the request to end.
const RTI: &str = "(trap '' TERM; exec sleep 60) & echo $$ $! > \"$0/rti\"
                   echo \"$1\" >&2; echo listening on host:$$; wait";
const MINUTE: Duration = Duration::from_secs(60);

fn script(folder: &Path, text: &str) -> Launch {
    let command = ["sh", "-c", text, folder.to_str().unwrap(), "$HOME; *"].map(Into::into).into();
    Launch { command, log: folder.join("logs/all.log") }
}

fn ids(folder: &Path, name: &str) -> Vec<String> {
    fs::read_to_string(folder.join(name)).unwrap().split_whitespace().map(Into::into).collect()
}

/// An orphan that has ended may stay listed until something reaps it.
fn is_running(id: impl AsRef<str>) -> bool {
    fs::read_to_string(format!("/proc/{}/stat", id.as_ref())).is_ok_and(|it| !it.contains(") Z "))
}

fn soon<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let found = (0..6000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        look()
    });
    found.unwrap()
}

#[test]
fn a_program_gets_its_words_as_given_and_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let rti = StartedRti::start(script(folder.path(), RTI), None, MINUTE).unwrap();
    let all = ids(folder.path(), "rti");
    assert_eq!(rti.address(), format!("host:{}", all[0]));
    assert!(all.iter().all(is_running));
    drop(rti);
    soon(|| (!all.iter().any(is_running)).then_some(()));
    let log = fs::read_to_string(folder.path().join("logs/all.log")).unwrap();
    assert_eq!(log, format!("$HOME; *\nlistening on host:{}\n", all[0]));
}

#[test]
fn an_rti_is_started_again_only_once_it_has_ended() {
    let folder = tempfile::tempdir().unwrap();
    let mut rti = StartedRti::start(script(folder.path(), RTI), None, MINUTE).unwrap();
    let first = ids(folder.path(), "rti");
    rti.revive().unwrap();
    assert_eq!(ids(folder.path(), "rti"), first);
    assert!(Command::new("sh").args(["-c", "kill -9 $0", &first[0]]).status().unwrap().success());
    let second = soon(|| {
        rti.revive().unwrap();
        Some(ids(folder.path(), "rti")).filter(|it| *it != first)
    });
    assert_eq!(rti.address(), format!("host:{}", second[0]));
    soon(|| (!first.iter().any(is_running)).then_some(()));
}

#[test]
fn a_program_that_does_not_get_ready_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    let dying = script(folder.path(), "echo no license >&2; exit 3");
    let mut simulator = Process::start("the simulator", &dying).unwrap();
    assert!(soon(|| simulator.ending()).contains("the simulator has ended (exit status: 3)"));
    let fails = |launch, startup, causes: &[&str], is_bad_input| {
        let error = StartedRti::start(launch, None, startup).err().unwrap();
        assert!(causes.iter().all(|cause| error.to_string().contains(cause)), "{error}");
        assert_eq!(error.is_bad_input, is_bad_input);
    };
    let words = |words: &[&str]| Launch {
        command: words.iter().map(|&it| it.into()).collect(),
        ..dying.clone()
    };
    fails(dying.clone(), MINUTE, &["exit status: 3", "| no license", "all.log"], false);
    let brief = Duration::from_millis(100);
    fails(words(&["sleep", "60"]), brief, &["`listening on ADDRESS` within 0.1 s"], false);
    fails(words(&["sleep 1; true"]), MINUTE, &["cannot start the RTI", "no shell"], true);
    fails(words(&[]), MINUTE, &["is empty"], true);
}

#[test]
fn an_rti_at_a_given_address_is_ready_when_its_port_is_open() {
    let (folder, port) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = format!("tls://{}", port.local_addr().unwrap());
    let launch = script(folder.path(), "exec sleep 60");
    let rti = StartedRti::start(launch, Some(address.clone()), MINUTE);
    assert_eq!(rti.unwrap().address(), address);
    port.set_nonblocking(true).unwrap();
    port.accept().unwrap();
}
