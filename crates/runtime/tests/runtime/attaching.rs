use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use drillmaster_runtime::debug::{Debugger, Pose};
use drillmaster_runtime::unsupported::{Breakpoint, Client, Overview};
use drillmaster_runtime::*;

use crate::support::{Log, runtime};

const TEXT: &str = "shared side { alert: bool = false }\r
# \"quoted\" \\ and\ttabs
network n(foe: entity, gap: m = 5 m) {
  local laps: number = 0
  state first { work(3)  set laps = laps + 1  goto second }
  state second { reasoner { option(0.25) { note(1) }  option(0.75) { work(2) } }  goto first }
}";

/// Runs a host that starts paused for as long as `tool` uses its address.
fn host(text: &str, tool: impl FnOnce(&str) + Send) -> (Runtime, Debugger) {
    let (mut runtime, mut log) = (runtime(text, &[1, 1]), Log::default());
    runtime.add(Entity::new(EntityId(7), "a").named("<b>\t\"Ada\"\n")).unwrap();
    let mut debugger = Debugger::open(0, None).unwrap();
    debugger.pause();
    let address = debugger.address();
    std::thread::scope(|scope| {
        let tool = scope.spawn(|| tool(&address));
        while !tool.is_finished() {
            if debugger.poll(&mut runtime, &mut log) {
                runtime.tick(runtime.now() + 1.0, &mut log);
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    });
    (runtime, debugger)
}

fn paused(client: &mut Client) -> Overview {
    let mut overviews = std::iter::repeat_with(|| client.overview().unwrap()).take(1000);
    overviews.find(|overview| overview.is_paused).expect("the host did not pause")
}

fn value(client: &mut Client, entity: u32, name: &str) -> String {
    let values = client.inspect(EntityId(entity)).unwrap().values;
    values.into_iter().find(|it| it.name == name).unwrap().value
}

#[test]
fn a_client_steps_inspects_and_changes_a_host() {
    host(TEXT, |address| {
        let client = &mut Client::connect(address).unwrap();
        let text = client.text("a").unwrap();
        assert_eq!(text, format!("drill 1\n{TEXT}"));
        let words = client.vocabulary().unwrap();
        assert_eq!(words.actions().next().unwrap().to_string(), "work(ticks: number = 1000)");
        assert!(words.actions().any(|word| word.name() == "send"));

        client.step(4).unwrap();
        let overview = paused(client);
        assert_eq!((overview.ticks, overview.time), (4, 4.0));
        let (first, ada) = (&overview.entities[0], &overview.entities[2]);
        assert_eq!(
            (&*first.name, first.side, first.action.as_deref()),
            ("1", Some(1), Some("work"))
        );
        assert_eq!((&*ada.name, ada.side), ("<b>\t\"Ada\"\n", None));
        assert_eq!(ada.pose, Some(Pose { x: 7.0, heading: 90.0, ..Pose::default() }));

        let inspection = client.inspect(EntityId(1)).unwrap();
        let stack: Vec<_> = inspection.stack.iter().map(|line| &line.text).collect();
        assert!(stack.ends_with(&[&"second".to_owned(), &"work(2)".to_owned()]), "{stack:?}");
        assert!(inspection.active.contains(&text.find("work(2)").unwrap()));
        let scores: Vec<_> = inspection.scores.iter().map(|it| (it.score, it.chosen)).collect();
        assert_eq!(scores, [(Some(0.25), false), (Some(0.75), true)]);

        for (name, text) in [("gap", "1 km"), ("laps", "9"), ("alert", "true"), ("foe", "7")] {
            client.set(EntityId(1), name, text).unwrap();
        }
        assert_eq!(
            ["gap", "laps", "foe"].map(|name| value(client, 1, name)),
            ["1000 m", "9", &ada.name]
        );
        assert_eq!([2, 7].map(|entity| value(client, entity, "alert")), ["true", "false"]);
        assert!(
            client.set(EntityId(1), "gap", "3 s").unwrap_err().to_string().contains("a length")
        );

        assert!(
            client.reload("a", "drill 1\ntree t { wrok }").unwrap_err().to_string().contains("a:2")
        );
        client.reload("a", "drill 1 tree t { note(1) }").unwrap();
        let reloaded = client.overview().unwrap();
        assert_ne!(reloaded.behaviors[0].revision, overview.behaviors[0].revision);
        assert_eq!(reloaded.entities[0].action, None);
    });
}

#[test]
fn a_client_sees_the_plan() {
    let text = "blackboard { ready: bool = false }  mission win { achieves level > 1 }
        task finish { needs ready  achieves level > 1  work }  task prepare { achieves ready  work }";
    host(text, |address| {
        let client = &mut Client::connect(address).unwrap();
        client.step(1).unwrap();
        paused(client);
        let plan = client.inspect(EntityId(1)).unwrap().plan;
        let plan: Vec<_> = plan.iter().map(|line| (&*line.text, &*line.note)).collect();
        assert_eq!(plan[1..], [("prepare", "running"), ("finish", "planned")]);
    });
}

#[test]
fn a_breakpoint_stops_on_each_arrival_and_the_host_goes_on_when_the_client_leaves() {
    let (mut runtime, mut debugger) = host(TEXT, |address| {
        let client = &mut Client::connect(address).unwrap();
        let start = client.text("a").unwrap().find("work(2)").unwrap();
        let (mut at, mut when) = (Breakpoint::new("a"), Breakpoint::new("a"));
        assert!(client.set_breakpoints(&[at.clone()]).is_err());
        (at.place, at.entity) = (Some(start..start + 7), Some(EntityId(2)));
        when.condition = Some("laps >= 3 and level == 0 and me == foe".into());
        client.set(EntityId(7), "foe", "7").unwrap();
        let mut stops = Vec::new();
        for _ in 0..3 {
            client.set_breakpoints(&[when.clone(), at.clone()]).unwrap();
            client.resume().unwrap();
            let overview = paused(client);
            stops.extend(overview.stop.map(|it| (overview.ticks, it.breakpoint, it.entity.0)));
        }
        assert_eq!(stops, [(4, 1, 2), (9, 1, 2), (14, 0, 7)]);
    });
    let mut polls = std::iter::repeat_with(|| debugger.poll(&mut runtime, &mut Log::default()));
    assert!(polls.by_ref().take(1_000_000).any(|may_tick| may_tick));
}

#[test]
fn nothing_is_served_without_the_token() {
    // It stays open, since a host goes on once its last client has left.
    let mut admitted = None;
    let (runtime, _) = host(TEXT, |address| {
        let (socket, token) = address["drill://".len()..].split_once('/').unwrap();
        let error = Client::connect(&address[..address.len() - 1]).unwrap_err();
        assert!(error.to_string().contains("token is wrong"), "{error}");
        let _silent: Vec<_> = (0..20).map(|_| TcpStream::connect(socket).unwrap()).collect();
        for opening in ["resume\n", "GET / HTTP/1.1\r\n", "hello\t1\n", &"x".repeat(600)] {
            let (mut stream, mut answer) = (TcpStream::connect(socket).unwrap(), String::new());
            stream.write_all(opening.as_bytes()).unwrap();
            stream.read_to_string(&mut answer).unwrap();
            assert!(answer.starts_with("error\t") && answer.lines().count() == 1, "{answer}");
        }

        // As a person types it, mistakes and all.
        let mut stream = TcpStream::connect(socket).unwrap();
        write!(stream, "hello\t1\t{token}\r\nfly\ninspect\tx\ntext\t\\\noverview\n").unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap).take(5);
        let kinds: Vec<_> = lines.map(|line| line.split('\t').next().unwrap().to_owned()).collect();
        assert_eq!(kinds, ["ok", "error", "error", "error", "clock"]);
        admitted = Some(stream);
    });
    assert_eq!(runtime.now(), 0.0);
    assert!(Debugger::open(0, Some("short")).is_err());
    assert_eq!(Client::connect("drill://nonsense").unwrap_err().kind(), ErrorKind::Value);
}
