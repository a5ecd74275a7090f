//! Random edits of the examples, as people save them, change only what they are about.

use std::mem::discriminant;
use std::ops::Range;
use std::path::Path;

use drillmaster_behavior::{Source, check, token_spans};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::WORDS;
use crate::behaviors::head::Head;
use crate::behaviors::operations::{Operation, Place};
use crate::behaviors::outline::{Outline, Part};
use crate::behaviors::shape::Draft;

const ODD: &str = "drill 1 // version
descriptor mood = calm { calm, upset { cross; sad } }
blackboard { alarms: number = 0.0, pace: km/h = 3 kn }
tree odd(target: entity) { selector {
    @locked # mark
    sequence { (distance<.5km) and   # inside
      speed > 1e0 m/s;wait(2.50 s,) }, @id(x) invert{ wait }

    # alone

    network { state a { wait  when done goto b } state b {
    # empty
    } }
  set alarms=alarms+1 } }
model m: bool { if alarms > 2 { true } else { false } }";

/// Each file as it is, and with a comment on every line, tabs, CRLF and a byte order mark.
fn files() -> Vec<String> {
    let sorted = |folder: &Path| {
        let entries = folder.read_dir().into_iter().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths
    };
    let examples = sorted(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples"));
    let paths = examples.iter().flat_map(|folder| sorted(folder));
    let behaviors = paths.filter(|path| path.extension().is_some_and(|it| it == "drill"));
    let mut texts: Vec<_> = behaviors.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert!(texts.len() > 20, "the examples are missing");
    texts.extend([ODD; 8].map(String::from));
    let saved = |text: &String| {
        let line = |(number, line): (usize, &str)| match line {
            "" => "\r\n".to_owned(),
            _ => format!("{} #é{number}\r\n", line.replace("  ", "\t")),
        };
        format!("\u{feff}{}", text.lines().enumerate().map(line).collect::<String>())
    };
    texts.iter().flat_map(|text| [text.clone(), saved(text)]).collect()
}

fn outline(text: &str) -> Outline {
    Outline::of(Source::parse("test", text)).unwrap()
}

#[track_caller]
fn applied(outline: &Outline, operation: &Operation) -> Outline {
    let text = outline.text();
    outline
        .apply(operation, &WORDS)
        .unwrap_or_else(|error| panic!("{operation:?}: {error}\n{text}"))
        .0
}

/// The files here have no `#` or `//` in quoted text.
fn comments<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let start = |line: &str| line.find('#').into_iter().chain(line.find("//")).min();
    let mut all: Vec<_> =
        lines.into_iter().filter_map(|it| Some(it[start(it)?..].trim())).collect();
    all.sort_unstable();
    all
}

/// The numbers of a part's lines, and of the comment lines right above.
fn lines_of(text: &str, part: &Part) -> Range<usize> {
    let [first, last] = [part.span.start, part.span.end].map(|at| text[..at].matches('\n').count());
    let above: Vec<_> = text.lines().take(first).collect();
    let notes = above.iter().rev().take_while(|it| it.trim().starts_with(['#', '/'])).count();
    first - notes..last + 1
}

/// The numbers of the lines on which a new child of `holder` may land among others.
fn lines_around(text: &str, holder: &Part, index: usize) -> Range<usize> {
    let close = holder.braces.map_or(holder.span.end, |braces| braces.end - 1);
    let next = holder.children.get(index).map_or(close, |child| child.span.start);
    let line = text[..next].matches('\n').count();
    line..line + 1
}

fn is_node(part: &Part) -> bool {
    matches!(part.head, Head::Leaf { .. } | Head::Set { .. } | Head::Block { .. })
}

fn draft(part: &Part) -> Draft {
    Draft { head: part.head.clone(), children: part.children.iter().map(draft).collect() }
}

/// An operation that must succeed, with the lines that it may change.
fn random_edit(file: &Outline, dice: &mut ChaCha8Rng) -> Option<(Operation, Vec<Range<usize>>)> {
    let (text, parts) = (file.text(), file.parts());
    let (path, part) = parts.choose(dice).cloned()?;
    let is_alike = |other: &Part| match is_node(part) {
        true => is_node(other),
        false => discriminant(&other.head) == discriminant(&part.head),
    };
    let alike: Vec<_> =
        parts.iter().filter(|it| is_alike(it.1) && !it.0.starts_with(&path)).collect();
    let (other_path, other) = alike.choose(dice)?;
    let (&index, parent) = other_path.split_last()?;
    let place = Place { parent: parent.into(), index: index + dice.random_range(0..2) };
    let (own, there) =
        (lines_of(text, part), lines_around(text, file.part(parent).ok()?, place.index));
    // These must differ from their siblings, or cannot stand just anywhere among them.
    let is_bound = match &part.head {
        Head::Transition { links, .. } => links.is_empty(),
        head => matches!(head, Head::Term { .. } | Head::Setting { .. } | Head::Value { .. }),
    };
    let block = Head::Block { keyword: "retry".into(), arguments: Vec::new() };
    let is_network = matches!(&part.head, Head::Block { keyword, .. } if keyword == "network");
    Some(match dice.random_range(0..8) {
        0 if part.head.name().is_none() && !is_bound => {
            (Operation::Insert { place, draft: draft(part) }, vec![there])
        }
        1 if !is_bound => (Operation::Move { path, place }, vec![own, there]),
        2 if !matches!(part.head, Head::State { .. } | Head::Term { .. }) => {
            (Operation::Remove { paths: vec![path] }, vec![own])
        }
        3 if part.braces.is_none()
            && other.braces.is_none()
            && part.head.name().is_none()
            && !is_bound =>
        {
            let links_nothing =
                matches!(&other.head, Head::Transition { links, .. } if links.is_empty());
            (!links_nothing)
                .then(|| (Operation::Update { path, head: other.head.clone() }, vec![own]))?
        }
        4 if is_node(part) => (Operation::Wrap { path, head: block }, vec![own]),
        5 if is_node(part) && !part.children.is_empty() && !is_network => {
            (Operation::Unwrap { path }, vec![own])
        }
        6 if is_node(part) => {
            let on = dice.random();
            (Operation::Mark { path, name: "locked".into(), argument: None, on }, vec![own])
        }
        7 if !is_bound => {
            let text = text[part.span.range()].to_owned();
            (Operation::Paste { places: vec![place], text }, vec![there])
        }
        _ => return None,
    })
}

