//! A reasoner's sheet must score and choose exactly as the evaluation of its terms does.

use std::collections::BTreeSet;

use drillmaster_behavior::{ActionId, Call, Finding, Host, ObservationId, Status, Trace};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::generated::{TICKS, script};
use crate::random::seeded;
use crate::support::*;

/// With candidates, it denies its reasoner a sheet. It never finds one, so it changes nothing else.
const SPOILER: &str = "option(1, each: nobody, among: rank * 0 / 0) { wait }";

/// One of the forms, with each `#` replaced by a part.
fn filled(forms: &'static [&'static str], part: BoxedStrategy<String>) -> BoxedStrategy<String> {
    let fill = |(form, parts): (&str, Vec<String>)| {
        parts.iter().fold(form.to_owned(), |text, part| text.replacen('#', part, 1))
    };
    (select(forms), vec(part, 4)).prop_map(fill).boxed()
}

fn score() -> BoxedStrategy<String> {
    #[rustfmt::skip]
    const ATOMS: &[&str] = &[
        "x", "y", "x", "y", "n", "0", "0.3", "1", "-2", "1e300", "(speed / 1 m/s)",
        "(time_in_action / 7 s)", "(distance(leader) / 3 m)",
        "if(is_within(2 m, leader), 0.7, x)", "if(is_within(3 m, leader), y, 0.1)",
    ];
    #[rustfmt::skip]
    const FORMS: &[&str] = &[
        "(# + #)", "(# - #)", "(# * #)", "(# * # * #)", "(# * # * # * #)", "(# / #)", "(0 - #)",
        "ramp(#, 0.1, 1.7)", "ramp(#, 3, x)", "curve(#, 0, 1, 1, #, 3, 0.2)", "bell(#, 1, 2)",
        "min(#, #)", "abs(#)", "degree(level is high)", "if(level is high, #, #)", "if(p, #, #)",
        "if(# < #, #, #)", "if(# <= #, #, #)", "if(# > #, #, #)", "if(# >= #, #, #)",
        "if(# == #, #, #)", "if(not (# != #), #, #)", "if(p and # < 1, #, #)",
        "if(# > 0 or q, #, #)", "if(not (# >= #) or doing(a), #, #)",
    ];
    let atom = select(ATOMS).prop_map(str::to_owned);
    atom.prop_recursive(3, 24, 3, |inner| filled(FORMS, inner)).boxed()
}

fn options() -> impl Strategy<Value = String> {
    const HEADS: &[&str] = &["#", "#", "#, when: q", "#, when: # < 1.5"];
    #[rustfmt::skip]
    const BODIES: &[&str] = &[
        "a", "b", "say(n)", "say(x + 1)", "invert { c }", "set n = y  c", "", "uninterruptible { b }",
        "reasoner { option(x) { a } option(y) { c } }",
    ];
    let option = (filled(HEADS, score()), select(BODIES));
    vec(option.prop_map(|(head, body)| format!("option({head}) {{ {body} }}\n")), 1..7)
        .prop_map(|options| options.concat())
}

/// Keeps the questions of a tick, and lets their arguments matter.
struct Listener(Script, BTreeSet<String>);

impl Host for Listener {
    fn now(&self) -> f64 {
        self.0.now()
    }

    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64 {
        self.1.insert(format!("{id:?} {arguments:?}"));
        match arguments.first() {
            Some(first) => first - self.0.observation("y") - 1.0,
            None => self.0.observe(id, arguments),
        }
    }

    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        self.0.act(id, arguments, call)
    }

    fn halt(&mut self, id: ActionId) {
        self.0.halt(id);
    }
}

/// Runs a tree, whose `#` stands for the options, untraced, traced, and traced without a sheet.
fn agree(tree: &str, options: &str, script: &str) -> Result<(), TestCaseError> {
    let [with_sheet, by_terms] = ["", SPOILER].map(|last| {
        let tree = tree.replace('#', &format!("{options} {last}"));
        load(&format!(
            "blackboard {{ n: number = 1 }}\nfuzzy level = x {{ high = ramp(0, 2) }}\ntree t {{ {tree} }}"
        ))
    });
    let behaviors = [&with_sheet, &with_sheet, &by_terms];
    let mut states = behaviors.map(|behavior| behavior.new_state());
    let mut hosts = behaviors.map(|_| Listener(Script::new(script), BTreeSet::new()));
    let mut traces = behaviors.map(|_| Trace::new());
    for tick in 0..TICKS {
        let [untraced, traced, expected] = [0, 1, 2].map(|run| {
            let (state, host) = (&mut states[run], &mut hosts[run]);
            let status = match run {
                0 => behaviors[run].tick(state, host),
                _ => behaviors[run].tick_traced(state, host, &mut traces[run]),
            };
            (host.0.end_tick(status), std::mem::take(&mut host.1))
        });
        prop_assert_eq!(&untraced, &expected, "tick {}", tick);
        prop_assert_eq!(&traced, &expected, "tick {}", tick);
        prop_assert_eq!(&states[0], &states[1], "tick {}", tick);
        prop_assert_eq!(scores(&traces[1]), scores(&traces[2]), "tick {}", tick);
    }
    Ok(())
}

/// As bits, with `None` for unknown.
fn scores(trace: &Trace) -> Vec<Option<u64>> {
    let score = |finding| match finding {
        Finding::Scored { score, .. } => Some((!score.is_nan()).then(|| score.to_bits())),
        _ => None,
    };
    trace.reasons().iter().filter_map(|reason| score(reason.finding)).collect()
}

const TREES: &[&str] = &[
    "reasoner { # }",
    "reasoner(every: 0 s) { # }",
    "reasoner(every: 2 s, inertia: 50%) { # }",
    "reasoner(draw, inertia: x) { # }",
    "reactive_selector { sequence { p reasoner { # } } c }",
];

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_sheet_asks_scores_and_acts_as_the_terms_do(tree in select(TREES), options in options(), script in script()) {
        agree(tree, &options, &script)?;
    }
}

#[test]
fn so_it_is_with_any_number_of_options() {
    for count in [1, 3, 4, 15, 16, 60, 63, 64, 100] {
        let option = |it| format!("option(1000 - abs(x - {it}.25) * y) {{ say({it}) }}\n");
        let options: String = (0..count).map(option).collect();
        for tree in TREES {
            agree(tree, &options, "p=1 x=0,2,14,40,62,99,NaN,7 y=1,2,3,-1,5").unwrap();
        }
    }
}

#[test]
fn huge_scores_tie_and_the_first_wins() {
    let tree = "tree t { reasoner { option(x) { a } option(y) { b } } }";
    assert_ticks(tree, "x=1e300,1e301,1e299 y=inf,1e302,1e301", &["+a S", "+a S", "+b S"]);
}

#[test]
fn an_option_that_loses_its_candidates_in_a_reload_goes_on_undisturbed() {
    let tree =
        |head| load(&format!("tree t {{ reasoner(every: 0 s) {{ option({head}) {{ a }} }} }}"));
    let (old, new) = (tree("x, each: it, among: rank"), tree("x"));
    let (mut state, mut host) = (old.new_state(), Script::new("x=1 a=S,R"));
    assert_eq!(host.tick(&old, &mut state), "+a S");
    let mut state = new.adopt(&old, &state, &mut host);
    assert_eq!([(); 2].map(|()| host.tick(&new, &mut state)), ["+a R", "a R"]);
}
