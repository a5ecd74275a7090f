//! Parsing and formatting.

use drillmaster_behavior::ast::*;
use drillmaster_behavior::*;

use crate::support::*;
use crate::ticks::FOLLOWER;

pub(crate) const EVERYTHING: &str = r#"# Größe: 追跡
drill 1

body { tick = 0.2 s  count = 3  h = -2 m/s^2 }  // settings
individual "car \"3\"" {
  gap = 8 m
}
feature time_gap(target: entity) = distance / speed
blackboard { alarms: number = 0  last_gap: m = 0 m }

tree follow(
  target: entity,  # whom
  gap: m = 9 m,
  path: choice(direct, trail) = trail
) {
  selector {
    # Rest first.
    sequence { doing(wait) and time_in_action < 10 s  wait }

    @locked @id(far) sequence { distance > 30 m; set alarms = alarms + 1, a }
    sequence { a  (p or q)  is_approaching(20°) }
    -x < 3
    time_gap > 2 s
      and x > 50%
    @learn
    follow(gap: gap, headway: 1.1 s, path: path)
    # The end.
    guard(p) { timeout(2 s) { patrol } }
    reasoner(draw, every: 1 s) { option(g, when: alert) { placeholder("hide") { a } } }
  }
}

shared side { calls: number = 0 }
descriptor morale = low { low  high { bold } }
gauge g = 0.5 { raise(0.1/s, when: p)  mode alert(0.5, until: 0.2) }

network patrol {
  local k: number = 1
  when q fail
  state walk {
    a
    when p set k = 2
      when x > k interrupt rest
    goto rest
  }
  @id(r) state rest { wait }
}
tree patrol for morale: high { b }
"#;

#[test]
fn every_form_parses_checks_and_is_already_formatted() {
    for text in [EVERYTHING, &format!("drill 1\n{FOLLOWER}")] {
        let source = Source::parse("all.drill", text);
        assert_eq!(source.diagnostics(), []);
        assert_eq!(check(source.file(), &VOCABULARY), []);
        assert_eq!(source.formatted(), text);
        assert_eq!(Source::parse("", source.file().to_string()).file(), source.file());
    }
    let source = Source::parse("all.drill", EVERYTHING);
    let sizes: Vec<_> =
        source.file().tree("follow").unwrap().root.children().iter().map(Node::size).collect();
    assert_eq!(sizes, [3, 4, 4, 1, 1, 1, 3, 4]);
    let blocks: Vec<_> =
        source.file().blocks().map(|block| (block.label.as_deref(), block.entries.len())).collect();
    assert_eq!(blocks, [(None, 3), (Some("car \"3\""), 1)]);
}

#[test]
fn a_file_saved_another_way_reads_the_same() {
    let clean = Source::parse("all.drill", EVERYTHING);
    for text in [
        format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n")),
        EVERYTHING.replace('\n', "\r"),
        EVERYTHING.replace("  ", "\t"),
        EVERYTHING.replace(" m", "\u{a0}m"),
        EVERYTHING.trim_end().to_owned(),
    ] {
        let source = Source::parse("all.drill", &text);
        assert_eq!(
            (source.file(), source.diagnostics(), source.text()),
            (clean.file(), &[][..], &*text)
        );
        let name = source.file().tree("follow").unwrap().span;
        assert_eq!(source.position(name), Some((11, 6)));
        assert!(source.render(&[Diagnostic::error(name, "here")]).contains("all.drill:11:6"));
        let expected = if text.contains("\r\n") { &text } else { EVERYTHING };
        assert_eq!(source.formatted(), expected);
    }
}

#[test]
fn formatting_mends_layout_and_keeps_comments_and_groups() {
    let untidy =
        "\n\ndrill   1 tree t ( n : m=3m )\n{ # why  \n\n\ta b\n\n\n#next\nselector{x>- 1 c}\n\n}";
    let tidy =
        "drill 1\ntree t(n: m = 3 m) {  # why\n  a\n  b\n\n  #next\n  selector { x > -1  c }\n}\n";
    assert_eq!(Source::parse("", untidy).formatted(), tidy);
}

#[test]
fn the_parser_keeps_what_it_can_around_errors() {
    let text = "drill 1\ntree t {\n a\n say(,)\n selector { x > }\n b\ntree u { c }";
    let source = Source::parse("", text);
    assert_eq!(source.diagnostics().len(), 3);
    assert_eq!(source.file(), parse("tree t { a  selector {}  b }  tree u { c }").file());
    assert_eq!(source.formatted(), text);
}

#[test]
fn fragments_must_be_whole() {
    assert_eq!(parse_node("@locked a").unwrap().marks, [Mark::new("locked")]);
    assert_eq!(parse_type("km/h"), Ok(Type::Number(Dimension::SPEED)));
    assert!(
        parse_node("a b").is_err()
            && parse_node("selector { ? }").is_err()
            && parse_expr("").is_err()
    );
}