#[test]
fn random_edits_keep_comments_and_all_other_lines() {
    let mut count = 0;
    for (seed, text) in (0..).zip(files()) {
        let (mut dice, mut file) = (ChaCha8Rng::seed_from_u64(seed), outline(&text));
        for _ in 0..60 {
            let Some((operation, touched)) = random_edit(&file, &mut dice) else { continue };
            let edited = applied(&file, &operation);
            let (before, after) = (file.text(), edited.text());
            let context = || format!("seed {seed}, {operation:?}\n{before}\n{after}");
            let lines = before.split_inclusive('\n').enumerate();
            let others = lines.filter(|(number, _)| !touched.iter().any(|it| it.contains(number)));
            let others: Vec<_> =
                others.map(|(_, line)| line).filter(|it| !it.trim().is_empty()).collect();
            let mut remaining = after.split_inclusive('\n');
            for line in &others {
                assert!(remaining.any(|it| it.starts_with(line)), "lost {line:?}: {}", context());
            }
            let (old, mut new) = (comments(before.lines()), comments(after.lines()));
            match operation {
                Operation::Remove { .. } => {}
                Operation::Paste { .. } => {
                    assert!(old.iter().all(|it| new.contains(it)), "{}", context())
                }
                _ => assert_eq!(old, std::mem::take(&mut new), "{}", context()),
            }
            if before.contains('\r') {
                assert_eq!(
                    after.matches('\n').count(),
                    after.matches("\r\n").count(),
                    "{}",
                    context()
                );
            }
            (file, count) = (edited, count + 1);
        }
    }
    assert!(count > 1000, "only {count} edits were made");
}

#[test]
fn a_changed_number_changes_no_other_byte() {
    let mut count = 0;
    for (seed, text) in (0..).zip(files()) {
        let (mut dice, file) = (ChaCha8Rng::seed_from_u64(seed), outline(&text));
        let is_number =
            |word: &str| word.parse::<f64>().is_ok() && !word.starts_with(char::is_alphabetic);
        let numbers =
            token_spans(&text).into_iter().skip(2).filter(|it| is_number(&text[it.range()]));
        let numbers: Vec<_> = numbers.filter(|it| !text[..it.start].ends_with('^')).collect();
        for number in numbers.choose_multiple(&mut dice, 12) {
            let holds = |part: &Part| part.heading.range().contains(&number.start);
            let Some((path, _)) = file.parts().into_iter().find(|it| holds(it.1)) else { continue };
            let expected = file.source.replace(*number, &dice.random_range(1..9000).to_string());
            let head = outline(expected.text()).part(&path).unwrap().head.clone();
            if head != file.part(&path).unwrap().head && head.parameters().is_empty() {
                assert_eq!(
                    applied(&file, &Operation::Update { path, head }).text(),
                    expected.text()
                );
                count += 1;
            }
        }
    }
    assert!(count > 200, "only {count} numbers were changed");
}

#[test]
fn a_renamed_file_checks_as_before_and_renames_back() {
    let errors = |file: &Outline| {
        let found = check(file.source.file(), &WORDS).into_iter();
        found.filter(|it| it.is_error()).map(|it| it.message).collect::<Vec<_>>()
    };
    for text in files().iter().step_by(2) {
        let file = outline(text);
        let known = errors(&file);
        // A variable that stands in for a left-out argument, as `target` does, is bound to its name.
        let named = |part: &Part| part.head.name().is_some_and(|name| name != "target");
        for (path, part) in file.parts().into_iter().filter(|it| named(it.1)) {
            let head = part.head.named("fresh_name");
            let renamed = applied(&file, &Operation::Update { path: path.clone(), head });
            assert_eq!(errors(&renamed), known, "after renaming `{}`", part.head);
            let back = applied(&renamed, &Operation::Update { path, head: part.head.clone() });
            assert_eq!(back.text(), text);
        }
    }
}
