//! A recorded exchange with Pitch's FedProClient, which shares no code with this crate.

use std::io::Write;

use super::frames::{Peer, word};
use super::*;

/// What the simulator's FOM came to, so that the recorded handles mean the same.
const CLASSES: &str = include_str!("pitch-classes.xml");
const FRAMES: &str = include_str!("pitch-frames.txt");

#[test]
fn the_rti_answers_another_client_as_it_did_when_that_read_and_tasked_an_entity() {
    let rti = rti();
    let mut creator = Federate::connect(&ConnectOptions::new(rti.address())).unwrap();
    creator.create("Drillmaster", &[module("classes.xml", CLASSES)], TimeType::Float).unwrap();
    let [mut simulator, mut pitch] = [(); 2].map(|()| Peer::reach(&rti));
    // The id of a session is random.
    let (mut session, mut kinds) = ([0; 8], Vec::new());
    for (line, text) in (1..).zip(FRAMES.lines()).filter(|it| !it.1.starts_with('#')) {
        let (sender, hex) = text.split_once(' ').unwrap();
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        let mut frame: Vec<u8> = (0..hex.len()).step_by(2).map(byte).collect();
        match sender {
            "simulator" => {
                simulator.socket.write_all(&frame).unwrap();
                while word(&simulator.read().unwrap(), 5) == 22 {}
            }
            "pitch" => {
                frame[8..16].copy_from_slice(&session);
                pitch.socket.write_all(&frame).unwrap();
            }
            _ => {
                let sent = pitch.read().unwrap();
                session.copy_from_slice(&sent[8..16]);
                frame[8..16].copy_from_slice(&session);
                // Whether it has read an acknowledgment by now is a race.
                frame[16..20].copy_from_slice(&sent[16..20]);
                assert_eq!(sent, frame, "line {line}");
                kinds.push(word(&sent, 5));
            }
        }
    }
    assert!(kinds.contains(&22) && kinds.ends_with(&[6]), "callbacks came, and the session ended");
}
