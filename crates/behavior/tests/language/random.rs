//! Properties of random behaviors and of damaged text.

use drillmaster_behavior::ast::*;
use drillmaster_behavior::{
    ActionId, Call, Host, ObservationId, Plain, Source, Status, Trace, Unit, check, compile,
    parse_node,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::generated::{TICKS, file, script};
use crate::reference::Interpreter;
use crate::support::*;
use crate::syntax::EVERYTHING;

/// Text with a few stretches replaced by pieces of the language.
fn damaged_text() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "", " ", "\n", "\n\n", "\r", "\r\n", "\t", "# c\n", "//", "{", "}", "(", ")", "-", ",", ";", ":", "=", "@",
        "\"", "/", "*", "1", ".", "e", "s", " m", "°", "é", "\u{feff}", " not ", " set ", "\ntree ", " when ", " state ", " for ",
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

/// Saving, tracing, the shorter loop and reloading the same text on the way must make no difference.
fn agree(file: &File, script: &str, halt: usize) -> Result<(), TestCaseError> {
    let behavior = compile(file, None, &VOCABULARY).unwrap();
    let (mut state, mut host, mut trace) =
        (behavior.new_state(), Script::new(script), Trace::new());
    let (mut reference, mut plain) =
        (Interpreter::new(file, Script::new(script)), Plain::of(&behavior));
    for tick in 0..TICKS {
        if tick == halt {
            behavior.halt(&mut state, &mut host);
            reference.halt_root();
        } else if tick % 7 == 6 {
            let saved = behavior.save(&std::mem::replace(&mut state, behavior.new_state()));
            behavior.restore(&mut state, &saved).unwrap();
        } else if tick % 5 == 4 {
            state = behavior.adopt(&behavior, &state, &mut host);
        }
        let status = match (halt % 2, &mut plain) {
            (0, Some(plain)) if tick % 3 != 0 => plain.tick(&mut state, &mut host),
            (0, _) => behavior.tick(&mut state, &mut host),
            _ => behavior.tick_traced(&mut state, &mut host, &mut trace),
        };
        prop_assert_eq!(host.end_tick(status), reference.tick(), "tick {}\n{}", tick, file);
    }
    Ok(())
}

fn without_a_node(file: &File, cut: Index) -> File {
    fn remove(node: &mut Node, countdown: &mut usize) {
        if let Some(children) = node.children_mut() {
            children.retain_mut(|child| {
                remove(child, countdown);
                *countdown = countdown.wrapping_sub(1);
                *countdown != 0
            });
        }
    }
    let mut file = file.clone();
    let mut countdown = 1 + cut.index(file.trees().take(2).map(|tree| tree.root.size()).sum());
    for item in &mut file.items {
        if let Item::Tree(tree) = item {
            remove(&mut tree.root, &mut countdown);
        }
    }
    file
}

/// Keeps the actions that are running, and insists that only those go on or are halted.
struct Ledger(Script, Vec<ActionId>);

impl Host for Ledger {
    fn now(&self) -> f64 {
        self.0.now()
    }

    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64 {
        self.0.observe(id, arguments)
    }

    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        if !call.starting {
            self.halt(id);
        }
        let status = self.0.act(id, arguments, call);
        self.1.extend((status == Status::Running).then_some(id));
        status
    }

    fn halt(&mut self, id: ActionId) {
        self.1.remove(self.1.iter().position(|&running| running == id).expect("it is running"));
    }
}

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Few of the other random trees have only what the shorter loop runs.
fn simple_tree() -> impl Strategy<Value = String> {
    const LEAVES: &[&str] =
        &["p", "not q", "x > 0", "y <= 1", "x == 2", "a", "b", "say(1)", "say(v)"];
    select(LEAVES).prop_map(String::from).prop_recursive(3, 16, 4, |child| {
        (select(&["sequence", "selector"][..]), vec(child, 1..4))
            .prop_map(|(kind, children)| format!("{kind} {{ {} }}", children.join("\n")))
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_shorter_loop_does_what_the_general_one_does(tree in simple_tree(), script in script()) {
        let source = parse(&format!("tree t(v: number = 0) {{ {tree} }}"));
        let behavior = compile(source.file(), None, &VOCABULARY).unwrap();
        let mut plain = Plain::of(&behavior).expect(&tree);
        let [mut ours, mut theirs] = [(); 2].map(|()| (behavior.new_state(), Script::new(&script)));
        for tick in 0..TICKS {
            for (state, _) in [&mut ours, &mut theirs] {
                behavior.set_parameter(state, 0, tick as f64);
            }
            let status = plain.tick(&mut ours.0, &mut ours.1);
            prop_assert_eq!(ours.1.end_tick(status), theirs.1.tick(&behavior, &mut theirs.0));
            prop_assert_eq!((&ours.0, &ours.1.nodes), (&theirs.0, &theirs.1.nodes));
        }
    }

    #[test]
    fn plain_trees_agree_with_the_reference(file in file(true), script in script(), halt in 0..TICKS) {
        agree(&file, &script, halt)?;
    }

    #[test]
    fn behaviors_of_all_kinds_agree_with_the_reference(file in file(false), script in script(), halt in 0..TICKS) {
        agree(&file, &script, halt)?;
    }

    #[test]
    fn across_any_reloads_each_running_action_goes_on_or_is_halted_once(
        file in file(false), script in script(), cuts in vec(any::<Index>(), 3)
    ) {
        let edited = cuts.iter().map(|cut| without_a_node(&file, *cut)).chain([file.clone()]);
        let behaviors: Vec<_> = edited.filter_map(|file| compile(&file, None, &VOCABULARY).ok()).collect();
        let mut old = &behaviors[0];
        let (mut state, mut host) = (old.new_state(), Ledger(Script::new(&script), Vec::new()));
        for new in behaviors.iter().cycle().take(TICKS) {
            (state, old) = (new.adopt(old, &state, &mut host), new);
            new.tick(&mut state, &mut host);
            host.0.tick += 1;
        }
        old.halt(&mut state, &mut host);
        prop_assert_eq!(host.1, []);
    }

    #[test]
    fn printed_files_read_back_and_need_no_formatting(file in file(false)) {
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
