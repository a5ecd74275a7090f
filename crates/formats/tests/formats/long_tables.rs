//! Tables that are long enough to be read in blocks, and sides that are kept once for an entity.

use std::fmt::Write;

use drillmaster_formats::{FormatError, ReadOptions, read_recording};
use drillmaster_world::{Recording, Values};

use crate::{assert_refused, on_file};

/// They make about 5 MB, of which the first fifth stays in memory.
const ROWS: usize = 50_000;

/// Its last line has no end.
fn long_table() -> String {
    let (mut text, padding) = (String::from("time,entity,x,y,side,remark"), "é".repeat(36));
    for row in 0..ROWS {
        let blank = if row % 997 == 0 { "\n" } else { "" };
        _ = write!(text, "\n{blank}{},E{},{row},{},blue,{padding}", row / 3, row % 3, row % 7);
    }
    text
}

fn read(contents: impl AsRef<[u8]>) -> Result<Recording, FormatError> {
    on_file(contents, |path| read_recording(path, &ReadOptions::default()))
}

#[test]
fn blocks_give_what_the_whole_text_gives() {
    let text = long_table();
    let whole = read(text.replacen("time", "\"time\"", 1)).unwrap();
    assert_eq!(whole.tracks.iter().map(|track| track.times.len()).sum::<usize>(), ROWS);
    for (name, spelling) in [
        ("plain", text.clone()),
        ("Windows", format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))),
        ("spaces", text.replace(',', "  ")),
        ("a late quote", text.replace(",49999,", ",\"49999\",")),
        ("a late decimal comma", text.replace(',', ";").replace(";49999;", ";49999,0;")),
        ("Ctrl-Z", text.clone() + "\x1a"),
    ] {
        assert!(read(spelling).unwrap() == whole, "{name}");
    }
}

#[test]
fn a_late_fault_is_refused_with_its_line() {
    let text = long_table().replace(",49990,", ",oops,");
    let line = 1 + text.lines().position(|line| line.contains("oops")).unwrap();
    assert_refused(read(&text), &format!(", line {line}:"));
    assert_refused(read(text.replace('\n', "\r\n")), &format!(", line {line}:"));
    assert_refused(read(text.replace("oops", "\0")), "NUL bytes");
}

#[test]
fn a_late_byte_or_a_very_long_line_does_not_end_the_table() {
    for (remark, length) in [(vec![0xe9], 2), (vec![b'a'; 300_000], 300_000)] {
        let recording = read([long_table().as_bytes(), b"\n0,last,0,0,red,", &remark].concat());
        let recording = recording.unwrap();
        let remarks = recording.track("last").unwrap().column("remark");
        assert!(matches!(remarks, Some(Values::Text(texts)) if texts[0].len() == length));
    }
}

#[test]
fn a_side_is_a_column_only_for_the_entity_that_changes_it() {
    let text = "time,entity,x,y,side,type
        0,b,0,0,red,NA\n0,a,0,0,blue,tank\n1,b,0,0,red,NA\n1,a,0,0,green,tank\n2,a,0,0,blue,tank";
    let recording = read(text).unwrap();
    let [a, b] = &recording.tracks[..] else { panic!("{recording:?}") };
    assert_eq!((a.side.as_deref(), a.entity_type.as_deref()), (Some("blue"), Some("tank")));
    assert_eq!(
        a.column("side"),
        Some(&Values::Text(["blue", "green", "blue"].map(Into::into).into()))
    );
    assert_eq!(
        (b.side.as_deref(), b.entity_type.as_deref(), b.columns.len()),
        (Some("red"), None, 0)
    );
}
