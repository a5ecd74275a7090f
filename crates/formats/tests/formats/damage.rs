use std::io::Write;

use drillmaster_formats::{Contents, ReadOptions, read_any};
use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{assert_refused, elevation, forces, maps, on_file, seeded};

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn samples() -> Vec<Vec<u8>> {
    let texts = [
        "# origin: 60 10\ntime;entity;x (m);y;stance;note\n0,5;A;1;2;prone;\"a;b\"\n1;A;2;3;;\n",
        "date,time,id,lat,lon\n31/05/2024,10:00:01.5,A,60.1,10\n31/05/2024,10:00:02,A,60.2,10\n",
        "Time,Speed2,E2,N2,Lon2,Lat2\n1,5,20,0,16.8,46.8\n2,5,25,0,,\n",
        "# framerate: 25 fps\n# id frame x/m y/m z/m\n1 0 1.5 2 1.7\n1 1 1.6 2 1.7\n",
        "timestamp, distance to target\n1.0, 5\n2.0, 9\n",
        "FileType=text/acmi/tacview\n0,Title=a\\,b\n#1\na,T=1|2|3,Name=J\n#2\na,T=|2.1|\n0,Event=M|a|x\n-a\n",
        "<gpx><trk><trkseg><trkpt lat='1' lon='2'><time>2024-05-31T10:00:00Z</time></trkpt></trkseg></trk></gpx>",
        elevation::ASCII,
        maps::TOWN,
    ];
    let others =
        [elevation::geotiff(&[1024, 1, 3072, 32633]), forces::scenario(forces::MGRS).into()];
    texts.into_iter().map(Vec::from).chain(others).collect()
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_damaged_file_is_refused_by_name_or_keeps_the_invariants(
        mut bytes in select(samples()),
        edits in prop::collection::vec(
            (any::<Index>(), 0..4_usize, select(&["", "\n", ",", "\"", "-", "9", "0", "e99", "ø", "\\", "<", ":", " "][..])),
            1..4,
        ),
    ) {
        for (at, length, text) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..(at + length).min(bytes.len()), text.bytes());
        }
        match on_file(bytes, |path| read_any(path, &ReadOptions::default())) {
            Err(error) => prop_assert!(error.to_string().contains("file.dat")),
            Ok((_, Contents::Recording(recording))) => for track in recording.tracks {
                prop_assert!(!track.times.is_empty() && track.times.is_sorted_by(|a, b| a < b));
                prop_assert_eq!(track.positions.len(), track.times.len());
                prop_assert!(track.positions.iter().all(|it| it.length().is_finite()));
            },
            Ok((_, Contents::Elevation(grid))) => {
                prop_assert_eq!(grid.heights.len(), grid.columns * grid.rows);
            }
            Ok(_) => {}
        }
    }
}

#[test]
fn every_format_may_be_gzipped() {
    let read = |bytes: &[u8]| on_file(bytes, |path| read_any(path, &ReadOptions::default()));
    for bytes in samples() {
        let packed = gzipped(&bytes);
        assert_eq!(format!("{:?}", read(&packed).unwrap()), format!("{:?}", read(&bytes).unwrap()));
        assert_refused(read(&packed[..packed.len() - 9]), "cannot unpack");
    }
}

#[test]
fn unpacking_stops_at_its_limit() {
    let packed = gzipped(&vec![b' '; 1 << 20]).repeat(200);
    assert_refused(on_file(packed, |path| read_any(path, &ReadOptions::default())), "64 MiB");
}
