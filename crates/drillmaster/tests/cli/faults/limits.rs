//! Input past a limit is refused by every command that reads it, under caps on memory and CPU time.

use std::fs::File;
use std::process::Command;

use super::with_stored;
use crate::sandbox::Sandbox;

/// KiB of memory, and CPU seconds.
const CAPS: &str = "ulimit -d 400000; ulimit -t 10";
const DEPTH: usize = 100_000;

// In each, `@` stands for the file.
const OF_BEHAVIORS: &[&str] = &[
    "check @",
    "fmt @",
    "show @",
    "convert @ out.dot",
    "replay @ result --pair shadow:walker --out out.csv",
    "score @ result --pair shadow:walker --out out",
    "learn result --pair shadow:walker --start @ --out out",
    "run field.toml --swap tree.drill=@ --out out",
];
const OF_PAIRS: &[&str] = &[
    "replay tree.drill @ --pair A:B --out out.csv",
    "score tree.drill @ --pair A:B --out out",
    "learn @ --pair A:B --out out",
    "learn @ --pair A:B --method thesis --out out",
    "learn @ --subject A --out out",
    "learn @ --team B,A --out out",
];
const OF_DATA: &[&str] = &[
    "inspect @",
    "convert @ out.csv",
    "learn @ --out out",
    "replay tree.drill @ --pair A:B --out out.csv",
    "score tree.drill @ --pair A:B --out out",
    "replay tree.drill result --pair shadow:walker --route @ --out out.csv",
    "run field.toml --map @ --out out",
];
const OF_TOML: &[&str] = &[
    "run @ --out out",
    "simulate @ --hla local",
    "learn @ --out out",
    "odds @",
    "check tree.drill --mapping @",
    "replay tree.drill result --pair shadow:walker --scenario @ --out out.csv",
];

/// The exit code, or none after a signal, and all that was printed.
fn capped(sandbox: &Sandbox, arguments: &str) -> (Option<i32>, String) {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{CAPS}; exec \"$0\" {arguments}")]);
    command.arg(env!("CARGO_BIN_EXE_drillmaster")).env("RAYON_NUM_THREADS", "2");
    let output = command.current_dir(sandbox.path("")).output().unwrap();
    let said = [output.stdout, output.stderr].concat();
    (output.status.code(), String::from_utf8_lossy(&said).into())
}

/// Each command must name the file and the cause in a short message, and write nothing.
#[track_caller]
fn refuse(sandbox: &Sandbox, commands: &[&str], file: &str, cause: &str) {
    let mut faults = Vec::new();
    for arguments in commands.iter().map(|it| it.replace('@', file)) {
        let (code, said) = capped(sandbox, &arguments);
        let is_clear = said.contains(file) && said.contains(cause) && said.len() < 4000;
        if code != Some(2) || !is_clear {
            faults.push(format!("`{arguments}`: {code:?}, {} bytes: {said:.300}", said.len()));
        }
    }
    assert!(faults.is_empty(), "not refused with `{cause}`:\n{}", faults.join("\n"));
    assert!(!sandbox.path("out.csv").exists() && !sandbox.path("out/summary.json").exists());
}

fn nested(open: &str, inside: &str, close: &str) -> String {
    [&open.repeat(DEPTH), inside, &close.repeat(DEPTH)].concat()
}

#[test]
fn deep_behaviors_are_refused() {
    let sandbox = with_stored(".");
    for body in
        [nested("invert {", "wait", "}"), nested("(", "true", ")"), nested("not ", "true", "")]
    {
        sandbox.write("deep.drill", format!("drill 1\ntree deep {{ {body} }}"));
        refuse(&sandbox, OF_BEHAVIORS, "deep.drill", "100");
    }
    let doubling = (0..40).map(|level| format!("tree t{level} {{ t{0} t{0} }}\n", level + 1));
    sandbox.write(
        "wide.drill",
        format!("drill 1\n{}tree t40 {{ wait }}", doubling.collect::<String>()),
    );
    let compiling: Vec<_> = OF_BEHAVIORS.iter().copied().filter(|it| *it != "fmt @").collect();
    refuse(&sandbox, &compiling, "wide.drill", "200000");
}

