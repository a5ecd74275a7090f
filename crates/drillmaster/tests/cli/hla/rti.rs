//! `drillmaster rti`.

use super::own::with_post;
use super::proxy::Proxy;
use super::{Program, eventually, farthest_apart, text, tracks, with_walk};
use crate::sandbox::Sandbox;

fn add_certificates(sandbox: &Sandbox) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../link/tests/link/rti/certificates");
    for name in ["authority.pem", "key.pem", "signed.pem", "self-signed.pem"] {
        sandbox.write(name, std::fs::read(format!("{folder}/{name}")).unwrap());
    }
}

#[test]
fn it_serves_tls_at_the_address_that_it_prints() {
    let sandbox = with_post();
    add_certificates(&sandbox);
    let (_rti, address) =
        Program::start(&sandbox, "rti --listen 127.0.0.1:0 --certificate signed.pem --key key.pem");
    assert!(address.starts_with("tls://127.0.0.1:"), "{address}");
    sandbox.write("post.toml", sandbox.read("post.toml").replace("wait_for_start = true,", ""));
    let run = format!("run post.toml --out out --until 5 --speed 1000 --hla {address}");
    assert!(sandbox.run(&format!("{run} --trust authority.pem")).contains("messages sent"));
    sandbox.refuses(&run, &["certificates to trust"]);
    let refusal = sandbox.exits_with(1, &format!("{run} --trust self-signed.pem")).stderr;
    assert!(String::from_utf8(refusal).unwrap().contains("certificate"));
}

#[test]
fn a_tree_keeps_its_track_over_a_tls_connection_that_is_cut_again_and_again() {
    let sandbox = with_walk();
    add_certificates(&sandbox);
    sandbox.write("walk.toml", sandbox.read("walk.toml").replace("90 s", "300 s"));
    let (_rti, address) =
        Program::start(&sandbox, "rti --listen 127.0.0.1:0 --certificate signed.pem --key key.pem");
    let proxy = Proxy::to(address.strip_prefix("tls://").unwrap().parse().unwrap());
    // The frame with the FOM must get through whole.
    proxy.cut_every(50_000);
    let hla = format!("--hla tls://{} --trust authority.pem", proxy.address);
    let _simulator = Program::start(&sandbox, &format!("simulate walk.toml {hla}"));
    let messages = sandbox.exits_with(0, &format!("run walk.toml {hla} --out cut")).stderr;
    assert!(String::from_utf8(messages).unwrap().contains("resumed the session"));
    sandbox.run("run walk.toml --out local");
    assert!(farthest_apart(&tracks(&sandbox, "local"), &tracks(&sandbox, "cut")) < 0.01);
}

#[test]
fn what_it_cannot_serve_with_is_refused() {
    let sandbox = Sandbox::new();
    add_certificates(&sandbox);
    let (_rti, taken) = Program::start(&sandbox, "rti --listen 127.0.0.1:0");
    sandbox.refuses(&format!("rti --listen {taken}"), &["cannot listen on", "free port"]);
    for (options, cause) in [
        ("--certificate signed.pem", "--key"),
        ("--certificate none.pem --key key.pem", "none.pem"),
        ("--certificate signed.pem --key signed.pem", "cannot read a key from signed.pem"),
        ("--certificate authority.pem --key key.pem", "cannot serve authority.pem"),
        ("--resume-window NaN", "at least 0.001"),
    ] {
        sandbox.refuses(&format!("rti --listen 127.0.0.1:0 {options}"), &[cause]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_rti_that_was_started_for_a_run_does_not_outlive_it_even_if_that_is_killed() {
    let sandbox = with_post();
    sandbox.write("rti.sh", "\"$1\" rti --listen 127.0.0.1:0 & echo $! > id; wait");
    let start = format!("sh rti.sh '{}'", env!("CARGO_BIN_EXE_drillmaster"));
    let mut command = sandbox.command("run post.toml --out out --start-rti");
    let run = Program(command.arg(start).spawn().unwrap());
    let text = |name| text(&sandbox, name);
    eventually(|| text("out/rti.log").contains("listening") && !text("id").is_empty());
    let stat = format!("/proc/{}/stat", text("id").trim());
    let is_running = || std::fs::read_to_string(&stat).is_ok_and(|it| !it.contains(") Z "));
    assert!(is_running());
    drop(run);
    eventually(|| !is_running());
}
