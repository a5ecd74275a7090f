//! `convert` on behaviors. The translations themselves are tested in their own crate.

use crate::sandbox::{Sandbox, data_folder};

const FOLLOWER: &str = "drill 1

body {
  tick = 0.2 s
}

tree learned(target: entity) {
  selector {
    sequence {
      is_within(30 m)
      distance > 2 m
      turn_to_target
    }
    move_toward(1.5 m/s)
  }
}
";

#[test]
fn a_tree_goes_to_groot_and_comes_back_with_its_edit() {
    let sandbox = Sandbox::new();
    sandbox.write("a.drill", FOLLOWER);
    let said = String::from_utf8(sandbox.exits_with(0, "convert a.drill a.xml").stderr).unwrap();
    assert!(said.contains("register these nodes"), "{said}");
    let edited =
        sandbox.read("a.xml").replace("<is_within range=\"30\"/>", "<is_within range=\"25\"/>");
    sandbox.write("a.xml", format!("\u{feff}{}", edited.replace('\n', "\r\n")));
    sandbox.run("convert a.xml b.drill");
    assert_eq!(sandbox.read("b.drill"), FOLLOWER.replace("30 m", "25 m"));
    sandbox.run("convert a.xml a.dot");
    sandbox.run("convert a.drill a.mmd");
    assert!(
        sandbox.read("a.dot").starts_with("digraph")
            && sandbox.read("a.mmd").contains("flowchart TD")
    );
}

#[test]
fn mistakes_are_named_and_replace_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.drill", FOLLOWER);
    sandbox.write("bad.xml", "<root>\n<BehaviorTree></root>");
    sandbox.write("walk.csv", "time,entity,x,y\n0,a,0,0\n");
    sandbox.refuses("convert bad.xml a.drill", &["bad.xml, line 2", "broken"]);
    sandbox.refuses("convert walk.csv a.drill", &["a recording converts to"]);
    sandbox.refuses("convert a.drill a.sbj", &[".xml for BehaviorTree.CPP"]);
    sandbox.refuses("convert a.drill a.csv", &["cannot write a behavior"]);
    sandbox.refuses("convert a.drill ./a.drill", &["would replace"]);
    sandbox.refuses("convert a.drill a.drill a.dot", &["one behavior"]);
    sandbox.refuses("convert a.drill a.dot --noise 1", &["for recordings"]);
    assert_eq!(sandbox.read("a.drill"), FOLLOWER);
}

fn public_files(folder: &str, ending: &str) -> Vec<String> {
    let files = std::fs::read_dir(data_folder().join(folder)).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(ending)).collect()
}

#[test]
#[ignore = "needs the public data sets"]
fn nav2s_trees_come_back_with_the_same_nodes_and_ports() {
    let nodes = |xml: &str| -> Vec<String> {
        let document = roxmltree::Document::parse(xml).unwrap();
        let trees = document.descendants().filter(|it| it.has_tag_name("BehaviorTree"));
        let describe = |it: roxmltree::Node<'_, '_>| {
            let ports: Vec<_> = it.attributes().map(|port| (port.name(), port.value())).collect();
            format!("{} {} {ports:?}", it.ancestors().count(), it.tag_name().name())
        };
        trees.flat_map(|it| it.descendants()).filter(|it| it.is_element()).map(describe).collect()
    };
    let (sandbox, names) = (Sandbox::new(), public_files("nav2", ".xml"));
    assert_eq!(names.len(), 5);
    for name in names {
        sandbox.run(&format!("convert $DATA/nav2/{name} a.drill"));
        sandbox.run("check a.drill");
        sandbox.run("fmt --check a.drill");
        sandbox.run("convert a.drill a.xml");
        let original = std::fs::read_to_string(data_folder().join("nav2").join(name)).unwrap();
        assert_eq!(nodes(&sandbox.read("a.xml")), nodes(&original));
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn simbionics_projects_import_pass_check_and_draw() {
    let (sandbox, names) = (Sandbox::new(), public_files("simbionic", ".sbj"));
    assert_eq!(names.len(), 3);
    for name in names {
        sandbox.run(&format!("convert $DATA/simbionic/{name} {name}.drill"));
        sandbox.run(&format!("check {name}.drill"));
        assert!(sandbox.run(&format!("show {name}.drill --svg")).contains("<svg"));
    }
    let hello = sandbox.read("HelloWorld.sbj.drill");
    for line in [
        "when HappinessLevel > threshold goto",
        "set happyCount = happyCount + 1",
        "Say(Happy_Day)",
    ] {
        assert!(hello.contains(line), "{hello}");
    }
}
