//! The RTI as a peer sees it that writes its own bytes.

use std::io::{Cursor, Read, Write};
use std::net::TcpStream;

use proptest::prelude::*;
use proptest::strategy::ValueTree;

use super::*;

const NONE: u32 = 1 << 31;

pub(super) struct Peer {
    pub(super) socket: TcpStream,
    session: [u32; 2],
    number: u32,
}

impl Peer {
    pub(super) fn reach(rti: &Rti) -> Self {
        let socket = TcpStream::connect(rti.local_address()).unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        socket.set_nodelay(true).unwrap();
        Self { socket, session: [0; 2], number: 0 }
    }

    fn connect(rti: &Rti) -> Self {
        let mut peer = Self::reach(rti);
        peer.write(1, &words([1]));
        let status = peer.read().unwrap();
        peer.session = [word(&status, 2), word(&status, 3)];
        assert_eq!(peer.call(&field(1, &[])), field(2, &[]));
        peer
    }

    fn write(&mut self, kind: u32, payload: &[u8]) {
        let [high, low] = self.session;
        let header = words([24 + payload.len() as u32, self.number, high, low, NONE, kind]);
        self.socket.write_all(&[&header, payload].concat()).unwrap();
        self.number += 1;
    }

    /// A whole frame, or `None` if the RTI has closed the connection.
    pub(super) fn read(&mut self) -> Option<Vec<u8>> {
        let mut frame = vec![0; 4];
        if let Err(error) = self.socket.read_exact(&mut frame) {
            assert_ne!(error.kind(), std::io::ErrorKind::WouldBlock, "the RTI hangs");
            return None;
        }
        frame.resize(word(&frame, 0) as usize, 0);
        self.socket.read_exact(&mut frame[4..]).unwrap();
        Some(frame)
    }

    fn call(&mut self, call: &[u8]) -> Vec<u8> {
        self.write(20, call);
        let answer = std::iter::from_fn(|| self.read()).find(|frame| word(frame, 5) == 21).unwrap();
        assert_eq!(word(&answer, 6), (self.number - 1) % NONE);
        answer[28..].to_vec()
    }

    #[track_caller]
    fn is_refused(&mut self, call: &[u8], causes: &[&str]) {
        let answer = self.call(call);
        let text = String::from_utf8_lossy(&answer);
        assert!(answer[0] == 0x0A && causes.iter().all(|cause| text.contains(cause)), "{text}");
    }
}

pub(super) fn word(frame: &[u8], index: usize) -> u32 {
    u32::from_be_bytes(frame[4 * index..][..4].try_into().unwrap())
}

fn words<const N: usize>(words: [u32; N]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

fn field(number: u32, content: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    prost::encoding::bytes::encode(number, &content.to_vec(), &mut bytes);
    bytes
}

fn create(module: &[u8]) -> Vec<u8> {
    field(6, &[field(1, b"zipped"), field(2, module)].concat())
}

fn zipped(files: &[&[u8]]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_level(Some(1));
    for (index, content) in files.iter().enumerate() {
        archive.start_file(format!("{index}.xml"), options).unwrap();
        archive.write_all(content).unwrap();
    }
    field(2, &archive.finish().unwrap().into_inner())
}

#[test]
fn modules_come_zipped_within_limits_and_never_by_url() {
    let rti = rti();
    let mut peer = Peer::connect(&rti);
    let url = format!("http://{}/fom.xml", rti.local_address());
    peer.is_refused(&create(&field(3, url.as_bytes())), &["CouldNotOpenFOM", "opens no URLs"]);
    peer.is_refused(&create(&field(2, b"PK no archive")), &["ErrorReadingFOM"]);
    peer.is_refused(&create(&zipped(&[b"", b""])), &["ErrorReadingFOM", "2 files"]);
    peer.is_refused(&create(&zipped(&[&vec![b' '; 65 << 20]])), &["more than 64 MB"]);
    assert_eq!(peer.call(&create(&zipped(&[FOM.as_bytes()]))), field(7, &[]));
    let mut federate = Federate::connect(&ConnectOptions::new(rti.address())).unwrap();
    federate.join("zipped", "", &[]).unwrap();
    federate.class("Thing.Cart").unwrap();
}

#[test]
fn every_call_gets_its_own_answer_or_an_exception() {
    let rti = rti();
    let _creator = Member::of(&rti, "creator");
    let mut peer = Peer::connect(&rti);
    peer.call(&field(15, &field(2, b"test")));
    peer.is_refused(&field(81, &[]), &["RTIinternalError", "no ownership management"]);
    peer.is_refused(&[0xFF], &["RTIinternalError", "garbled"]);
    peer.is_refused(&field(5, &[]), &["FederateIsExecutionMember"]);
    for call in (20..=200).chain(1..20) {
        let answer = peer.call(&field(call, &[]));
        let (number, _) = prost::encoding::decode_key(&mut &answer[..]).unwrap();
        assert!(number == 1 || number == call + 1, "call {call} has the answer {number}");
    }
}

#[test]
fn a_bad_frame_ends_its_own_session_and_no_other() {
    let rti = rti();
    let mut bystander = Member::of(&rti, "bystander");
    let out_of_place = [21, 77].map(|kind| words([24, 5, 0, 0, NONE, kind]));
    for bytes in
        [words([3]), words([u32::MAX]), b"GET / HTTP/1.1\r\n".into()].iter().chain(&out_of_place)
    {
        for mut peer in [Peer::reach(&rti), Peer::connect(&rti)] {
            peer.socket.write_all(bytes).unwrap();
            assert_eq!(peer.read(), None);
        }
    }
    for (kind, payload) in [(1, words([2])), (10, words([0, 0]))] {
        let mut peer = Peer::reach(&rti);
        peer.write(kind, &payload);
        assert_eq!(word(&peer.read().unwrap(), 6), 1, "another version, or no such session");
    }
    assert_eq!(bystander.news(), NOTHING);
}

#[test]
fn sequence_numbers_wrap() {
    let rti = rti();
    let mut peer = Peer::connect(&rti);
    for number in [NONE / 3, NONE / 3 * 2, NONE - 1, 0, 1] {
        peer.number = number;
        peer.is_refused(&field(1, &[]), &["AlreadyConnected"]);
    }
}

#[test]
fn scrambled_calls_are_all_answered() {
    let rti = rti();
    let mut bystander = Member::of(&rti, "bystander").timed(0.0);
    bystander.register("t1");
    let mut peer = Peer::connect(&rti);
    peer.call(&field(15, &field(2, b"test")));
    // Small handles are mostly valid ones, so that these calls get past the first checks.
    let handle = || (0..4u32).prop_map(|number| field(1, &words([number])));
    let part = prop_oneof![
        handle(),
        handle().prop_map(|handle| field(1, &handle)),
        handle().prop_map(|handle| field(1, &field(1, &handle))),
        any::<f64>().prop_map(|time| field(1, &time.to_be_bytes())),
        proptest::collection::vec(any::<u8>(), 0..6),
    ];
    let call = (35..143u32, proptest::collection::vec(part, 0..5)).prop_map(|(call, parts)| {
        field(
            call,
            &parts.iter().zip(1..).flat_map(|(part, at)| field(at, part)).collect::<Vec<_>>(),
        )
    });
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let answers = (0..4000).map(|_| peer.call(&call.new_tree(&mut runner).unwrap().current()));
    assert!(answers.filter(|answer| answer[0] != 0x0A).count() > 100, "too few were served");
    drop(peer);
    bystander.federate.class("Thing").unwrap();
}
