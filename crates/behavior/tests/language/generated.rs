//! Random behaviors of every kind, and random scripts for them.

use drillmaster_behavior::ast::*;
use drillmaster_behavior::{parse_expr, parse_node};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::support::parse;

/// Options hide `it` and networks hide `k`, so any expression can use them.
const DECLARATIONS: &str = "blackboard { n: number = 0  k: number = 0  it: number = 0 }
    descriptor d { u { w } z }
    gauge g { raise(0.5, when: p) raise(0.25/s, when: q) fade(0.125/s) hold(x == 2) mode alert(0.75, until: 0.5) }";

pub(crate) const TICKS: usize = 30;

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
    let atom = || one_of(&["x", "y", "x", "n", "v", "k", "it", "g", "0", "1", "-1", "2"]);
    prop_oneof![2 => atom(), 1 => atom().prop_recursive(3, 8, 2, grow)].boxed()
}

fn condition() -> BoxedStrategy<Expr> {
    let simple = prop_oneof![
        3 => binary(&BinaryOperator::ALL[2..8], number()),
        1 => one_of(&["p", "q", "true", "false", "known(x)", "alert"]),
        1 => one_of(&["doing(a)", "doing(say)", "doing(say(1))", "time_in_action > 1 s"]),
    ];
    let grow = |inner: BoxedStrategy<Expr>| {
        let negated = inner.clone().prop_map(|operand| Expr::unary(UnaryOperator::Not, operand));
        prop_oneof![binary(&BinaryOperator::ALL[..2], inner), negated]
    };
    simple.prop_recursive(2, 4, 2, grow).boxed()
}

type Names = &'static [&'static str];

fn leaf(callees: Names) -> BoxedStrategy<Node> {
    let varying =
        number().prop_map(|number| Expr::binary(BinaryOperator::Add, Expr::name("y"), number));
    let argument = prop_oneof![one_of(&["1", "2", "v"]), varying];
    prop_oneof![
        4 => condition().prop_map(Node::leaf),
        8 => one_of(&["a", "b", "c"]).prop_map(Node::leaf),
        6 => (select(callees), argument).prop_map(|(name, value)| Node::leaf(call(name, [value]))),
        2 => (select(&["n", "k"][..]), number()).prop_map(|(name, value)| Node::set(name, value)),
        1 => one_of(&["any", "u", "w", "z"]).prop_map(|value| Node::set("d", value)),
    ]
    .boxed()
}

fn headed(
    heading: impl Strategy<Value = String>,
    children: impl Strategy<Value = Vec<Node>>,
) -> impl Strategy<Value = Node> {
    (heading, children).prop_map(|(heading, children)| {
        let heading =
            if children.len() < 2 { heading.replace("(successes: 2)", "") } else { heading };
        let mut node = parse_node(&format!("{heading} {{}}")).unwrap();
        *node.children_mut().unwrap() = children;
        node
    })
}

fn text(texts: Names) -> impl Strategy<Value = String> {
    select(texts).prop_map(String::from)
}

fn plain(child: BoxedStrategy<Node>) -> BoxedStrategy<Node> {
    headed(text(&["sequence", "selector"]), vec(child, 0..5)).boxed()
}

fn any_parent(child: BoxedStrategy<Node>) -> BoxedStrategy<Node> {
    #[rustfmt::skip]
    const DECORATORS: Names = &[
        "invert", "uninterruptible", "repeat", "repeat(times: 2)", "repeat(times: x)", "retry", "retry(times: 3)",
        "timeout(duration: 2 s)", "timeout(duration: x * 1 s)", "cooldown(duration: 3 s)",
    ];
    const REASONERS: Names = &[
        "reasoner",
        "reasoner(pick: draw)",
        "reasoner(inertia: 0.5, every: 0 s)",
        "reasoner(pick: draw, inertia: 2, every: 2 s)",
    ];
    const OPTIONS: Names = &["", ", when: p", ", each: it, among: rank + x, up_to: 3"];
    let composite = select(&Composite::ALL[..]).prop_map(|kind| kind.keyword().to_owned());
    let guard = condition().prop_map(|condition| format!("guard(condition: {condition})"));
    let option = (number(), select(OPTIONS))
        .prop_map(|(score, rest)| format!("option(score: {score}{rest})"));
    prop_oneof![
        5 => headed(composite, vec(child.clone(), 0..5)),
        2 => headed(text(&["reactive_selector", "reactive_sequence"]), vec(child.clone(), 2..4)),
        2 => headed(text(&["parallel", "parallel(successes: 1)", "parallel(successes: 2)"]), vec(child.clone(), 1..4)),
        4 => headed(text(DECORATORS), vec(child.clone(), 1..3)),
        1 => headed(guard, vec(child.clone(), 1..3)),
        2 => headed(text(REASONERS), vec(headed(option, vec(child, 0..3)), 1..4)),
    ]
    .boxed()
}

