use drillmaster_behavior::ast::Expr;
use drillmaster_exchange::{from_xml, to_btcpp};
use proptest::prelude::*;

use crate::{checked, try_import, vocabulary};

fn export(text: &str) -> String {
    to_btcpp(&checked(text), &vocabulary()).unwrap().text
}

fn import(xml: &str) -> String {
    checked(&try_import(xml).unwrap().text).text().to_owned()
}

fn document(nodes: &str) -> String {
    format!("<root BTCPP_format='4'><BehaviorTree ID='Main'>{nodes}</BehaviorTree></root>")
}

/// The elements below each `<name>`, as another parser reads them.
fn below(xml: &str, name: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap_or_else(|error| panic!("{error}\n{xml}"));
    let inside =
        document.descendants().filter(|it| it.has_tag_name(name)).flat_map(|it| it.descendants());
    let describe = |it: roxmltree::Node<'_, '_>| {
        let ports: Vec<_> = it.attributes().map(|port| (port.name(), port.value())).collect();
        format!(
            "{} {} {ports:?} {}",
            it.ancestors().count(),
            it.tag_name().name(),
            it.text().unwrap_or("").trim()
        )
    };
    inside.filter(|it| it.is_element()).map(describe).collect()
}

fn code(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    lines.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_element_becomes_the_node_that_does_the_same_and_comes_back() {
    for (xml, node) in [
        ("<Sequence name='a b'><X/></Sequence>", "sequence {"),
        ("<Control ID='Fallback'><Condition ID='X' k='{v}'/></Control>", "selector {"),
        ("<ReactiveFallback><X/></ReactiveFallback>", "reactive_selector {"),
        ("<SequenceWithMemory><X/></SequenceWithMemory>", "persistent_sequence {"),
        ("<Inverter><AlwaysFailure/></Inverter>", "invert { false }"),
        ("<ForceSuccess><AlwaysFailure/></ForceSuccess>", "selector { false true }"),
        ("<Delay delay_msec='50'><AlwaysSuccess/></Delay>", "sequence { wait(50 ms) true }"),
        ("<Sleep msec='50'/>", "wait(50 ms)"),
        ("<Repeat num_cycles='-1'><X/></Repeat>", "repeat {"),
        ("<RetryUntilSuccessful num_attempts='3'><X/></RetryUntilSuccessful>", "retry(3) {"),
        ("<Timeout msec='1500'><X/></Timeout>", "timeout(1500 ms) {"),
        ("<Parallel><X/><Y/></Parallel>", "parallel {"),
        ("<Parallel failure_count='-1' success_count='1'><X/><Y/></Parallel>", "parallel(1) {"),
        ("<go pace='2.50' name_='' target='{target}'/>", "go(2.5 m/s, target: target)"),
        // These differ from our nearest node.
        (
            "<Parallel success_count='1'><X/><Y/></Parallel>",
            "placeholder(\"Parallel success_count='1'\") {",
        ),
        ("<Repeat num_cycles='{n}'><X/></Repeat>", "placeholder(\"Repeat"),
        ("<Timeout msec='0'><X/></Timeout>", "placeholder(\"Timeout"),
        ("<Sequence _skipIf='a &lt; 1'><X/></Sequence>", "placeholder(\"Sequence"),
        ("<SubTree ID='Main'/>", "placeholder(\"SubTree"),
        // These only look like our words.
        ("<go pace='{speed}'/>", "placeholder(\"go"),
        ("<log/>", "placeholder(\"log\")"),
        ("<distance/>", "placeholder(\"distance\")"),
        ("<option><X/></option>", "placeholder(\"option\")"),
    ] {
        let text = import(&document(xml));
        assert!(code(&text).contains(&format!("{{ {node}")), "{xml}\n{text}");
        assert_eq!(
            below(&export(&text), "BehaviorTree"),
            below(&document(xml), "BehaviorTree"),
            "{text}"
        );
    }
}

const GROOT: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- xml: <Not kept/> -->
<root BTCPP_format="4" main_tree_to_execute="main-tree">
  <include path="lost.xml"/>
  <BehaviorTree ID="wait" _description="opens &quot;it&quot;"><Open door="{d}"/></BehaviorTree>
  <BehaviorTree ID="main-tree">
    <Sequence>
      <!-- first this -->
      <SubTree ID="wait" d="{front}" _autoremap="true"/>
      <SubTree ID="Lost"/>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Open" editable="true"><output_port name="door" default="{x}">A &lt;door&gt;
      of two lines</output_port></Action>
  </TreeNodesModel>
</root>"#;

#[test]
fn subtrees_models_and_comments_survive() {
    let translation = try_import(GROOT).unwrap();
    assert!(translation.notes[0].contains("lost.xml is not included"));
    let source = checked(&translation.text);
    assert_eq!(
        source.file().trees().map(|it| &*it.name).collect::<Vec<_>>(),
        ["main_tree", "wait_2"]
    );
    assert_eq!(source.formatted(), source.text());
    let xml = export(source.text());
    for name in ["Sequence", "Open", "TreeNodesModel", "include"] {
        assert_eq!(below(&xml, name), below(GROOT, name));
    }
    assert!(
        xml.contains("<!-- first this -->") && xml.contains("main_tree_to_execute=\"main-tree\"")
    );
    assert_eq!(export(&import(&xml)), xml);
}

#[test]
fn an_edit_counts_for_more_than_what_was_kept() {
    let text = import(&document("<Repeat name='laps' num_cycles='03'><X/></Repeat>"));
    assert!(
        export(&text.replace("repeat(3)", "repeat(4)"))
            .contains("<Repeat num_cycles=\"4\" name=\"laps\">")
    );
}

#[test]
fn includes_are_followed_once_and_scripts_are_read_as_they_are_written() {
    let main = "<root BTCPP_format='4'><include path='lib/a.xml'/><BehaviorTree ID='M'><SubTree ID='A'/></BehaviorTree></root>";
    let library = "<root><include path='a.xml'/><BehaviorTree ID='A'><Script code='x := a<b && c>d'/></BehaviorTree></root>";
    let read = |path: &std::path::Path| {
        if path.ends_with("lib/a.xml") { Ok(library.to_owned()) } else { Err(String::new()) }
    };
    let text = from_xml(main, &read, &vocabulary()).unwrap().text;
    assert!(code(&text).contains("tree M { A }"), "{text}");
    assert_eq!(below(&export(&text), "Script"), [r#"4 Script [("code", "x := a<b && c>d")] "#]);
}

#[test]
fn a_file_of_ours_comes_back_whole() {
    let text = r#"drill 1
        blackboard { seen: bool = false }
        tree wait(target: entity, gap: m = 9 m) {
          @locked @id(top) reactive_selector {
            sequence { distance > 2 * gap or seen  set seen = true  go(3 m/s, run) }
            cooldown(2 s) { is_near }
            reasoner(inertia: 0.5) { option(1 m / distance, when: seen) { close(gap / 2) } }
            parallel(1) { patrol  wait(1 s)  network { state a { go } } }
            placeholder("wait", returns: running)
            placeholder("clear the rooms") { repeat(if(seen, 1, 2)) { go(name: run) } }
            sequence {}
          }
        }
        tree close(range: m, target: entity) { is_within(range) }
        network patrol(target: entity) { state a { go  goto a } }
        feature is_near(target: entity) = distance < 5 m
        individual "a --> b & \"c\"" { gap = 1 m }"#;
    let xml = export(text);
    assert_eq!(checked(&import(&xml)).file(), checked(text).file(), "{xml}");
    let models = below(&xml, "TreeNodesModel").join("\n");
    for model in [
        r#"Condition [("ID", "is_within")]"#,
        r#"[("name", "range"), ("type", "double")] in m"#,
        r#"Decorator [("ID", "cooldown")]"#,
    ] {
        assert!(models.contains(model), "{models}");
    }
}

#[test]
fn a_guard_is_a_reactive_sequence_and_a_lost_comment_costs_no_node() {
    let xml = export("drill 1 tree t(target: entity) { guard(is_within(1 km)) { go  wait } }");
    let text = import(&xml[xml.find("<root").unwrap()..]);
    assert!(code(&text).ends_with("tree t(target: entity) { reactive_sequence { is_within(1000 m) sequence { go wait } } }"), "{text}");
}

#[test]
fn a_tree_without_parameters_is_given_none() {
    let text = "drill 1 tree t { distance(none) > 1 m }";
    assert_eq!(checked(&import(&export(text))).file(), checked(text).file());
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    for (xml, line, cause) in [
        ("<root>\n<BehaviorTree>\n</root>", 3, "broken"),
        ("<root>\n<BehaviorTree ID='a' ID='b'/></root>", 2, "broken"),
        ("<root>\n<a>", 2, "ends inside <a>"),
        ("<root/>", 1, "no <BehaviorTree>"),
        ("\n<gpx/>", 2, "<gpx>"),
        ("", 1, "exactly one"),
        (&"<root>".repeat(100_000), 1, "100 deep"),
    ] {
        let fault = try_import(xml).unwrap_err();
        assert!(fault.line == Some(line) && fault.message.contains(cause), "{fault:?}");
    }
    let network = checked("drill 1 network n { state a {} }");
    assert!(to_btcpp(&network, &vocabulary()).unwrap_err().message.contains("has no tree"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_stays_text_both_ways(text in r#"([<>&"'\\#{}/=; \n\t-]|&amp;|-->|\]\]>|[a-c]|é|🙂){0,12}"#) {
        let quoted = Expr::text(&*text);
        let ours = format!("drill 1 tree t {{ placeholder({quoted}) }} individual {quoted} {{}}");
        prop_assert_eq!(checked(&import(&export(&ours))).file().clone(), checked(&ours).file().clone());

        let value: String = text.chars().map(|it| format!("&#{};", u32::from(it))).collect();
        let theirs = document(&format!("<Sequence name='{value}'><Say name='{value}' words='{value}'/></Sequence>"));
        prop_assert_eq!(below(&export(&import(&theirs)), "BehaviorTree"), below(&theirs, "BehaviorTree"));
    }
}
