use drillmaster_exchange::{to_dot, to_mermaid};

use crate::{checked, vocabulary};

const TEXT: &str = r#"drill 1
    tree t(target: entity) { selector { distance < 5 m  placeholder("<b>\"a\" &lt; \\N `*c*` %%")  n } }
    network n(target: entity) {
      when distance > 1 km fail
      state a { go  when is_within(1 m) interrupt b  goto b }
      state b { wait }
    }"#;

#[test]
fn dot_has_each_node_and_transition_and_keeps_text_as_text() {
    let dot = to_dot(checked(TEXT).file(), &vocabulary());
    for line in [
        r#"n2 [label="distance < 5 m", shape=ellipse]"#,
        r#"n3 [label="<b>\"a\" &amp;lt; \\N `*c*` %%", style=dashed]"#,
        r#"n4 [label="n", peripheries=2]"#,
        r#"n6 -> n7 [label="(1) when is_within(1 m)\ninterrupt", style=dashed]"#,
        r#"n8 -> n9 [label="when distance > 1 km"]"#,
    ] {
        assert!(dot.contains(line), "{line}\n{dot}");
    }
    assert_eq!(dot.matches(" -> ").count(), 7);
}

#[test]
fn mermaid_has_no_markup_from_a_label() {
    let chart = to_mermaid(checked(TEXT).file(), &vocabulary());
    let placeholder =
        r##"n3["#60;b#62;#34;a#34; #38;lt#59; #92;N #96;#42;c#42;#96; #37;#37;"]:::placeholder"##;
    assert!(chart.contains(placeholder), "{chart}");
    assert!(chart.contains(r#"n6 -.->|"(1) when is_within(1 m)<br>interrupt"| n7"#), "{chart}");
}
