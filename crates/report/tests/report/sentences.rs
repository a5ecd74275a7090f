use drillmaster_behavior::{Source, check};
use drillmaster_report::{Page, body_in_words, tree_in_words};
use drillmaster_world::{Body, vocabulary};

/// The sentences for the trees of a file, indented by their depth.
#[track_caller]
fn assert_reads(trees: &str, expected: &[&str]) {
    let source = Source::parse("test.drill", format!("drill 1\n{trees}"));
    let (file, vocabulary) = (source.file(), vocabulary());
    assert!(!source.has_errors() && !check(file, &vocabulary).iter().any(|it| it.is_error()));
    let sentences = tree_in_words(file.trees().next().unwrap(), &vocabulary, file);
    let lines: Vec<_> = sentences.iter().map(|it| "  ".repeat(it.depth) + &it.text).collect();
    assert_eq!(lines, expected);

    let html = Page::new("").sentences(&sentences).finish().html;
    let main = &html[html.find("<main>").unwrap()..html.find("</body>").unwrap()];
    let document = roxmltree::Document::parse(main).unwrap();
    let items = document.descendants().filter(|node| node.has_tag_name("li"));
    let depths = items.map(|item| item.ancestors().filter(|it| it.has_tag_name("ul")).count() - 1);
    assert!(depths.eq(sentences.iter().map(|it| it.depth)));
}

#[test]
fn a_selector_reads_as_if_and_otherwise() {
    assert_reads(
        "tree t(target: entity) { selector {
          sequence { selector { is_approaching(20 deg) is_within(30 m) } turn_to_target }
          move_to_target } }",
        &[
            "If the target is coming this way, to within 20°, or the target is within 30 m, stand and face the target.",
            "Otherwise, move to the target.",
        ],
    );
}

#[test]
fn memory_and_denials_read_naturally() {
    assert_reads(
        "tree t(target: entity) { selector {
          sequence { doing(turn_to_target)  time_in_action < 10 s  wait(2 s) }
          sequence { not (doing(move_toward) or is_within(5 m))  move_away(1 m/s)  wait }
          sequence { doing(move_toward(3 m/s)) and (speed >= 1 m/s or not known(distance))  wait }
        } }",
        &[
            "If it is already standing and facing the target and the time spent in its present action is less than 10 s, stand still (duration: 2 s).",
            "Otherwise, if it is not moving toward the target and the target is not within 5 m, move away from the target at 1 m/s; then stand still.",
            "Otherwise, if it is already moving toward the target at 3 m/s, and either its own speed is at least 1 m/s or the distance to the target is not known, stand still.",
        ],
    );
}

#[test]
fn subtrees_are_written_in_place_with_their_arguments() {
    assert_reads(
        r#"tree follow(target: entity, gap: m = 9 m) { selector { close(2 * (gap + 1 m))  follow(gap, path: trail) } }
        tree close(beyond: m, target: entity) {
          distance > beyond
          selector { sequence { time_gap > 20 s  move_to_target }  sequence { is_within(50 m)  wait } }
        }
        feature time_gap(target: entity) = distance / speed"#,
        &[
            "If the distance to the target is more than 2 times (9 m plus 1 m):",
            "  If the time gap (the distance to the target divided by its own speed) is more than 20 s, move to the target.",
            "  Otherwise, if the target is within 50 m, stand still.",
            "  If none of these applies, go on to the next “otherwise”.",
            "Otherwise, follow the target, keeping 9 m plus 1 s behind it (path: trail).",
        ],
    );
}

#[test]
fn states_guards_and_loops_are_introduced() {
    assert_reads(
        "network t(target: entity) {
          state chase { guard(distance > 9 m) { move_to_target }  when is_within(10 m) goto rest }
          state rest { retry(2) { wait }  goto chase }
        }",
        &[
            "Be in one of these states, the first to begin with:",
            "  In “chase”:",
            "    If the distance to the target is more than 9 m, for as long as that holds:",
            "      Move to the target.",
            "    When the target is within 10 m, change to “rest”.",
            "  In “rest”:",
            "    Try this up to 2 times:",
            "      Stand still.",
            "    When that is done, change to “chase”.",
        ],
    );
}

#[test]
fn things_done_at_once_stand_apart() {
    assert_reads(
        "tree t(target: entity, chief: entity) { parallel(2) {
          selector { sequence { is_within(5 m)  wait }  move_to_target(chief)  true }
          sequence { wait  repeat { turn_to_target } }
          is_within(9 m)
        } }",
        &[
            "Do these at once, until 2 have succeeded:",
            "  The first of these that works:",
            "    If the target is within 5 m, stand still.",
            "    Otherwise, move to the chief.",
            "    If that fails, carry on all the same.",
            "  In this order:",
            "    First stand still.",
            "    Then, again and again:",
            "      Stand and face the target.",
            "  Check that the target is within 9 m.",
        ],
    );
}

#[test]
fn a_reasoner_says_how_it_chooses() {
    assert_reads(
        "tree t(target: entity) { reasoner(inertia: 20%) {
          option(distance / 9 m, when: not is_within(2 m)) { move_to_target }  option(1) { wait }
        } }",
        &[
            "Take the one of these that scores highest, favoring the last choice by 20%:",
            "  Scoring “distance / 9 m”, if the target is not within 2 m:",
            "    Move to the target.",
            "  Scoring “1”:",
            "    Stand still.",
        ],
    );
}

#[test]
fn a_body_mentions_only_the_limits_that_it_has() {
    assert_eq!(
        body_in_words(&Body::default(), true),
        "It decides every 2 s and has a usual speed of 1.5 m/s."
    );
    assert_eq!(
        body_in_words(&Body { tick: 0.1, max_speed: 23.0, delay: 0.4, ..Body::default() }, false),
        "It decides every 0.2 s, never exceeds 23 m/s and reacts after 0.4 s."
    );
}
