//! Sound files: the examples, the stored formats, the manual's blocks and what our writers write.

use std::fs;
use std::path::{Path, PathBuf};

use drillmaster::unsupported::{read_recording, write_recording};
use drillmaster_formats::ReadOptions;
use drillmaster_link::dis::{Encoder, Version};
use drillmaster_link::exercise::{Identifier, Message, messages};

use crate::packets;
use crate::targets::Target;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Clone)]
pub(crate) struct Seed {
    /// Where its changed copies go: beside it, so that the files that it names are found.
    pub(crate) file: PathBuf,
    pub(crate) bytes: Vec<u8>,
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = folder.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    entries.sort();
    entries.into_iter().flat_map(|it| if it.is_dir() { files_in(&it) } else { vec![it] }).collect()
}

pub(crate) fn of(target: &Target, folder: &Path) -> Vec<Seed> {
    let seed = |path: PathBuf| {
        let (name, bytes) = (path.file_name()?.to_str()?, fs::read(&path).unwrap());
        let file = path.strip_prefix(folder).ok()?.with_file_name(format!("~{name}"));
        (!name.starts_with('~') && (target.takes)(name, &String::from_utf8_lossy(&bytes)))
            .then_some(Seed { file, bytes })
    };
    files_in(folder).into_iter().filter_map(seed).collect()
}

pub(crate) fn lay_out(folder: &Path) {
    let write = |name: &Path, bytes: &[u8]| {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    };
    let source = |name| Path::new(CRATE).join(name);
    for (from, to) in [
        ("../../examples", "examples"),
        ("tests/stored/0.1", "stored"),
        ("benches/fuzz/seeds", "seeds"),
    ] {
        for path in files_in(&source(from)) {
            let name = Path::new(to).join(path.strip_prefix(source(from)).unwrap());
            write(&name, &fs::read(path).unwrap());
        }
    }
    for from in ["tests/cli/hla/rover.xml", "../link/data/drillmaster.xml"].map(source) {
        write(from.file_name().unwrap().as_ref(), &fs::read(&from).unwrap());
    }
    for page in files_in(&source("../../docs")) {
        let text = fs::read_to_string(&page).unwrap_or_default();
        for (index, block) in text.split("```").enumerate().skip(1).step_by(2) {
            if let Some((ending @ ("drill" | "toml"), code)) = block.split_once('\n') {
                let name = format!("docs/{}-{index}.{ending}", page.file_stem().unwrap().display());
                write(name.as_ref(), code.as_bytes());
            }
        }
    }
    for name in ["long", "short", "town", "fields", "clockwise", "diagonal", "covered"] {
        let tracks = fs::read(folder.join("stored/result/tracks.csv")).unwrap();
        let tracks = String::from_utf8(tracks).unwrap().replace("shadow", "F1-W1[c]");
        let name = format!("examples/recordings/{name}/tracks.csv");
        write(name.as_ref(), tracks.replace("walker", "W1").as_bytes());
    }

    for name in ["tree", "network", "task", "model"] {
        let paths = ["drill", "btcpp.xml"].map(|it| folder.join(format!("stored/{name}.{it}")));
        _ = drillmaster::convert_behavior(&paths[0], &paths[1]);
    }

    let frames = fs::read_to_string(source("../link/tests/link/rti/pitch-frames.txt")).unwrap();
    let (callbacks, calls): (Vec<_>, Vec<_>) =
        frames.split_inclusive('\n').partition(|line| line.starts_with("rti"));
    write("rti.calls".as_ref(), calls.concat().as_bytes());
    // Our federate joins with modules, which is answered in the next field.
    let callbacks = callbacks.concat().replacen("0000000292011a", "000000029a011a", 1);
    write("rti.callbacks".as_ref(), callbacks.as_bytes());

    let mut recording =
        read_recording(&folder.join("stored/result"), &ReadOptions::default()).unwrap();
    recording.tracks.iter_mut().for_each(|track| *track = track.select(&[0, 1, 5]));
    let traffic = messages(&recording, recording.frame.as_ref().unwrap());
    recording.events.truncate(8);
    for ending in ["csv", "csv.gz", "acmi", "geojson", "pcap"] {
        write_recording(&folder.join(format!("written/short.{ending}")), &recording).unwrap();
    }
    for (name, version) in [("6", Version::Six), ("7", Version::Seven)] {
        let mut encoder = Encoder::new(version, 1, Identifier::new(1, 1, 0));
        let others = [Message::Start, Message::Stop { is_final: true }];
        let all = traffic.iter().take(24).map(|it| (it.time, &it.message));
        let all = all.chain(others.iter().map(|it| (9.0, it)));
        let datagrams: Vec<_> = all.filter_map(|(time, it)| encoder.encode(time, it)).collect();
        let lines: String = datagrams.iter().map(|it| packets::line("dis", it)).collect();
        write(format!("{name}.datagrams").as_ref(), lines.as_bytes());
        let logged = (0_i64..).zip(&datagrams).take(6).map(|(second, datagram)| {
            format!("{:?},{datagram:?}\n", (second * 1_000_000_000).to_be_bytes())
        });
        write(format!("{name}.dislog").as_ref(), logged.collect::<String>().as_bytes());
    }
}
