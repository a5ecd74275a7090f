use drillmaster_behavior::ast::{Composite, Expr, File, Mark, Node};
use drillmaster_behavior::{Source, Vocabulary, Word, parse_node};
use drillmaster_report::{Note, Page, Picture, draw_tree, draw_tree_with, outline};
use proptest::prelude::*;

use crate::reading::*;

fn any_tree() -> impl Strategy<Value = Node> {
    let leaf = (any_text(), any::<bool>()).prop_map(|(text, is_locked)| {
        let mut node = Node::leaf(Expr::text(text));
        node.marks.extend(is_locked.then(|| Mark::new("locked")));
        node
    });
    leaf.prop_recursive(5, 40, 3, |child| {
        prop::collection::vec(child, 0..4)
            .prop_map(|nodes| Node::composite(Composite::Selector, nodes))
    })
}

/// An attribute of each node's box, in the order written.
fn boxes(picture: &Picture, attribute: &str) -> Vec<String> {
    let document = parse(picture.svg());
    let groups = document.descendants().filter(|node| node.has_tag_name("g"));
    let boxes = groups.flat_map(|group| group.children()).filter(|node| node.has_tag_name("rect"));
    boxes.map(|node| node.attribute(attribute).unwrap_or("").to_owned()).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_layout_loses_or_overlaps_nodes(root in any_tree(), text in any_text(), at in 0..9_usize) {
        let notes = [(at, Note::new(&text).dimmed())];
        let picture = draw_tree_with(&text, &root, &Vocabulary::new(), &File::default(), &notes);
        assert_sound(&picture);
        let html = Page::new("").picture("", picture.clone()).finish().html;
        for document in [parse(picture.svg()), parse(&html)] {
            for svg in document.descendants().filter(|node| node.has_tag_name("svg")) {
                let boxes: Vec<[f64; 4]> = (svg.descendants())
                    .filter(|node| node.has_tag_name("rect") && node.parent().unwrap().has_tag_name("g"))
                    .map(|node| ["x", "y", "width", "height"].map(|name| length(node, name)))
                    .collect();
                prop_assert_eq!(boxes.len(), root.size());
                for (index, a) in boxes.iter().enumerate() {
                    for b in &boxes[..index] {
                        let apart = |i: usize| a[i] > b[i] + b[i + 2] || b[i] > a[i] + a[i + 2];
                        prop_assert!(apart(0) || apart(1));
                    }
                }
            }
        }
    }
}

#[test]
fn conditions_actions_and_subtrees_look_different() {
    let mut vocabulary = Vocabulary::new();
    vocabulary.action(Word::new("go"));
    let source =
        Source::parse("", "drill 1 tree a { sequence { near go b set n = 1 } } tree b { go }");
    let file = source.file();
    let fills = boxes(&draw_tree("", &file.tree("a").unwrap().root, &vocabulary, file), "fill");
    assert_eq!(fills[..4].iter().collect::<std::collections::BTreeSet<_>>().len(), 4);
    assert_eq!(fills[4], fills[2]);
}

#[test]
fn a_dimming_note_covers_its_branch_and_no_more() {
    let root = parse_node("selector { sequence { a b } c }").unwrap();
    let notes =
        [(1, Note::new("never ran").dimmed()), (4, Note::new("always")), (9, Note::new("x"))];
    let picture = draw_tree_with("", &root, &Vocabulary::new(), &File::default(), &notes);
    let is_dimmed: Vec<_> =
        boxes(&picture, "stroke-dasharray").iter().map(|it| !it.is_empty()).collect();
    assert_eq!(is_dimmed, [false, true, true, true, false]);
    assert_eq!(place_of(&picture, "always").0, place_of(&picture, "c").0);
}

#[test]
fn a_wide_tree_runs_from_left_to_right() {
    let root = parse_node(&format!("selector {{ first {} last }}", "leaf ".repeat(500))).unwrap();
    let picture = draw_tree("", &root, &Vocabulary::new(), &File::default());
    assert!(length(parse(picture.svg()).root_element(), "width") < 900.0);
    assert!(place_of(&picture, "first").1 < place_of(&picture, "last").1);
}

#[test]
fn an_outline_joins_children_to_their_parents() {
    let root = parse_node("selector { @locked sequence { a b(2 m) } sequence { c } }").unwrap();
    let lines = [
        "selector",
        "├── @locked sequence",
        "│   ├── a",
        "│   └── b(2 m)",
        "└── sequence",
        "    └── c",
    ];
    assert_eq!(outline(&root).lines().collect::<Vec<_>>(), lines);
}

#[test]
fn a_long_title_is_shown_whole() {
    let parameters = Vec::from_iter((1..=20).map(|number| format!("threshold_{number}: m/s")));
    let title = format!("tree follow({})", parameters.join(", "));
    let root = parse_node("wait").unwrap();
    let picture = draw_tree(&title, &root, &Vocabulary::new(), &File::default());
    let document = parse(picture.svg());
    let lines = document.descendants().filter(|node| node.attribute("font-size") == Some("15"));
    assert_eq!(Vec::from_iter(lines.filter_map(|node| node.text())).join(" "), title);
}
