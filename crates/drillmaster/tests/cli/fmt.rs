use crate::sandbox::Sandbox;

const UNTIDY: &str = "drill 1\ntree t{ # why\nis_within(3m)}";
const TIDY: &str = "drill 1\ntree t {  # why\n  is_within(3 m)\n}\n";

#[test]
fn files_are_rewritten_and_listed_only_if_they_change() {
    let sandbox = Sandbox::new();
    sandbox.write("a.drill", UNTIDY);
    sandbox.write("b.drill", TIDY);
    assert_eq!(sandbox.run("fmt a.drill b.drill"), "a.drill\n");
    assert_eq!(sandbox.read("a.drill"), TIDY);
    assert_eq!(sandbox.run("fmt --check a.drill b.drill"), "");
}

#[test]
fn check_changes_nothing_and_exits_with_1() {
    let sandbox = Sandbox::new();
    sandbox.write("a.drill", UNTIDY);
    assert_eq!(sandbox.exits_with(1, "fmt --check a.drill").stdout, b"a.drill\n");
    assert_eq!(sandbox.read("a.drill"), UNTIDY);
}

#[test]
fn a_file_with_a_syntax_error_is_left_alone_and_the_others_are_formatted() {
    let sandbox = Sandbox::new();
    let broken = "drill 1\ntree t{ wait(";
    sandbox.write("bad.drill", broken);
    sandbox.write("good.drill", UNTIDY);
    sandbox.refuses("fmt bad.drill missing.drill good.drill", &["bad.drill:2:13", "missing.drill"]);
    assert_eq!([sandbox.read("bad.drill"), sandbox.read("good.drill")], [broken, TIDY]);
}
