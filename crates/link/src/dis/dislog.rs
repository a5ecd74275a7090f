//! The plain-text logs of Open-DIS. A line is two lists of signed bytes: the nanoseconds since the
//! start, and a datagram.

/// Whether the first line that is no comment starts as one of a log.
pub(super) fn recognizes(bytes: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 16)]);
    head.contains("ENCODING_PLAINTEXT") && head.trim_start_matches('\u{feff}').starts_with('#')
        || lines(&head).next().and_then(|line| time(line.1)).is_some()
}

/// The lines that are neither blank nor comments, with their numbers.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
    let lines =
        (1..).zip(lines).flat_map(|(number, line)| line.split('\r').map(move |it| (number, it)));
    let lines = lines.map(|(number, line)| (number, line.trim()));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// A line's seconds and datagram.
pub(super) fn entry(line: &str) -> Option<(f64, Vec<u8>)> {
    let (seconds, rest) = time(line)?;
    Some((seconds, list(rest.trim_start().strip_prefix(',')?)?.0))
}

fn time(line: &str) -> Option<(f64, &str)> {
    let (bytes, rest) = list(line)?;
    Some((i64::from_be_bytes(bytes.try_into().ok()?) as f64 / 1e9, rest))
}

/// The bytes between brackets, and what follows them.
fn list(text: &str) -> Option<(Vec<u8>, &str)> {
    let (list, rest) = text.trim_start().strip_prefix('[')?.split_once(']')?;
    let byte = |word: &str| word.trim().parse::<i16>().ok().filter(|it| (-128..256).contains(it));
    Some((list.split(',').map(|word| Some(byte(word)? as u8)).collect::<Option<_>>()?, rest))
}
