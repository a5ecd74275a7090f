//! The frames and files in which traffic is captured.

use drillmaster_link::dis::{Capture, CaptureFormat};

use super::{pdu, soldier};

fn state(number: u16) -> Vec<u8> {
    pdu(0.0, soldier(number, "A", 0.0, 0.0))
}

fn udp(contents: &[u8]) -> Vec<u8> {
    let header = [3000, 62040, contents.len() as u16 + 8, 0].map(u16::to_be_bytes);
    [header.as_flattened(), contents].concat()
}

fn ipv4(fragment: u16, contents: &[u8]) -> Vec<u8> {
    let header = [0x4500, contents.len() as u16 + 20, 77, fragment, 0x4011, 0, 10, 1, 10, 2];
    [header.map(u16::to_be_bytes).as_flattened(), contents].concat()
}

/// Big-endian, with nanoseconds.
fn pcap(link: u32, frames: &[Vec<u8>]) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|it| it.to_be_bytes()).collect::<Vec<_>>();
    let mut file = words(&[0xa1b2_3c4d, 0x0002_0004, 0, 0, 65535, link]);
    for frame in frames {
        file.extend(words(&[1_700_000_000, 5, frame.len() as u32, frame.len() as u32]));
        file.extend(frame);
    }
    file
}

fn read(file: &[u8]) -> Capture {
    Capture::read(CaptureFormat::of(file).unwrap(), file, None).unwrap()
}

#[test]
fn every_usual_kind_of_frame_is_opened() {
    let four = ipv4(0, &udp(&state(1)));
    let six = [&[0x60, 0, 0, 0, 0, 152, 17, 64][..], &[0; 32], &udp(&state(1))].concat();
    for (link, header, packet) in [
        (0, vec![2, 0, 0, 0], &four),
        (1, [&[0; 12][..], &[8, 0]].concat(), &four),
        (1, [&[0; 12][..], &[0x81, 0, 0, 5, 0x86, 0xdd]].concat(), &six),
        (101, Vec::new(), &four),
        (113, [&[0; 14][..], &[8, 0]].concat(), &four),
        (276, [&[8, 0][..], &[0; 18]].concat(), &four),
    ] {
        let with_checksum = [&header[..], packet, &[0xee; 4]].concat();
        let capture = read(&pcap(link, &[with_checksum]));
        assert_eq!(
            (capture.messages.len(), capture.oddities.to_string()),
            (1, String::new()),
            "{link}"
        );
    }
    let radio = pcap(127, &[four]);
    assert!(
        Capture::read(CaptureFormat::Pcap, &radio, None).unwrap_err().to_string().contains("127")
    );
}

#[test]
fn fragments_are_joined_in_any_order() {
    let bundle = udp(&(1..=20).flat_map(state).collect::<Vec<_>>());
    let (first, second) = bundle.split_at(1480);
    assert_eq!(read(&pcap(101, &[ipv4(185, second), ipv4(0x2000, first)])).messages.len(), 20);
}

#[test]
fn a_file_that_is_cut_anywhere_gives_its_whole_packets() {
    let file = pcap(101, &[ipv4(0, &udp(&state(1))), ipv4(0, &udp(&state(2)))]);
    for length in 24..file.len() {
        let capture = read(&file[..length]);
        assert_eq!(capture.messages.len(), (length - 24) / 188);
        assert_eq!(capture.oddities.is_empty(), (length - 24) % 188 == 0);
    }
}

#[test]
fn a_log_is_read_past_a_bad_line() {
    let line = |number| {
        let bytes: Vec<i8> = state(number).into_iter().map(|byte| byte as i8).collect();
        format!("[0,0,0,0,59,-102,-54,0],{bytes:?} # EntityStatePdu")
    };
    let log = format!("\u{feff}# Start\r\n{}\r\n[0,0,\r\n\r\n{}", line(1), line(2));
    let capture = read(log.as_bytes());
    assert_eq!((capture.messages.len(), capture.messages[0].time), (2, 1.0));
    assert_eq!(capture.first_bad_line, Some(3));
}