fn transition() -> impl Strategy<Value = String> {
    const ENDS: Names = &["goto s0", "goto s1", "goto s2", "succeed", "fail"];
    let when = || prop_oneof![condition(), one_of(&["p", "q", "x == 1", "time_in_state > 1 s"])];
    let chain = || {
        let further = proptest::option::weighted(0.3, (select(&["n", "k"][..]), number(), when()));
        (when(), further).prop_map(|(first, further)| match further {
            Some((name, value, last)) => format!("when {first} set {name} = ({value}) when {last}"),
            None => format!("when {first}"),
        })
    };
    let chain_or_end =
        prop_oneof![2 => chain(), 1 => text(&["when done", "when failed", "when succeeded and p"])];
    prop_oneof![
        (chain_or_end, select(ENDS)).prop_map(|(chain, end)| format!("{chain} {end}\n")),
        (chain(), 0..3).prop_map(|(chain, state)| format!("{chain} interrupt s{state}\n")),
    ]
}

fn network(node: BoxedStrategy<Node>) -> impl Strategy<Value = Node> {
    let state = (
        vec(node, 0..3),
        vec(transition(), 0..3),
        select(&["", "", "goto s0", "goto s1", "goto s2"][..]),
    );
    (vec(transition(), 0..2), vec(state, 3)).prop_map(|(from_any, states)| {
        let mut text = format!("network {{ local k: number = y\n{}", from_any.concat());
        for (index, (nodes, transitions, last)) in states.iter().enumerate() {
            let nodes: String = nodes.iter().map(|node| format!("{node}\n")).collect();
            text += &format!("state s{index} {{ {nodes}{}{last} }}\n", transitions.concat());
        }
        parse_node(&(text + "}")).unwrap()
    })
}

fn behavior(heading: &'static str, callees: Names, is_plain: bool) -> impl Strategy<Value = Item> {
    let root = match is_plain {
        true => plain(leaf(callees).prop_recursive(3, 24, 4, plain).boxed()),
        false => {
            let node = |depth| leaf(callees).prop_recursive(depth, 12, 3, any_parent).boxed();
            prop_oneof![any_parent(node(2)), network(node(1))].boxed()
        }
    };
    root.prop_map(move |root| {
        let empty = parse(&format!("tree {heading} {{}}"));
        Item::Tree(Tree { root, ..empty.file().trees().next().unwrap().clone() })
    })
}

/// A plain file has only sequences and selectors.
pub(crate) fn file(is_plain: bool) -> impl Strategy<Value = File> {
    let behaviors = [
        behavior("outer(v: number = 1)", &["say", "middle", "inner"], is_plain),
        behavior("middle(v: number = 1)", &["say", "inner"], is_plain),
        behavior("inner(v: number = 1) for d: u", &["say"], is_plain),
        behavior("inner(v: number = 1)", &["say"], is_plain),
        behavior("inner(v: number = 1) for d: w", &["say"], is_plain),
    ];
    (behaviors, subsequence(vec![2, 3, 4], 2..=3)).prop_map(|(behaviors, versions)| {
        let mut file = parse(DECLARATIONS).file().clone();
        file.items.extend([0, 1].into_iter().chain(versions).map(|index| behaviors[index].clone()));
        file
    })
}

pub(crate) fn script() -> impl Strategy<Value = String> {
    let answers = |name: &'static str, values: &'static [&'static str]| {
        vec(select(values), TICKS).prop_map(move |values| format!("{name}={}", values.join(",")))
    };
    let flags = ["p", "q"].map(|name| answers(name, &["0", "1", "1", "NaN"]));
    let numbers = ["x", "y"].map(|name| answers(name, &["-1", "0", "1", "2", "inf", "NaN"]));
    let actions = ["a", "b", "c", "say"].map(|name| answers(name, &["S", "S", "F", "R", "R"]));
    (flags, numbers, actions)
        .prop_map(|(flags, numbers, actions)| [&flags[..], &numbers, &actions].concat().join(" "))
}
