//! Changes to text that mostly keep its syntax: to tokens, lines, brackets and XML elements.

use std::ops::Range;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

const LARGEST: usize = 256 << 10;
const NUMBERS: &str = "0 0 1 -1 2 3 0.5 -0.0 0.001 64 65 90 180 256 360 1000 65536 9999999 \
    2147483648 4294967296 9223372036854775807 18446744073709551616 1e-9 1e-320 1e9 1e18 -1e18 \
    1e99 1e308 1e999 nan inf -inf";
const ODDITIES: [&str; 30] = [
    "", " ", "\n", "\r", "\t", "\0", "\"", "'", "\\", ",", ";", ":", ".", "-", "=", "#", "&", "<",
    "{", "(", "[", "é", "İ", "🙂", "\u{feff}", "\u{2028}", "\u{a0}", "\u{301}", "&#0;", "%",
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Word,
    Quoted,
    Line,
    Group,
}

pub(crate) fn mutate(bytes: &mut Vec<u8>, donor: &[u8], random: &mut ChaCha8Rng) {
    use Kind::*;
    let kinds = [Number, Number, Number, Word, Word, Word, Quoted, Line, Line, Group, Group];
    let kind = *kinds.choose(random).unwrap();
    let own = pieces(bytes, kind);
    let Some(piece) = own.choose(random).cloned().filter(|_| random.random_bool(0.98)) else {
        return crate::bytes::mutate(bytes, donor, random);
    };
    let old = bytes[piece.clone()].to_vec();
    let new = match (kind, random.random_range(0..20)) {
        (_, 0) => {
            let (head, tail) = old.split_at(random.random_range(0..=old.len()));
            [head, ODDITIES.choose(random).unwrap().as_bytes(), tail].concat()
        }
        (_, 1) | (Line | Group, 2..=4) => Vec::new(),
        (Line | Group, 5..=7) => old.repeat(2),
        (Line | Group | Word, 8) => old.repeat(many(old.len(), random)),
        (Group, 9) => nested(bytes, &own, &piece, random),
        (Number, 2..=16) => {
            NUMBERS.split(' ').collect::<Vec<_>>().choose(random).unwrap().bytes().collect()
        }
        (Line, 9..=15) => [&old[..], any(donor, kind, random)].concat(),
        _ if random.random() => any(donor, kind, random).to_vec(),
        _ => bytes[own.choose(random).unwrap().clone()].to_vec(),
    };
    // A name that changes everywhere still refers to something, and a column keeps its unit.
    let is_everywhere = matches!(kind, Word | Number) && new.len() < 40 && random.random_bool(0.1);
    let same =
        own.into_iter().filter(|it| *it == piece || is_everywhere && bytes[it.clone()] == old);
    for range in same.collect::<Vec<_>>().into_iter().rev().take(200) {
        bytes.splice(range, new.iter().copied());
    }
    bytes.truncate(LARGEST);
}

fn many(length: usize, random: &mut ChaCha8Rng) -> usize {
    (*[3, 3, 10, 10, 70, 99, 300, 5000].choose(random).unwrap()).min(LARGEST / 2 / length.max(1))
}

/// A group, many times within itself at the place of one of its parts.
fn nested(
    bytes: &[u8],
    groups: &[Range<usize>],
    outer: &Range<usize>,
    random: &mut ChaCha8Rng,
) -> Vec<u8> {
    let inner = groups.iter().find(|it| outer.start < it.start && it.end < outer.end);
    let inner = inner.cloned().unwrap_or(outer.start + 1..outer.end - 1);
    let (head, tail) = (&bytes[outer.start..inner.start], &bytes[inner.end..outer.end]);
    let depth = many(head.len() + tail.len(), random);
    [&head.repeat(depth), &bytes[inner], &tail.repeat(depth)].concat()
}

fn any<'a>(text: &'a [u8], kind: Kind, random: &mut ChaCha8Rng) -> &'a [u8] {
    pieces(text, kind).choose(random).map_or(&[], |piece| &text[piece.clone()])
}

fn pieces(text: &[u8], kind: Kind) -> Vec<Range<usize>> {
    if kind == Kind::Group {
        return if text.starts_with(b"<") { elements(text) } else { brackets(text) };
    }
    let (mut pieces, mut start) = (Vec::new(), 0);
    while let Some(&first) = text.get(start) {
        let until = |ends: fn(&u8) -> bool| {
            text[start + 1..].iter().position(ends).map_or(text.len(), |at| start + 1 + at)
        };
        let (found, end) = match (kind, first) {
            (Kind::Line, b'\n') => (kind, start + 1),
            (Kind::Line, _) => (kind, text.len().min(until(|it| *it == b'\n') + 1)),
            (Kind::Quoted, b'"') => (kind, text.len().min(until(|it| *it == b'"') + 1)),
            (_, b'0'..=b'9') => (Kind::Number, until(|it| !matches!(it, b'0'..=b'9' | b'.'))),
            (_, b'a'..=b'z' | b'A'..=b'Z') => {
                (Kind::Word, until(|it| !it.is_ascii_alphanumeric() && *it != b'_'))
            }
            _ => (Kind::Group, start + 1),
        };
        if found == kind {
            pieces.push(start..end);
        }
        start = end;
    }
    pieces
}

/// Each with the word before it.
fn brackets(text: &[u8]) -> Vec<Range<usize>> {
    let (mut open, mut groups) = (Vec::new(), Vec::new());
    for (at, byte) in text.iter().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => {
                let before = text[..at].strip_suffix(b" ").unwrap_or(&text[..at]);
                let word = before.iter().rposition(|it| !it.is_ascii_lowercase() && *it != b'_');
                open.push(word.map_or(at, |word| word + 1));
            }
            b')' | b']' | b'}' => groups.extend(open.pop().map(|start| start..at + 1)),
            _ => {}
        }
    }
    groups
}

fn elements(text: &[u8]) -> Vec<Range<usize>> {
    let (mut open, mut groups, mut tag) = (Vec::new(), Vec::new(), None);
    for (at, &byte) in text.iter().enumerate() {
        if byte == b'<' {
            tag = Some(at);
        } else if let Some(start) = tag.take_if(|_| byte == b'>') {
            match text[start..at] {
                [_, b'/', ..] => groups.extend(open.pop().map(|start| start..at + 1)),
                [_, b'?' | b'!', ..] | [.., b'/'] => groups.push(start..at + 1),
                _ => open.push(start),
            }
        }
    }
    groups
}