#[test]
fn deep_data_is_refused() {
    let sandbox = with_stored(".");
    sandbox.write("deep.gpx", format!("<gpx>{}</gpx>", nested("<a>", "", "</a>")));
    refuse(&sandbox, OF_DATA, "deep.gpx", "deep");
    sandbox.write("deep.geojson", format!("{{\"features\":{}}}", nested("[", "", "]")));
    refuse(&sandbox, OF_DATA, "deep.geojson", "limit");
    sandbox.write("deep.toml", format!("a = {}", nested("[", "", "]")));
    refuse(&sandbox, OF_TOML, "deep.toml", "recurs");
    sandbox.write("deep.xml", format!("<root>{}</root>", nested("<a>", "", "</a>")));
    refuse(&sandbox, &["convert @ out.drill"], "deep.xml", "deep");
    refuse(&sandbox, &["record --hla local --fom @ --out out.csv"], "deep.xml", "deep");
}

#[test]
fn huge_declared_sizes_are_refused() {
    let sandbox = with_stored(".");
    let grid =
        |side| format!("ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize 9\n1\n");
    sandbox.write("huge.asc", grid(4_000_000_000_u64));
    refuse(&sandbox, OF_DATA, "huge.asc", "cells");

    let mut capture = std::fs::read(sandbox.path("result.pcap")).unwrap();
    capture[16..20].fill(0x7f);
    capture[32..40].fill(0x7f);
    sandbox.write("huge.pcap", capture);
    refuse(&sandbox, OF_DATA, "huge.pcap", "damaged");

    let mut save = std::fs::read(sandbox.path("field.save")).unwrap();
    save[33..41].fill(0x7f);
    sandbox.write("huge.save", save);
    refuse(&sandbox, &["run field.toml --restore @ --out out"], "huge.save", "damaged");

    for (duration, count, cause) in [("1 s", 4_000_000_000_u64, "100"), ("1e9 s", 1, "steps")] {
        let entity = format!("[[entity]]\nname = 'A'\nposition = [0, 0]\ncount = {count}");
        sandbox.write("huge.toml", format!("scenario = 1\nduration = '{duration}'\n{entity}"));
        refuse(&sandbox, &OF_TOML[..2], "huge.toml", cause);
    }
}

#[test]
fn huge_files_are_refused_unread() {
    let sandbox = with_stored(".");
    // They take no room on the disk.
    let make = |name, size| File::create(sandbox.path(name)).unwrap().set_len(size).unwrap();
    ["huge.drill", "huge.toml", "huge.csv", "huge.save"]
        .into_iter()
        .for_each(|it| make(it, 5 << 30));
    refuse(&sandbox, OF_BEHAVIORS, "huge.drill", "larger than");
    refuse(&sandbox, OF_TOML, "huge.toml", "large");
    refuse(&sandbox, OF_DATA, "huge.csv", "larger than 2 GiB");
    refuse(&sandbox, &["run field.toml --restore @ --out out"], "huge.save", "larger than");
    make("large.csv", 1 << 30);
    refuse(&sandbox, OF_DATA, "large.csv", "memory");
}

#[test]
fn an_archive_without_end_is_refused() {
    let sandbox = with_stored(".");
    let pack = "head -c 1000000 /dev/zero | gzip";
    let megabyte = Command::new("sh").args(["-c", pack]).output().unwrap().stdout;
    sandbox.write("endless.csv.gz", megabyte.repeat(600));
    refuse(&sandbox, OF_DATA, "endless.csv.gz", "unpacks to more than 64 MiB");
    // A larger one may unpack to more than there is memory for.
    sandbox.write("endless.csv.gz", megabyte.repeat(20_000));
    refuse(&sandbox, &OF_DATA[..1], "endless.csv.gz", "memory");
}

#[test]
fn properties_that_make_a_vast_table_are_refused() {
    let sandbox = with_stored(".");
    let moves: String = (1..30_000).map(|time| format!("#{time}\n1,T=1|1|{time}\n")).collect();
    let long = format!("1,T=1|1|0,Label={}\n{moves}", "n".repeat(100_000));
    let many = (1..20_000).map(|id| format!("{id:x},T=1|1|0,P{id}=1\n")).collect();
    for objects in [long, many] {
        sandbox.write("a.acmi", format!("FileType=text/acmi/tacview\nFileVersion=2.2\n{objects}"));
        refuse(&sandbox, &OF_DATA[..3], "a.acmi", "properties");
    }
}

