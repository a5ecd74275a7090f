//! The readers, each followed by the first use of what it has accepted.

use std::fmt::Display;
use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use drillmaster::unsupported::{
    Checkpoint, Experiment, Mapping, Options, diagnose, load_mapped, source_of,
};
use drillmaster::{Behavior, Changes, Odds, Running, Scenario};
use drillmaster_behavior::{Source, Vocabulary};
use drillmaster_exchange::{from_xml, to_btcpp, to_dot, to_mermaid};
use drillmaster_formats::{Contents, ReadOptions, read_any, read_route, recording_files};
use drillmaster_link::dis::Decoder;
use drillmaster_link::exercise::{self, Sampling};
use drillmaster_link::hla::fom::Fom;
use drillmaster_report::{draw_behavior, draw_model, outline_behavior, tree_in_words};
use drillmaster_sim::fingerprint;
use drillmaster_world::Recording;

use crate::packets;
use crate::targets::Answer;

static WORDS: LazyLock<Vocabulary> = LazyLock::new(drillmaster::unsupported::vocabulary);

pub(crate) fn said(error: impl Display) -> String {
    let message = error.to_string();
    assert!(!message.trim().is_empty(), "a refusal says nothing");
    message
}

fn go_on(mut running: Running) -> Answer {
    for _ in 0..12 {
        if !running.has_ended() {
            running.step();
        }
    }
    Ok(running.result().outcome().to_owned())
}

const ARENA: &str = r#"scenario = 1
duration = "1 min"
step = "0.5 s"
side = { blue = { hostile_to = ["red"] }, red = {} }
unit.section.side = "blue"
area = { post = { center = [0, 9], radius = "5 m" }, rear = { center = [0, -9], radius = "5 m" } }
terrain.building = [{ rectangle = [[5, 5], [9, 9]] }]
entity = [
  { name = "A", count = 2, type = "soldier", unit = "section", position = [0, 0], behavior = "it", target = "B" },
  { name = "B", type = "soldier", side = "red", route = [[0, 20], [9, 0]] },
]"#;

pub(crate) fn language(_: &Path, bytes: &[u8]) -> Answer {
    let source = Source::parse("it", String::from_utf8_lossy(bytes));
    let (file, diagnostics) = (source.file(), diagnose(&source, &WORDS));
    let message = source.render(&diagnostics);
    if !source.has_errors() {
        let formatted = Source::parse("it", source.formatted());
        assert!(!formatted.has_errors(), "formatting broke it:\n{}", formatted.text());
        assert!(formatted.formatted() == formatted.text(), "formatting twice differs from once");
    }
    if diagnostics.iter().any(|it| it.is_error()) {
        return Err(message);
    }
    for tree in file.trees().take(3) {
        _ = (draw_behavior(tree, &WORDS, file), outline_behavior(tree, file));
        _ = tree_in_words(tree, &WORDS, file);
    }
    file.models().for_each(|model| _ = draw_model(model));
    export(&source);
    let without_target = ARENA.replace(", target = \"B\"", "");
    let files = [("it", source.text())];
    let arena = Scenario::parse("arena", ARENA, &files)
        .or_else(|_| Scenario::parse("arena", &without_target, &files));
    if let Ok(arena) = arena {
        let mut running = arena.start(1);
        running.trace_all();
        running.step();
        _ = (running.why("A1"), running.reload(&arena));
        go_on(running)?;
    }
    Ok(message)
}

pub(crate) fn import(_: &Path, bytes: &[u8]) -> Answer {
    let includes = |_: &Path| Err("there is no such file".to_owned());
    let text = String::from_utf8_lossy(bytes);
    let translation = from_xml(&text, &includes, &WORDS).map_err(|fault| said(fault.message))?;
    export(source_of(&Behavior::parse("it", &translation.text).map_err(said)?));
    Ok(translation.notes.concat())
}

fn export(source: &Source) {
    _ = (to_dot(source.file(), &WORDS), to_mermaid(source.file(), &WORDS));
    if let Ok(exported) = to_btcpp(source, &WORDS) {
        // BehaviorTree.CPP knows no namespaces, and its names may have colons.
        roxmltree::Document::parse(&exported.text.replace(':', "_")).expect("the XML is sound");
    }
}

