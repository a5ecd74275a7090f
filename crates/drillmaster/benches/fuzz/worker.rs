//! The loop that tries inputs on one reader.
//!
//! An input is bred from again if it reached new code, or if the reader's answer is of a kind that
//! it has not given before.

use std::collections::BTreeSet;
use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use cpu_time::ProcessTime;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::Arguments;
use crate::coverage::Coverage;
use crate::seeds::{self, Seed};
use crate::targets::{Answer, TARGETS, Target};

/// One input may take this much CPU time, or thirty times as long on the clock.
const PATIENCE: Duration = Duration::from_secs(10);
/// Bytes of an input that is bred from.
const LARGEST_PARENT: usize = 16 << 10;
const MOST_SHRINKS: usize = 400;

/// The place and message of the first panic, on any thread, since it was last taken.
static PANIC: Mutex<Option<(String, String)>> = Mutex::new(None);
/// When the present input was begun, and how long it has been watched. Unlike the clock, that stands
/// still while the fuzzer is suspended.
static BEGUN: Mutex<Option<(ProcessTime, Duration)>> = Mutex::new(None);
static PROGRESS: Mutex<Option<Progress>> = Mutex::new(None);

/// Printed before each input, so that it outlives a crash.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub(crate) seconds: f64,
    pub(crate) inputs: u64,
    pub(crate) accepted: u64,
    pub(crate) edges: usize,
    pub(crate) findings: usize,
    /// The input, from the folder of seeds.
    pub(crate) file: PathBuf,
}

impl Progress {
    fn print(&mut self) {
        self.seconds = ProcessTime::now().as_duration().as_secs_f64();
        println!("{}", serde_json::to_string(self).unwrap());
        *PROGRESS.lock().unwrap() = Some(self.clone());
    }
}

pub(crate) fn run(target: &Target, folder: &Path, first: u64, arguments: &Arguments) {
    let seeds = seeds::of(target, folder);
    let is_sound = |seed: &&Seed| read(target, &folder.join(&seed.file), &seed.bytes).is_ok();
    assert!(seeds.iter().any(|it| is_sound(&it)), "{} accepts none of its seeds", target.name);
    let mut coverage = Coverage::default();
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let message = panic.payload_as_str().unwrap_or_default().to_owned();
        PANIC.lock().unwrap().get_or_insert((place, message));
    }));
    std::thread::spawn(end_if_stuck);

    let (mut bred, mut kinds, mut places) = (Vec::<Seed>::new(), BTreeSet::new(), BTreeSet::new());
    let mut progress = Progress { inputs: first, ..Progress::default() };
    while progress.inputs < arguments.inputs && progress.seconds < arguments.seconds {
        let random = &mut ChaCha8Rng::seed_from_u64(arguments.seed);
        random.set_stream(progress.inputs);
        let parent = bred
            .choose(random)
            .filter(|_| random.random_bool(if progress.edges > 0 { 0.7 } else { 0.25 }));
        let mut input = parent.or_else(|| seeds.choose(random)).unwrap().clone();
        for _ in 0..*[1, 1, 1, 2, 2, 3, 5].choose(random).unwrap() {
            let donor = &seeds.choose(random).unwrap().bytes;
            (target.mutate)(&mut input.bytes, donor, random);
        }
        (progress.inputs, progress.file) = (progress.inputs + 1, input.file.clone());
        progress.print();
        let path = folder.join(&input.file);
        match attempt(target, &path, &input.bytes) {
            Ok(answer) => {
                progress.accepted += u64::from(answer.is_ok());
                let has_grown = coverage.has_grown();
                if has_grown {
                    progress.edges = coverage.edges();
                }
                if input.bytes.len() <= LARGEST_PARENT
                    && (kinds.insert(kind_of(&answer)) || has_grown)
                {
                    bred.push(input);
                }
            }
            Err((place, message)) if places.insert(place.clone()) => {
                let still_panics =
                    |bytes: &[u8]| attempt(target, &path, bytes).is_err_and(|it| it.0 == place);
                let bytes = shrink(input.bytes, still_panics);
                let cause = format!("{place}: {message:.300}");
                keep(target, &input.file, &bytes, &cause, &arguments.out);
                progress.findings += 1;
            }
            Err(_) => {}
        }
    }
    progress.print();
}

fn read(target: &Target, path: &Path, bytes: &[u8]) -> Answer {
    // Some file systems flush a file that is written over.
    _ = fs::remove_file(path);
    fs::write(path, bytes).unwrap();
    (target.read)(path, bytes)
}

fn attempt(target: &Target, path: &Path, bytes: &[u8]) -> Result<Answer, (String, String)> {
    *BEGUN.lock().unwrap() = Some((ProcessTime::now(), Duration::ZERO));
    let answer = panic::catch_unwind(AssertUnwindSafe(|| read(target, path, bytes)));
    let panic = PANIC.lock().unwrap().take();
    panic.map_or_else(|| Ok(answer.unwrap()), Err)
}

fn end_if_stuck() {
    loop {
        let nap = Duration::from_millis(500);
        std::thread::sleep(nap);
        let Some((begun, watched)) = &mut *BEGUN.lock().unwrap() else { continue };
        *watched += nap;
        if begun.elapsed() > PATIENCE || *watched > 30 * PATIENCE {
            let progress = PROGRESS.lock().unwrap().clone();
            progress.unwrap().print();
            eprintln!("an input takes too long");
            std::process::exit(3);
        }
    }
}

/// The first line of an answer, without numbers and without what it quotes.
fn kind_of(answer: &Answer) -> String {
    let (Ok(text) | Err(text)) = answer;
    let unquoted = text.lines().next().unwrap_or("").split(['`', '"']).step_by(2);
    unquoted.flat_map(str::chars).filter(char::is_ascii_lowercase).take(120).collect()
}

/// Leaves out ever shorter runs of lines.
fn shrink(bytes: Vec<u8>, still_fails: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let mut lines: Vec<&[u8]> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    let (mut length, mut at) = (lines.len() / 2, 0);
    for _ in 0..MOST_SHRINKS {
        if at + length > lines.len() {
            (length, at) = (length / 2, 0);
        }
        if length == 0 {
            break;
        }
        let shorter = [&lines[..at], &lines[(at + length).min(lines.len())..]].concat();
        if still_fails(&shorter.concat()) { lines = shorter } else { at += length }
    }
    lines.concat()
}

/// Keeps a finding as `READER+HASH+FOLDER+NAME`, which says how to read it again.
pub(crate) fn keep(target: &Target, file: &Path, bytes: &[u8], cause: &str, out: &Path) {
    let file = file.to_str().unwrap().replace('/', "+");
    let path = out.join(format!("{}+{:08x}+{file}", target.name, xxh3_64(bytes) as u32));
    fs::create_dir_all(out).and_then(|()| fs::write(&path, bytes)).unwrap();
    eprintln!("{}\n  {cause}", path.display());
}

pub(crate) fn read_again(folder: &Path, finding: &Path) {
    let parts: Vec<&str> = finding.file_name().unwrap().to_str().unwrap().split('+').collect();
    let target = TARGETS.iter().find(|it| it.name == parts[0]).expect("the name of a finding");
    let answer = read(target, &folder.join(parts[2..].join("/")), &fs::read(finding).unwrap());
    println!("{}: {:.300}", finding.display(), answer.err().unwrap_or("accepted".into()));
}
