use drillmaster_formats::{ErrorKind, ReadOptions, read_recording, track_csv};
use drillmaster_world::{Column, Coordinates, LocalFrame, Recording, Stance, Track, Values, Vec2};
use proptest::prelude::*;

use crate::{on_file, seeded};

fn read_back(recording: &Recording) -> Recording {
    on_file(track_csv(recording), |path| read_recording(path, &ReadOptions::default())).unwrap()
}

/// Full of what CSV and spreadsheets treat specially. Space at the end of a cell is not kept.
const AWKWARD: &str = "[-=+@'\"#,;<&ø1a \t\n]{0,6}[=\"',b\\\\]";

prop_compose! {
    fn track()(
        name in AWKWARD, side in AWKWARD, text in AWKWARD, start in -1e9..1e9,
        samples in prop::collection::vec((1e-3..10.0, -1e6..1e6, -1e-9..1e-9, 0..3_usize), 1..6),
    ) -> Track {
        let numbers: Vec<f64> = samples.iter().map(|sample| sample.1).collect();
        let times = samples.iter().scan(start, |time, sample| {
            *time += sample.0;
            Some(*time)
        });
        Track {
            name,
            times: times.collect(),
            positions: samples.iter().map(|sample| Vec2::new(sample.1, sample.2)).collect(),
            speeds: numbers.clone(),
            stances: samples.iter().map(|sample| Some(Stance::ALL[sample.3])).collect(),
            side: Some(side),
            columns: vec![
                Column { name: "course".to_owned(), values: Values::Numbers(numbers) },
                Column { name: "=id".to_owned(), values: Values::Text(vec![text.into(); samples.len()]) },
            ],
            ..Track::default()
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn track_csv_reads_back_exactly(track in track(), note in "a[-=@'\",; b]{0,8}z") {
        let recording = Recording {
            metadata: vec![("scenario".to_owned(), note)],
            tracks: vec![track],
            frame: Some(LocalFrame::at(-33.123_456_789_012_34, -70.5)),
            ..Recording::default()
        };
        prop_assert_eq!(read_back(&recording), recording);
    }

    #[test]
    fn a_track_without_heights_keeps_its_place_as_latitude_and_longitude(
        lat in -89.0..89.0, lon in -180.0..180.0, x in -2e5..2e5, y in -2e5..2e5,
    ) {
        let positions = vec![Vec2::new(x, y)];
        let track = Track { name: "A".to_owned(), times: vec![0.0], positions, ..Track::default() };
        let recording = Recording {
            tracks: vec![track],
            frame: Some(LocalFrame::at(lat, lon)),
            coordinates: Coordinates::Geographic,
            ..Recording::default()
        };
        let again = read_back(&recording);
        prop_assert!(again.tracks[0].positions[0].distance(Vec2::new(x, y)) < 1e-6);
        prop_assert_eq!(track_csv(&again), track_csv(&recording));
    }
}

#[test]
fn a_caller_can_tell_a_file_of_distances() {
    let result =
        on_file("time,distance\n0,5\n", |path| read_recording(path, &ReadOptions::default()));
    assert_eq!(result.unwrap_err().kind(), ErrorKind::DistancesOnly);
}