pub(crate) fn recording(path: &Path, _: &[u8]) -> Answer {
    let mut path = path.to_owned();
    let events = path.with_file_name("~short.events.jsonl");
    if path == events {
        path.set_file_name("~short.csv");
        fs::copy(path.with_file_name("short.csv"), &path).unwrap();
    } else {
        _ = fs::remove_file(events);
    }
    let (format, contents) = read_any(&path, &ReadOptions::default()).map_err(said)?;
    if let Contents::Recording(recording) = contents {
        use_recording(&recording);
    }
    Ok(format.into())
}

fn use_recording(recording: &Recording) {
    for track in &recording.tracks {
        assert!(!track.times.is_empty() && track.times.is_sorted_by(|a, b| a < b));
        assert_eq!(track.positions.len(), track.times.len());
        assert!(track.positions.iter().all(|it| it.length().is_finite()));
    }
    for name in ["a.csv", "a.acmi", "a.geojson", "a.pcap"] {
        _ = recording_files(name.as_ref(), recording);
    }
    drillmaster::unsupported::suggest(recording, &[], &ReadOptions::default());
}

pub(crate) fn map(path: &Path, _: &[u8]) -> Answer {
    _ = read_route(path);
    let name = path.file_name().unwrap().display();
    let part = match read_any(path, &ReadOptions::default()).map_err(said)?.1 {
        Contents::Map(_) => format!("terrain.maps = ['{name}']"),
        Contents::Elevation(_) => format!("terrain.elevation = '{name}'"),
        Contents::Forces(_) => format!("forces.file = '{name}'"),
        _ => format!("route.road.file = '{name}'"),
    };
    let entity = "entity = [{ name = 'A', route = [[0, 0], [50, 50]] }]";
    let scenario = path.with_file_name("~ground.toml");
    _ = fs::remove_file(&scenario);
    fs::write(&scenario, format!("scenario = 1\nduration = '9 s'\n{entity}\n{part}")).unwrap();
    Ok(Scenario::load(scenario)
        .map_err(said)
        .and_then(|it| go_on(it.start(1)))
        .unwrap_or_else(|it| it))
}

pub(crate) fn scenario(path: &Path, _: &[u8]) -> Answer {
    go_on(Scenario::load(path).map_err(said)?.start(1))
}

pub(crate) fn experiment(path: &Path, _: &[u8]) -> Answer {
    let experiment = Experiment::load(path, &Options::default()).map_err(said)?;
    Checkpoint::open(&path.with_extension("jsonl"), &experiment, false).map_err(said)?;
    Ok(String::new())
}

/// An odd recording, from reading to the report: as a pair, a team or a lone subject.
pub(crate) fn learning(path: &Path, bytes: &[u8]) -> Answer {
    let mut options = Options::default();
    match fingerprint(bytes) % 3 {
        0 => options.selection.team = vec!["A".into(), "B".into()],
        1 => options.selection.team = vec!["B".into()],
        _ => (options.selection.pairs, options.evaluations) = (vec!["B:A".into()], Some(10)),
    }
    let experiment = Experiment::of_recordings(&[path.into()], &options).map_err(said)?;
    experiment.report(&()).map_err(said)?;
    Ok(String::new())
}

pub(crate) fn mapping(path: &Path, _: &[u8]) -> Answer {
    let mapping = Mapping::load(path).map_err(said)?;
    let stored = path.parent().unwrap().with_file_name("stored");
    let changes = Changes::new().swap("tree.drill", stored.join("mapped.drill"));
    let scenario = load_mapped(&stored.join("field.toml"), changes, mapping).map_err(said);
    Ok(scenario.and_then(|it| go_on(it.start(1))).unwrap_or_else(|it| it))
}

