//! Changes a head by the fewest tokens, so that its author's spelling, spacing and comments stay.

use std::ops::Range;

use drillmaster_behavior::{Span, token_spans};

use super::lines::has_line_end;

/// Past this many pairs of tokens, all between the first and the last difference is replaced.
const MOST_PAIRS: usize = 1 << 20;

struct Tokens<'a> {
    text: &'a str,
    spans: Vec<Span>,
    /// What each says: `0.50` and `.5` say the same.
    words: Vec<String>,
}

impl<'a> Tokens<'a> {
    fn of(text: &'a str) -> Self {
        let spans = token_spans(text);
        let word = |span: &Span| match (&text[span.range()], text[span.range()].parse::<f64>()) {
            (word, Ok(number)) if !word.starts_with(char::is_alphabetic) => number.to_string(),
            (word, _) => word.into(),
        };
        Self { text, words: spans.iter().map(word).collect(), spans }
    }

    /// The bytes before the token at `index`, back to the token before.
    fn gap(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |before| self.spans[before].end);
        start..self.spans.get(index).map_or(self.text.len(), |span| span.start)
    }

    fn spacing(&self, index: usize) -> &'a str {
        &self.text[self.gap(index)]
    }
}

/// Does to `written` what turns `before` into `after`, where `before` is `written` as the editor
/// would spell it. The caller checks that the result says what `after` does.
pub(super) fn patch(written: &str, before: &str, after: &str) -> Option<String> {
    let [written, before, after] = [written, before, after].map(Tokens::of);
    let mut places = vec![None; before.words.len()];
    for (index, place) in common(&before.words, &written.words) {
        places[index] = Some(place);
    }
    let spacing = |place: usize, old: usize, new: usize| {
        let (own, old, new) = (written.spacing(place), before.spacing(old), after.spacing(new));
        if old == new || (has_line_end(own) && !new.is_empty()) { own } else { new }
    };
    let (mut text, mut copied, mut next) = (String::new(), 0, (0, 0));
    let ends = (before.words.len(), after.words.len());
    for kept in common(&before.words, &after.words).into_iter().chain([ends]) {
        let (old, new) = (next.0..kept.0, next.1..kept.1);
        next = (kept.0 + 1, kept.1 + 1);
        if old.is_empty() && new.is_empty() {
            continue;
        }
        let gone = place_of(&places, old.clone(), written.words.len());
        text += written.text.get(copied..written.gap(gone.start).start)?;
        text += spacing(gone.start, old.start, new.start);
        if !new.is_empty() {
            text += &after.text[after.spans[new.start].start..after.spans[new.end - 1].end];
            text += match gone.is_empty() {
                true => after.spacing(new.end),
                false => spacing(gone.end, old.end, new.end),
            };
        }
        copied = written.gap(gone.end).end;
    }
    Some(text + &written.text[copied..])
}

/// The written tokens that stand for a run of tokens in the editor's spelling.
fn place_of(places: &[Option<usize>], run: Range<usize>, count: usize) -> Range<usize> {
    let earliest = places[..run.start].iter().flatten().last().map_or(0, |place| place + 1);
    let latest = places[run.end..].iter().flatten().next().copied().unwrap_or(count);
    match places[run] {
        [] => earliest..earliest,
        ref run => run[0].unwrap_or(earliest)..run[run.len() - 1].map_or(latest, |place| place + 1),
    }
}

/// The indices in each list of a longest common subsequence.
fn common(one: &[String], other: &[String]) -> Vec<(usize, usize)> {
    let front = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let (one, other) = (&one[front..], &other[front..]);
    let back = one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
    let (rows, columns) = (one.len() - back, other.len() - back);
    let mut pairs: Vec<_> = (0..front).map(|index| (index, index)).collect();
    if rows.saturating_mul(columns) <= MOST_PAIRS {
        let mut longest = vec![vec![0_u16; columns + 1]; rows + 1];
        for row in (0..rows).rev() {
            for column in (0..columns).rev() {
                longest[row][column] = match one[row] == other[column] {
                    true => longest[row + 1][column + 1] + 1,
                    false => longest[row + 1][column].max(longest[row][column + 1]),
                };
            }
        }
        let (mut row, mut column) = (0, 0);
        while row < rows && column < columns {
            // Passing over a token where that costs nothing keeps neighbors in their own roles:
            // from `5, 7` to `7, 9`, both numbers change and the comma stays.
            let best = longest[row][column];
            if one[row] == other[column] {
                pairs.push((front + row, front + column));
                (row, column) = (row + 1, column + 1);
            } else if longest[row + 1][column + 1] == best {
                (row, column) = (row + 1, column + 1);
            } else if longest[row + 1][column] == best {
                row += 1;
            } else {
                column += 1;
            }
        }
    }
    pairs.extend((0..back).map(|index| (front + rows + index, front + columns + index)));
    pairs
}
