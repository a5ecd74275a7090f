//! Datagrams as they really come.

use drillmaster_link::dis::{Decoder, Encoder, Version};
use drillmaster_link::exercise::{
    Detonation, EntityReport, Fire, Identifier, Impact, Message, Oddities, Pose, Sampling,
    Timeouts, recording,
};
use drillmaster_world::{Geodetic, Recording, Stance};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{frame, pdu, soldier};

/// Each datagram comes after its time of arrival.
fn record(datagrams: &[(f64, Vec<u8>)]) -> (Recording, Oddities) {
    let (mut decoder, mut messages) = (Decoder::new(None), Vec::new());
    datagrams.iter().for_each(|(arrival, bytes)| decoder.decode(*arrival, bytes, &mut messages));
    let sampling = Sampling { timeouts: Some(Timeouts::default()), ..Sampling::default() };
    let (recording, oddities) = recording(messages, sampling, None);
    (recording, oddities.and(decoder.oddities()))
}

/// The times of a walker whose reports have these arrivals and stamps.
fn times(reports: &[(f64, f64)]) -> Vec<f64> {
    let datagram = |&(arrival, stamp)| (arrival, pdu(stamp, soldier(1, "A", arrival, 1.0)));
    record(&reports.iter().map(datagram).collect::<Vec<_>>()).0.tracks.remove(0).times
}

#[test]
fn stamps_give_the_times_where_they_make_sense_and_arrivals_elsewhere() {
    let expected = [0.0, 0.2, 0.4, 0.6];
    let jitter_and_wrap = [(0.0, 3599.7), (0.27, 3599.9), (0.38, 0.1), (0.65, 0.3)];
    let faster = [(0.0, 50.0), (0.001, 50.2), (0.002, 50.4), (0.003, 50.6)];
    let unstamped = expected.map(|arrival| (arrival, 0.0));
    let counted = expected.map(|arrival| (arrival, arrival * 1e-4));
    let wild = [(0.0, 10.0), (0.2, 2000.0), (0.4, 700.0), (0.6, 1400.0)];
    let restarted = [(0.0, 20.0), (0.2, 20.2), (0.4, 0.0), (0.6, 0.2)];
    for reports in [jitter_and_wrap, faster, unstamped, counted, wild, restarted] {
        assert_eq!(times(&reports), expected, "{reports:?}");
    }
    assert_eq!(times(&[(0.0, 1.0), (0.4, 1.4), (0.41, 1.2), (0.6, 1.6)]), [0.0, 0.4, 0.6]);
    assert_eq!(times(&[(0.0, 1.0), (7300.0, 101.2)]), [0.0, 7300.2]);
}

#[test]
fn dead_reckoning_fills_a_silence_until_the_time_out() {
    let at = |time, east, speed| (time, pdu(time, soldier(1, "A", east, speed)));
    let (recording, _) =
        record(&[at(0.0, 0.0, 2.0), at(5.0, 10.0, 2.0), at(18.0, 36.0, 0.0), at(78.0, 36.0, 0.0)]);
    let track = &recording.tracks[0];
    assert_eq!(track.times.len(), 11 + 121);
    assert!((track.positions[3].x - 3.0).abs() < 1e-4 && track.times[3] == 1.5);
    assert_eq!(track.times[10..12], [5.0, 18.0]);
}

#[test]
fn empty_and_repeated_markings_give_way_to_identifiers() {
    let markings = ["F1-W1[c]", "", "twin", "twin", "1.2.1"];
    let datagrams =
        (1..).zip(markings).map(|(id, marking)| (0.0, pdu(0.0, soldier(id, marking, 0.0, 0.0))));
    let (recording, _) = record(&datagrams.collect::<Vec<_>>());
    let names: Vec<&str> = recording.tracks.iter().map(|track| &*track.name).collect();
    assert_eq!(names, ["F1-W1[c]", "1.2.2", "1.2.3", "1.2.4", "1.2.5"]);
    assert_eq!(recording.find("1.2.1").unwrap().name, "F1-W1[c]");
}

