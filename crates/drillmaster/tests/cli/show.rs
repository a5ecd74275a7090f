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

const NETWORK: &str = "drill 1
descriptor morale = high { low { broken } high }
network patrol(target: entity) {
  local scares: number = 0
  when scares > 3 fail
  state approach {
    advance
    when is_within(30 m) set scares = scares + 1 interrupt evade
    goto approach
  }
  state evade { move_away(3 m/s) }
}
tree advance(target: entity) { move_to_target }
tree advance(target: entity) for morale: low { wait }
";

#[test]
fn prints_networks_versions_and_descriptors() {
    let sandbox = Sandbox::new();
    sandbox.write("patrol.drill", NETWORK);
    let network = "network patrol(target: entity)
├── local scares: number = 0
├── from any state
│   └── 1. when scares > 3 fail
├── state approach (start)
│   ├── advance
│   ├── 1. when is_within(30 m) set scares = scares + 1 interrupt evade
│   └── 2. goto approach
└── state evade (final)
    └── move_away(3 m/s)
";
    let versions = "tree advance(target: entity), the default version
move_to_target

tree advance(target: entity) for morale: low
wait
";
    let descriptor = "descriptor morale, at first high\nany\n├── low\n│   └── broken\n└── high\n";
    assert_eq!(sandbox.run("show patrol.drill"), format!("{network}\n{versions}\n{descriptor}"));
    assert_eq!(sandbox.run("show patrol.drill --tree advance"), versions);
    sandbox.refuses("show patrol.drill --tree evade", &["one of: advance, patrol\n"]);
    let svg = sandbox.run("show patrol.drill --svg");
    let version = "tree advance(target: entity) for morale: low";
    for text in ["evade", "when is_within(30 m)", "interrupt", "final state", version, "broken"] {
        assert!(svg.contains(&format!(">{text}</text>")), "{text}");
    }
}
