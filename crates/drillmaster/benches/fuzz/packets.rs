//! Traffic as lines of `SENDER HEX`, and changes to it that keep Protobuf's lengths right.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::bytes;

/// Bytes in the header of a frame of the Federate Protocol.
pub(crate) const HEADER: usize = 24;

pub(crate) fn parse(text: &[u8]) -> Vec<(String, Vec<u8>)> {
    let text = str::from_utf8(text).unwrap();
    text.lines().filter_map(parse_line).collect()
}

fn parse_line(line: &str) -> Option<(String, Vec<u8>)> {
    let (sender, hex) = line.split_once(' ').filter(|it| it.0 != "#")?;
    let digit = |it: u8| if it > b'9' { it - b'a' + 10 } else { it - b'0' };
    Some((
        sender.into(),
        hex.as_bytes().chunks(2).map(|it| digit(it[0]) << 4 | digit(it[1])).collect(),
    ))
}

pub(crate) fn line(sender: &str, packet: &[u8]) -> String {
    format!("{sender} {}\n", packet.iter().map(|it| format!("{it:02x}")).collect::<String>())
}

pub(crate) fn word(frame: &[u8], index: usize) -> Option<u32> {
    frame.get(4 * index..)?.first_chunk().copied().map(u32::from_be_bytes)
}

pub(crate) fn mutate_datagrams(text: &mut Vec<u8>, _: &[u8], random: &mut ChaCha8Rng) {
    mutate_one(text, random, bytes::mutate);
}

pub(crate) fn mutate_frames(text: &mut Vec<u8>, _: &[u8], random: &mut ChaCha8Rng) {
    mutate_one(text, random, |frame, donor, random| {
        // An answer begins with the number of its call.
        let start = if word(frame, 5) == Some(21) { HEADER + 4 } else { HEADER };
        if frame.len() < start || random.random_bool(0.05) {
            return bytes::mutate(frame, donor, random);
        }
        let mut message = frame.split_off(start);
        mutate_message(&mut message, donor, random);
        frame.extend(message);
        let length = frame.len() as u32;
        frame[..4].copy_from_slice(&length.to_be_bytes());
    });
}

fn mutate_one(
    text: &mut Vec<u8>,
    random: &mut ChaCha8Rng,
    change: impl Fn(&mut Vec<u8>, &[u8], &mut ChaCha8Rng),
) {
    let lines = str::from_utf8(text).unwrap().split_inclusive('\n');
    let mut lines: Vec<String> = lines.filter(|it| !it.starts_with('#')).map(Into::into).collect();
    let [at, other] = [(); 2].map(|()| random.random_range(0..lines.len()));
    let [(sender, mut packet), (other_sender, donor)] =
        [at, other].map(|it| parse_line(lines[it].trim_end_matches('\n')).unwrap());
    match random.random_range(0..10) {
        0 if lines.len() > 1 => drop(lines.remove(at)),
        1 => lines.insert(at, lines[other].clone()),
        2 => lines.insert(other, line(&other_sender, &packet)),
        _ => {
            change(&mut packet, &donor, random);
            lines[at] = line(&sender, &packet);
        }
    }
    *text = lines.concat().into_bytes();
}

/// Changes one field, or one within it.
fn mutate_message(message: &mut Vec<u8>, donor: &[u8], random: &mut ChaCha8Rng) {
    let Some(mut fields) = fields(message).filter(|it| !it.is_empty()) else {
        return match (message.len(), random.random_range(0..3)) {
            // Handles are small numbers.
            (4, 0 | 1) => *message = random.random_range(0..24_u32).to_be_bytes().into(),
            (_, 0) => *message = bytes::number(random),
            _ => bytes::mutate(message, donor, random),
        };
    };
    let at = random.random_range(0..fields.len());
    match (random.random_range(0..12), fields[at].0 % 8) {
        (0, _) => drop(fields.remove(at)),
        (1, _) => fields.push(fields[at].clone()),
        (2, wire_type) => fields[at].0 = random.random_range(1..130) * 8 + wire_type,
        (_, 0) => fields[at].1 = varint(*[0, 1, 2, 9, 1 << 31, u64::MAX].choose(random).unwrap()),
        _ => mutate_message(&mut fields[at].1, donor, random),
    }
    message.clear();
    for (key, value) in fields {
        let length = if key % 8 == 2 { varint(value.len() as u64) } else { Vec::new() };
        message.extend([varint(key), length, value].concat());
    }
}

/// The keys and values of a message that has only varints and fields with a length.
fn fields(mut message: &[u8]) -> Option<Vec<(u64, Vec<u8>)>> {
    let mut fields = Vec::new();
    while !message.is_empty() {
        let (key, number) = (take_varint(&mut message)?, take_varint(&mut message)?);
        fields.push(match key % 8 {
            0 if key > 0 => (key, varint(number)),
            2 => (key, message.split_off(..number as usize)?.to_vec()),
            _ => return None,
        });
    }
    Some(fields)
}

fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(10).position(|&byte| byte < 0x80)? + 1;
    let digits = bytes.split_off(..length)?.iter().rev();
    Some(digits.fold(0, |number, digit| number << 7 | u64::from(digit & 0x7f)))
}

fn varint(number: u64) -> Vec<u8> {
    match number {
        0..0x80 => vec![number as u8],
        _ => [vec![number as u8 | 0x80], varint(number >> 7)].concat(),
    }
}
