use crate::sandbox::Sandbox;

const BEHAVIOR: &str = "drill 1
tree escort(target: entity) {
  selector {
    @locked hold(30 m, target)
    move_to_target
  }
}
tree hold(gap: m, target: entity) { is_within(gap)  turn_to_target }
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("escort.drill", BEHAVIOR);
    sandbox
}

#[test]
fn prints_an_outline_of_each_tree_or_of_one() {
    let escort = "tree escort(target: entity)\nselector\n├── @locked hold(30 m, target)\n└── move_to_target\n";
    let hold =
        "tree hold(gap: m, target: entity)\nsequence\n├── is_within(gap)\n└── turn_to_target\n";
    assert_eq!(sandbox().run("show escort.drill"), format!("{escort}\n{hold}"));
    assert_eq!(sandbox().run("show escort.drill --tree hold"), hold);
}

#[test]
fn draws_the_same_picture_in_a_file_and_on_standard_output() {
    let sandbox = sandbox();
    assert_eq!(sandbox.run("show escort.drill --out pictures/escort.svg"), "");
    let svg = sandbox.read("pictures/escort.svg");
    assert_eq!(sandbox.run("show escort.drill --svg"), svg);
    for text in
        ["@locked", "hold(30 m, target)", "is_within(gap)", "subtree", "condition", "action"]
    {
        assert!(svg.contains(&format!(">{text}</text>")), "{text}");
    }
}

#[test]
fn bad_input_is_named_and_replaces_nothing() {
    let sandbox = sandbox();
    sandbox.write("old.svg", "old");
    sandbox.write("typo.drill", "drill 1\ntree a { mvoe }");
    sandbox.write("treeless.drill", "drill 1\n");
    sandbox.refuses("show escort.drill --tree held --out old.svg", &["`held`", "escort, hold"]);
    sandbox.refuses("show typo.drill --out old.svg", &["typo.drill:2", "mvoe"]);
    sandbox.refuses("show treeless.drill --out old.svg", &["treeless.drill", "no tree"]);
    sandbox.refuses("show missing.drill", &["missing.drill"]);
    sandbox.refuses("show escort.drill --out escort.drill", &[".svg"]);
    assert_eq!(sandbox.read("old.svg"), "old");
    assert_eq!(sandbox.read("escort.drill"), BEHAVIOR);
}