#[test]
fn a_bundle_is_split_by_its_lengths_and_odd_packets_are_counted() {
    let state = |number| pdu(0.0, soldier(number, "", 0.0, 0.0));
    let mut longer = [state(1), vec![9; 12]].concat();
    longer[9] += 12;
    let mut unsized_pdu = state(4);
    unsized_pdu[9] = 0;
    let mut nowhere = state(5);
    nowhere[48..72].fill(0);
    let far = Pose { place: Geodetic::new(-30.0, 140.0, 0.0), ..Pose::default() };
    let stray = pdu(0.0, EntityReport { spatial: far.into(), ..soldier(6, "", 0.0, 0.0) });
    let bundle = [longer, vec![0; 4], state(2), state(3)[..100].to_vec()].concat();
    let datagrams = [stray, b"hello".to_vec(), bundle, Vec::new(), unsized_pdu, nowhere];
    let (recording, oddities) = record(&datagrams.map(|bytes| (0.0, bytes)));
    let names: Vec<&str> = recording.tracks.iter().map(|track| &*track.name).collect();
    assert_eq!(names, ["1.2.1", "1.2.2", "1.2.4"]);
    assert_eq!(
        oddities.to_string(),
        "datagrams that are not DIS (2), rows more than 2,000 km from the origin (1), \
         states that are nowhere on earth (1), truncated PDUs (1)"
    );
}

#[test]
fn an_update_moves_an_entity_and_keeps_the_rest() {
    let full = pdu(0.2, EntityReport { damage: 1.0, ..soldier(1, "", 7.0, 0.0) });
    let mut update = [&full[..20], &full[36..88]].concat();
    (update[2], update[9]) = (67, 72);
    let (recording, _) = record(&[(0.0, pdu(0.0, soldier(1, "A", 0.0, 0.0))), (0.2, update)]);
    let track = recording.track("A").unwrap();
    assert!((track.positions[1].x - 7.0).abs() < 1e-6);
    assert_eq!((&track.damages[..], &*recording.events[0].name), (&[0.0, 1.0][..], "destroyed"));
}

#[test]
fn both_versions_carry_side_type_stance_damage_aim_and_fire() {
    for version in [Version::Six, Version::Seven] {
        let (shooter, target) = (soldier(1, "A", 0.0, 0.0), soldier(2, "B", 50.0, 0.0));
        let (by, at) = (Some(shooter.id), Some(target.id));
        let (munition, position) = ("2.8.225.2.1.1.0".parse().unwrap(), frame().origin().to_ecef());
        let messages = [
            Message::Entity(EntityReport {
                stance: Some(Stance::Prone),
                aim: Some(350.0),
                ..shooter
            }),
            Message::Entity(EntityReport { force: 2, damage: 0.6, ..target }),
            Message::Fire(Fire { shooter: by, target: at, munition, position, ..Fire::default() }),
            Message::Detonation(Detonation {
                shooter: by,
                target: at,
                munition,
                impact: Impact::Hit,
                ..Detonation::default()
            }),
            Message::Stop { is_final: true },
        ];
        let mut encoder = Encoder::new(version, 1, Identifier::new(1, 2, 0));
        let (recording, oddities) =
            record(&messages.map(|it| (0.0, encoder.encode(0.0, &it).unwrap())));
        let [a, b] = &recording.tracks[..] else { panic!("{oddities}") };
        assert_eq!((a.side.as_deref(), b.side.as_deref()), (Some("friendly"), Some("opposing")));
        assert_eq!(
            (a.entity_type.as_deref(), a.stances[0]),
            (Some("soldier"), Some(Stance::Prone))
        );
        assert!((a.aims[0] - 350.0).abs() < 1e-4 && b.damages == [2.0 / 3.0]);
        let events: Vec<_> = recording.events.iter().map(|it| (&*it.entity, &*it.name)).collect();
        assert_eq!(
            events,
            [("A", "fired"), ("B", "fired on"), ("B", "hit"), ("exercise", "ended")]
        );
        assert_eq!(recording.events[2].details["weapon"], "rifle");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn damaged_traffic_still_gives_sound_tracks(
        faults in prop::collection::vec((0..8usize, 0..160usize, any::<u8>()), 1..30), cut in 0..200usize,
    ) {
        let state = |step: u8| {
            let time = f64::from(step) * 2.0;
            (time, pdu(time, EntityReport { aim: Some(10.0), ..soldier(1, "A", time, 1.0) }))
        };
        let mut datagrams: Vec<_> = (0..8).map(state).collect();
        faults.into_iter().for_each(|(datagram, at, byte)| datagrams[datagram].1[at] = byte);
        datagrams[3].1.truncate(cut);
        for track in record(&datagrams).0.tracks {
            prop_assert!(track.times.windows(2).all(|pair| pair[0] < pair[1]));
            prop_assert!(track.positions.iter().all(|position| position.length().is_finite()));
        }
    }
}
