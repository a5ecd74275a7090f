//! Reading track CSV, beside `pandas.read_csv`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use drillmaster::unsupported::read_recording;
use drillmaster_formats::ReadOptions;
use drillmaster_world::Recording;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Row, Target, cpu_seconds, medians, python};

const ENTITIES: usize = 100;
const ROWS: usize = 1_000_000;

/// All entities at each time. A logger rounds; a simulator writes every digit, and further columns.
pub(crate) fn write(folder: &Path, rows: usize, is_of_simulator: bool) -> PathBuf {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let further = if is_of_simulator { ",heading,speed,stance,side,type" } else { "" };
    let mut text = format!("time,entity,x,y{further}\n");
    for row in 0..rows {
        let [x, y, heading, speed] =
            [5000.0, 5000.0, 360.0, 5.0].map(|it| random.random_range(0.0..it));
        let (time, entity) = ((row / ENTITIES) as f64 / 10.0, row % ENTITIES);
        let side = ["blue", "red"][entity % 2];
        _ = match is_of_simulator {
            true => {
                writeln!(text, "{time},E{entity},{x},{y},{heading},{speed},standing,{side},soldier")
            }
            false => writeln!(text, "{time},E{entity},{x:.2},{y:.2}"),
        };
    }
    let file = folder.join(format!("{rows}.csv"));
    std::fs::write(&file, text).unwrap();
    file
}

pub(crate) fn read(file: &Path) -> Recording {
    read_recording(file, &ReadOptions::default()).unwrap()
}

pub(crate) fn measure() -> Vec<Row> {
    let folder = tempfile::tempdir().unwrap();
    let compare = |(name, is_of_simulator): (&str, bool)| {
        let file = write(folder.path(), ROWS, is_of_simulator);
        assert_eq!(read(&file).tracks.iter().map(|it| it.times.len()).sum::<usize>(), ROWS);
        let [ours, pandas] = medians([&mut || cpu_seconds(|| read(&file)), &mut || {
            let printed = python("read_pandas.py", &file);
            assert_eq!(printed[1], ROWS as f64);
            printed[0]
        }]);
        Row {
            work: format!("Reading a million rows of {name}: pandas's time / ours"),
            ratio: pandas / ours,
            target: Target::AtLeast(1.0),
            amounts: format!("{pandas:.3} and {ours:.3} s"),
        }
    };
    [("4 short columns", false), ("9 columns with all digits", true)].map(compare).into()
}
