use drillmaster_behavior::{Source, Vocabulary};
use drillmaster_report::{Note, Picture, draw_behavior, draw_tree_with};
use proptest::prelude::*;

use crate::reading::*;

fn draw(text: &str) -> Picture {
    let source = Source::parse("", format!("drill 1\n{text}"));
    draw_behavior(source.file().trees().next().unwrap(), &Vocabulary::new(), source.file())
}

/// The tooltip and the left, top, right and bottom of each state, transition and end.
fn boxes(picture: &Picture) -> Vec<(String, [f64; 4])> {
    let document = parse(picture.svg());
    let groups = document.root_element().children().filter(|node| node.has_tag_name("g"));
    let read = |group: roxmltree::Node| {
        let child = |tag: &str| group.children().find(|it| it.has_tag_name(tag)).unwrap();
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|it| length(child("rect"), it));
        (child("title").text().unwrap().to_owned(), [x, y, x + width, y + height])
    };
    groups.map(read).collect()
}

/// The lines, by the boxes that they lead from and to. None of them may pass through a box.
fn lines(picture: &Picture) -> Vec<(usize, usize)> {
    let (document, boxes) = (parse(picture.svg()), boxes(picture));
    let box_at = |(x, y): (f64, f64), slack: f64| {
        boxes.iter().position(|(_, it)| {
            x > it[0] - slack && y > it[1] - slack && x < it[2] + slack && y < it[3] + slack
        })
    };
    let mut ends = Vec::new();
    for path in document.root_element().children().filter(|it| it.attribute("fill") == Some("none"))
    {
        let line = runs(path.attribute("d").unwrap()).concat();
        for pair in line.windows(2) {
            let middle = ((pair[0].0 + pair[1].0) / 2.0, (pair[0].1 + pair[1].1) / 2.0);
            assert_eq!((box_at(pair[0], -0.5), box_at(middle, -0.5)), (None, None));
        }
        ends.extend(box_at(line[0], 0.5).zip(box_at(line[line.len() - 1], 0.5)));
    }
    ends
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, ..seeded() })]

    #[test]
    fn every_transition_leads_where_it_says_and_nothing_overlaps(
        count in 1..31_usize,
        edges in prop::collection::vec((0..99_usize, 0..99_usize, 0..8_usize), 0..60),
    ) {
        // The last list is of those from any state.
        let (mut lists, mut expected) = (vec![String::new(); count + 1], Vec::new());
        for (index, (from, to, kind)) in edges.into_iter().enumerate() {
            let (from, to) = (from % (count + 1), format!("s{}", to % count));
            let (end, to) = match kind {
                0 => ("succeed".to_owned(), "succeed".to_owned()),
                1 => ("fail".to_owned(), "fail".to_owned()),
                2 | 3 => (format!("interrupt {to}"), to),
                _ => (format!("goto {to}"), to),
            };
            let text = format!("when c{index} {end}");
            lists[from] += &format!("{text}\n");
            let from = if from == count { "from any state, tried first".into() } else { format!("s{from}") };
            expected.push((from, text, to));
        }
        let state = |index: usize| format!("state s{index} {{\n{}{} }}\n", "act\n".repeat(1 + index % 3), lists[index]);
        let picture = draw(&format!("network n {{\n{}{} }}", lists[count], (0..count).map(state).collect::<String>()));
        assert_sound(&picture);
        let (boxes, lines) = (boxes(&picture), lines(&picture));
        for (index, (_, a)) in boxes.iter().enumerate() {
            for (_, b) in &boxes[..index] {
                prop_assert!((0..2).any(|axis| a[axis] > b[axis + 2] || b[axis] > a[axis + 2]));
            }
        }
        let named: Vec<(&str, &str)> =
            lines.iter().map(|&(from, to)| (&*boxes[from].0, boxes[to].0.trim_start_matches("to "))).collect();
        prop_assert_eq!(named.len(), 2 * expected.len());
        for (from, text, to) in &expected {
            prop_assert!(named.contains(&(from, text)) && named.contains(&(text, to)), "{text}");
        }
    }
}

#[test]
fn a_loop_runs_down_the_page_and_returns_beside_itself() {
    let picture = draw(
        "network n {
           state a { act  goto b }
           state c { act  when again goto a }
           state b { act  when bored fail  when ready goto c }
         }",
    );
    let order = ["a", "when succeeded", "b", "when ready", "c"].map(|it| place_of(&picture, it).1);
    assert!(order.is_sorted(), "{order:?}");
    let (number, condition) = (place_of(&picture, "2"), place_of(&picture, "when ready"));
    assert!((number.0 - condition.0).abs() < 20.0 && (number.1 - condition.1).abs() < 1.0);
    assert!(!texts(picture.svg(), "text").contains(&"final state".to_owned()));
}

#[test]
fn a_network_inside_a_tree_is_drawn_below_it() {
    let picture = draw("tree t { near  network { state inner { act } } }");
    let written = texts(picture.svg(), "text");
    for text in ["network 1", "network 1 of tree t", "inner", "final state"] {
        assert!(written.contains(&text.to_owned()), "{text} in {written:?}");
    }
}

#[test]
fn a_network_with_notes_is_still_a_graph() {
    let source =
        Source::parse("", "drill 1  network n { state a { one  goto b }  state b { two } }");
    let (file, notes) = (source.file(), [(2, Note::new("70%")), (3, Note::new("unused").dimmed())]);
    let root = &file.trees().next().unwrap().root;
    let picture = draw_tree_with("n", root, &Vocabulary::new(), file, &notes);
    let order =
        ["one", "70%", "when succeeded", "two", "unused"].map(|it| place_of(&picture, it).1);
    assert!(order.is_sorted(), "{order:?}");
}
