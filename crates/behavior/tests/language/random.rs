//! Properties of random behaviors and of damaged text.

use drillmaster_behavior::ast::*;
use drillmaster_behavior::{Dimension, Source, Unit, check, compile, parse_expr, parse_node};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::reference::Interpreter;
use crate::support::*;
use crate::syntax::EVERYTHING;

const TICKS: usize = 30;

fn one_of(texts: &'static [&'static str]) -> impl Strategy<Value = Expr> {
    select(texts).prop_map(|text| parse_expr(text).unwrap())
}

fn call(name: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::call(name, arguments.into_iter().map(Argument::positional).collect())
}

fn binary(operators: &[BinaryOperator], side: BoxedStrategy<Expr>) -> BoxedStrategy<Expr> {
    let parts = (select(operators.to_vec()), side.clone(), side);
    parts.prop_map(|(operator, left, right)| Expr::binary(operator, left, right)).boxed()
}

fn number() -> BoxedStrategy<Expr> {
    let grow = |inner: BoxedStrategy<Expr>| {
        prop_oneof![
            3 => binary(&BinaryOperator::ALL[8..], inner.clone()),
            1 => inner.clone().prop_map(|operand| Expr::unary(UnaryOperator::Negate, operand)),
            1 => (one_of(&["p", "true", "v > 0 and q", "not p or q"]), inner.clone(), inner)
                .prop_map(|parts| call("if", <[Expr; 3]>::from(parts))),
        ]
    };
    let atom = || one_of(&["x", "y", "x", "n", "v", "0", "1", "-1", "2"]);
    prop_oneof![2 => atom(), 1 => atom().prop_recursive(3, 8, 2, grow)].boxed()
}

fn condition() -> BoxedStrategy<Expr> {
    let simple = prop_oneof![
        3 => binary(&BinaryOperator::ALL[2..8], number()),
        1 => one_of(&["p", "q", "true", "false", "known(x)"]),
        1 => one_of(&["doing(a)", "doing(say)", "doing(say(1))", "time_in_action > 1 s"]),
    ];
    let grow = |inner: BoxedStrategy<Expr>| {
        let negated = inner.clone().prop_map(|operand| Expr::unary(UnaryOperator::Not, operand));
        prop_oneof![binary(&BinaryOperator::ALL[..2], inner), negated]
    };
    simple.prop_recursive(2, 4, 2, grow).boxed()
}

fn tree(name: &'static str, callees: &'static [&'static str]) -> impl Strategy<Value = Item> {
    let varying =
        number().prop_map(|number| Expr::binary(BinaryOperator::Add, Expr::name("y"), number));
    let argument = prop_oneof![one_of(&["1", "2", "v"]), varying];
    let leaf = prop_oneof![
        3 => condition().prop_map(Node::leaf),
        3 => one_of(&["a", "b", "c"]).prop_map(Node::leaf),
        3 => (select(callees), argument).prop_map(|(name, value)| Node::leaf(call(name, [value]))),
        1 => number().prop_map(|value| Node::set("n", value)),
    ];
    let composite = |inner| {
        (select(&Composite::ALL[..2]), vec(inner, 0..5))
            .prop_map(|(kind, children)| Node::composite(kind, children))
    };
    composite(leaf.prop_recursive(3, 24, 4, composite).boxed()).prop_map(move |root| {
        let parameter =
            Parameter::new("v", Dimension::NONE.into()).with_default(Expr::number(1.0, Unit::NONE));
        Item::Tree(Tree::new(name, vec![parameter], root))
    })
}

fn file() -> impl Strategy<Value = File> {
    let trees = (
        tree("outer", &["say", "middle", "inner"]),
        tree("middle", &["say", "inner"]),
        tree("inner", &["say"]),
    );
    trees.prop_map(|trees| {
        let mut file = parse("blackboard { n: number = 0 }").file().clone();
        file.items.extend(<[Item; 3]>::from(trees));
        file
    })
}

fn script() -> impl Strategy<Value = String> {
    let answers = |name: &'static str, values: &'static [&'static str]| {
        vec(select(values), TICKS).prop_map(move |values| format!("{name}={}", values.join(",")))
    };
    let flags = ["p", "q"].map(|name| answers(name, &["0", "1", "1", "NaN"]));
    let numbers = ["x", "y"].map(|name| answers(name, &["-1", "0", "1", "2", "inf", "NaN"]));
    let actions = ["a", "b", "c", "say"].map(|name| answers(name, &["S", "F", "R"]));
    (flags, numbers, actions)
        .prop_map(|(flags, numbers, actions)| [&flags[..], &numbers, &actions].concat().join(" "))
}

/// Text with a few stretches replaced by pieces of the language.
fn damaged_text() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "", " ", "\n", "\n\n", "\r", "\r\n", "\t", "# c\n", "//", "{", "}", "(", ")", "-", ",", ";", ":", "=", "@",
        "\"", "/", "*", "1", ".", "e", "s", " m", "°", "é", "\u{feff}", " not ", " set ", "\ntree ",
    ];
    vec((any::<Index>(), 0..3_usize, select(PIECES)), 1..4).prop_map(|edits| {
        let mut text: Vec<char> = EVERYTHING.chars().collect();
        for (place, length, piece) in edits {
            let start = place.index(text.len());
            text.splice(start..text.len().min(start + length.saturating_sub(1)), piece.chars());
        }
        text.into_iter().collect()
    })
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_runtime_agrees_with_the_reference(file in file(), script in script(), halt in 0..TICKS) {
        let behavior = compile(&file, None, &VOCABULARY).unwrap();
        let (mut state, mut host) = (behavior.new_state(), Script::new(&script));
        let mut reference = Interpreter::new(&file, Script::new(&script));
        for tick in 0..TICKS {
            if tick == halt {
                behavior.halt(&mut state, &mut host);
                reference.halt();
            }
            prop_assert_eq!(host.tick(&behavior, &mut state), reference.tick(), "tick {}\n{}", tick, file);
        }
    }

    #[test]
    fn printed_files_read_back_and_need_no_formatting(file in file()) {
        let source = Source::parse("printed.drill", file.to_string());
        prop_assert_eq!(source.diagnostics(), []);
        prop_assert_eq!(source.file(), &file);
        prop_assert_eq!(source.formatted(), source.text());
    }

    #[test]
    fn numbers_read_back_exactly(value: f64, unit in select(&["m", "km/h", "1/s", "°", "%", "m*s^2/deg"][..])) {
        let node = Node::leaf(Expr::number(value, Unit::parse(unit).unwrap()));
        prop_assert_eq!(parse_node(&node.to_string()), Ok(node));
    }
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn damaged_text_is_explained_or_formats_to_the_same_meaning(text in damaged_text()) {
        let source = Source::parse("damaged.drill", &text);
        let found = [source.diagnostics(), &check(source.file(), &VOCABULARY)].concat();
        prop_assert_eq!(source.render(&found).matches("--> damaged.drill").count(), found.len());

        let formatted = Source::parse("formatted.drill", source.formatted());
        prop_assert_eq!((formatted.file(), formatted.has_errors()), (source.file(), source.has_errors()));
        prop_assert_eq!(formatted.formatted(), formatted.text());
        let ink = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '\u{feff}', "");
        prop_assert_eq!(ink(formatted.text()), ink(&text));
    }
}