pub(crate) fn odds(path: &Path, _: &[u8]) -> Answer {
    let stored = path.ancestors().map(|it| it.join("stored")).find(|it| it.is_dir()).unwrap();
    let ending = path.extension().unwrap().to_str().unwrap();
    let analysis = if ending == "toml" { path.into() } else { stored.join("tactics.toml") };
    let mut odds = Odds::load(analysis).map_err(said)?;
    match ending {
        "json" => odds.resume(path, 0.5).map_err(said)?,
        "csv" => odds.add_runs(path, Some("stand"), &Default::default()).map_err(said)?,
        _ => _ = odds.add_runs(stored.join("runs"), Some("stand"), &Default::default()),
    }
    _ = odds.add_runs(stored.join("runs"), Some("run"), &Default::default());
    odds.analyze(1).map_err(said)?;
    Ok(String::new())
}

/// A changed save is also given a right checksum, so that its contents are decoded. It is not run.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> Answer {
    static FIELD: OnceLock<Scenario> = OnceLock::new();
    static EXPERIMENT: OnceLock<Experiment> = OnceLock::new();
    const LENGTH_AT: usize = "drillmaster save\n".len() + 16;
    if path.extension().unwrap() == "jsonl" {
        let file = path.parent().unwrap().with_file_name("experiment.toml");
        let load = || Experiment::load(file, &Options::default()).unwrap();
        return Checkpoint::open(path, EXPERIMENT.get_or_init(load), true)
            .map(|_| String::new())
            .map_err(said);
    }
    let field = FIELD.get_or_init(|| Scenario::load(path.with_file_name("field.toml")).unwrap());
    if let Ok(running) = field.restore(path) {
        return go_on(running);
    }
    let body = bytes.get(LENGTH_AT + 16..).ok_or("cut off")?;
    let seal = [body.len() as u64, fingerprint(body)].map(u64::to_le_bytes);
    let sealed = path.with_extension("sealed");
    _ = fs::remove_file(&sealed);
    fs::write(&sealed, [&bytes[..LENGTH_AT], seal.as_flattened(), body].concat()).unwrap();
    field.restore(sealed).map(|_| String::new()).map_err(said)
}

/// It is given a right checksum, and is run.
pub(crate) fn runtime_save(_: &Path, bytes: &[u8]) -> Answer {
    let body = &bytes[..bytes.len().saturating_sub(8)];
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    let hash = body.iter().fold(0xcbf2_9ce4_8422_2325, step).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut runtime = crate::sentries::runtime();
    runtime.restore(&[body, &hash.to_le_bytes()].concat()).map_err(said)?;
    Ok(crate::sentries::go_on(&mut runtime, 6).len().to_string())
}

pub(crate) fn datagrams(_: &Path, text: &[u8]) -> Answer {
    let (mut decoder, mut messages) = (Decoder::new(None), Vec::new());
    for (index, (_, datagram)) in packets::parse(text).iter().enumerate() {
        decoder.decode(index as f64 * 0.3, datagram, &mut messages);
    }
    let (recording, oddities) = exercise::recording(messages, Sampling::default(), None);
    use_recording(&recording);
    let oddities = oddities.and(decoder.oddities());
    if oddities.is_empty() { Ok(String::new()) } else { Err(oddities.to_string()) }
}

/// Values of each datatype are decoded from a few patterns, and from the module's own text.
pub(crate) fn fom(_: &Path, bytes: &[u8]) -> Answer {
    let mut fom = Fom::default();
    fom.merge("it", bytes).map_err(said)?;
    let (mut types, mut first_error) = (Vec::new(), None);
    for classes in [&fom.objects, &fom.interactions] {
        for (_, member) in classes.iter().flat_map(|(id, _)| classes.members(id)).take(2000) {
            match fom.datatype_of(member) {
                Ok(datatype) => types.push(datatype),
                Err(error) => _ = first_error.get_or_insert(said(error)),
            }
        }
    }
    types.sort_by(|a, b| a.name.cmp(&b.name));
    types.dedup_by(|a, b| Arc::ptr_eq(a, b) || a.name == b.name);
    let patterns =
        [&[0; 256][..], &[0xff; 64], &[0, 0, 0, 1].repeat(32), &bytes[bytes.len() / 2..]];
    for (datatype, pattern) in types.iter().flat_map(|it| patterns.map(|pattern| (it, pattern))) {
        _ = datatype.decode(pattern).map(|value| datatype.encode(&value));
    }
    Ok(first_error.unwrap_or_default())
}
