//! Edits change only what they touch: bytes and node ids alike.

use std::collections::BTreeSet;

use drillmaster_behavior::ast::ExprKind;
use drillmaster_behavior::*;

use crate::support::*;

#[test]
fn changing_one_number_in_500_commented_nodes_changes_one_line_and_can_be_undone() {
    let rule =
        |n| format!("\t# règle {n}\r\n  sequence {{ x>{n}.50 ;a  // odd\r\n    b }}\r\n\r\n");
    let rules: String = (0..125).map(rule).collect();
    let text = format!("\u{feff}drill 1\r\ntree t {{ selector {{\r\n{rules}}} }}");
    let source = Source::parse("big.drill", &text);
    let root = &source.file().tree("t").unwrap().root;
    assert_eq!((root.size(), source.text()), (501, &*text));

    let mut span = Span::default();
    root.visit(&mut |expr| {
        if matches!(expr.kind, ExprKind::Number { value: 77.5, .. }) {
            span = expr.span;
        }
    });
    let edited = source.replace(span, "3");
    assert_eq!(edited.text(), text.replace("x>77.50", "x>3"));
    assert!(!edited.has_errors() && edited.file() != source.file());
    let undone = edited.replace(Span { end: span.start + 1, ..span }, &text[span.range()]);
    assert_eq!(undone.text(), text);
}

/// The ids of the actions that one tick runs.
fn action_ids(items: &str) -> Vec<NodeId> {
    let (behavior, mut host) = (load(items), Script::new("p=1"));
    host.tick(&behavior, &mut behavior.new_state());
    host.nodes
}

#[test]
fn ids_survive_edits_elsewhere() {
    let ids = |items| parse(items).file().tree("t").unwrap().node_ids();
    let before = ids("tree t { a  sequence { say(1) b }  c }");
    let after = ids(
        "tree new { a }  tree t { sequence { p }  selector { @locked sequence { say(1) b } } }",
    );
    assert_eq!(before[2..5], after[4..7]);
    assert_eq!(
        action_ids("tree t { a  sequence { say(1) b }  c }"),
        [1, 3, 4, 5].map(|n| before[n])
    );
}

#[test]
fn a_marked_id_survives_edits_to_the_node_itself() {
    assert_eq!(action_ids("tree t { @id(it) say(1) }"), action_ids("tree t { p  @id(it) say(2) }"));
    assert_ne!(action_ids("tree t { say(1) }"), action_ids("tree t { say(2) }"));
}

#[test]
fn equal_leaves_and_repeated_subtrees_have_different_ids() {
    let ids = action_ids("tree t { a a u u }  tree u { a a v v }  tree v { a }");
    assert_eq!(ids.iter().collect::<BTreeSet<_>>().len(), 10);
}