#[test]
fn short_rows_under_a_vast_header_are_refused() {
    let sandbox = with_stored(".");
    let header: String = (0..16_000).map(|column| format!(",c{column}")).collect();
    let rows: String = (0..20_000).map(|time| format!("{time},A,0,0\n")).collect();
    sandbox.write("wide.csv", format!("time,entity,x,y{header}\n{rows}"));
    refuse(&sandbox, &OF_DATA[..3], "wide.csv", "16004 columns");
}

#[test]
fn a_few_rows_that_stand_for_millions_of_ticks_are_refused() {
    let sandbox = with_stored(".");
    let row = |step: u32| format!("{0},A,{step},0\n{0},B,{1},0\n", step * 80_000, step + 9);
    sandbox.write("slow.csv", format!("time,entity,x,y\n{}", String::from_iter((0..99).map(row))));
    refuse(&sandbox, &OF_DATA[3..5], "slow.csv", "in 99 rows");
}

#[test]
fn a_crowd_whose_behaviors_need_gigabytes_is_refused() {
    let sandbox = Sandbox::new();
    let timers = "cooldown(1 s) { wait } ".repeat(1000);
    sandbox.write("a.drill", format!("drill 1\ntree a {{ sequence {{ {timers} }} }}"));
    let crowd = "{ name = 'A', count = 90000, position = [0, 0], behavior = 'a.drill' }";
    sandbox.write("crowd.toml", format!("scenario = 1\nduration = '1 s'\nentity = [{crowd}]"));
    refuse(&sandbox, &OF_TOML[..2], "crowd.toml", "more than 1 GiB");
}

#[test]
fn times_that_lie_years_apart_are_shown_and_converted_but_not_simulated() {
    let sandbox = with_stored(".");
    // Weeks are within the limit on ticks, and years are not.
    for pause in [4_000_000, 160_000_000] {
        let row = |step| {
            let time = if step < 40 { step } else { pause + step };
            format!("{time},A,{step},0\n{time},B,{},0\n", step + 9)
        };
        let rows: String = (0..80).map(row).collect();
        sandbox.write("years.csv", format!("# origin: 60 10\ntime,entity,x,y\n{rows}"));
        refuse(&sandbox, OF_PAIRS, "years.csv", "more than a day, from 39 s");
    }
    for arguments in [
        "inspect years.csv",
        "convert years.csv years.acmi",
        "convert years.csv years.pcap",
        "inspect years.pcap",
        "replay tree.drill years.csv --pair A:B --to 39 --out out.csv",
    ] {
        let (code, said) = capped(&sandbox, arguments);
        assert_eq!(code, Some(0), "`{arguments}`: {said}");
    }
}

#[test]
fn a_subject_that_leaps_off_the_earth_is_refused() {
    let sandbox = Sandbox::new();
    let row = |step| {
        let north = if step == 7 { 1_u64 << 32 } else { 0 };
        format!("{step},A,{step},{north}\n{step},B,{},0\n", step - 9)
    };
    sandbox.write("leap.csv", format!("time,entity,x,y\n{}", (0..30).map(row).collect::<String>()));
    let commands = [
        "learn @ --team A,B --out out",
        "learn @ --subject A --out out",
        "learn @ --pair A:B --out out",
    ];
    refuse(&sandbox, &commands, "leap.csv", "check its positions around 8 s");
}

#[test]
fn a_thousand_copies_of_a_feature_count_as_one() {
    let sandbox = Sandbox::new();
    let marsh = "{ polygon = [[20, 0], [70, 0], [70, 110]], speed_factor = 0.5 },";
    for copies in [1, 1000] {
        let walker = "entity = [{ name = 'A', route = [[0, 0], [90, 50]] }]";
        let terrain = format!("terrain.slow = [{}]", marsh.repeat(copies));
        sandbox.write("a.toml", format!("scenario = 1\nduration = '60 s'\n{walker}\n{terrain}"));
        let (code, said) = capped(&sandbox, &format!("run a.toml --out {copies}"));
        assert_eq!(code, Some(0), "{said}");
    }
    assert!(sandbox.read("1/tracks.csv") == sandbox.read("1000/tracks.csv"));
}
