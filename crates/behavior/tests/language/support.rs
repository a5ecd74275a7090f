//! A small vocabulary, and a host that follows a script and writes down what it is asked.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use drillmaster_behavior::*;

pub(crate) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let number = |name: &str, dimension| Parameter::new(name, Type::Number(dimension));
    let target = || Parameter::new("target", Type::entity()).default("target");
    let mut words = Vocabulary::new();
    for name in ["p", "q"] {
        words.observation(Word::new(name), Type::Bool);
    }
    for name in ["x", "y"] {
        words.observation(Word::new(name), Dimension::NONE.into());
    }
    words.observation(Word::new("distance").parameter(target()), Dimension::LENGTH.into());
    words.observation(Word::new("speed"), Dimension::SPEED.into());
    words.observation(Word::new("leader"), Type::entity());
    words.observation(Word::new("stance"), Type::choice(["standing", "prone"]));
    let range = number("range", Dimension::LENGTH).range(0.0, f64::INFINITY);
    words.observation(Word::new("is_within").parameter(range).parameter(target()), Type::Bool);
    let angle = number("angle", Dimension::ANGLE).range(0.0, 180.0);
    words.observation(Word::new("is_approaching").parameter(angle).parameter(target()), Type::Bool);
    for name in ["a", "b", "c", "wait"] {
        words.action(Word::new(name));
    }
    for name in ["turn_to_target", "move_to_target"] {
        words.action(Word::new(name).parameter(target()));
    }
    words.action(Word::new("say").parameter(number("value", Dimension::NONE)));
    words.action(Word::new("go").parameter(number("pace", Dimension::SPEED)).parameter(target()));
    words.action(
        Word::new("follow")
            .parameter(number("gap", Dimension::LENGTH).default("5 m").prepared(|gap| -gap))
            .parameter(number("headway", Dimension::TIME).default("gap / 10 m/s"))
            .parameter(Parameter::new("path", Type::choice(["direct", "trail"])).default("direct"))
            .parameter(number("pace", Dimension::SPEED).default("speed"))
            .parameter(target()),
    );
    words
});

/// Parses items, which must have no syntax error.
#[track_caller]
pub(crate) fn parse(items: &str) -> Source {
    let source = Source::parse("test.drill", format!("drill 1\n{items}"));
    assert!(source.diagnostics().is_empty(), "{}", source.render(source.diagnostics()));
    source
}

#[track_caller]
pub(crate) fn load(items: &str) -> Behavior {
    let source = parse(items);
    assert!(!check(source.file(), &VOCABULARY).iter().any(Diagnostic::is_error), "{items}");
    compile(source.file(), None, &VOCABULARY).unwrap()
}

/// Gives each word its scripted answer for the present tick, which also tells the time.
#[derive(Default)]
pub(crate) struct Script {
    answers: BTreeMap<String, Vec<String>>,
    pub(crate) tick: usize,
    /// Seconds between ticks.
    pub(crate) step: f64,
    pub(crate) log: Vec<String>,
    pub(crate) nodes: Vec<NodeId>,
}

impl Script {
    /// From text such as `a=R,S x=3,NaN`. The last answer repeats. Unless scripted, actions
    /// succeed and observations are 0.
    pub(crate) fn new(script: &str) -> Self {
        let entries = script.split_whitespace().map(|entry| entry.split_once('=').unwrap());
        let answers =
            entries.map(|(name, list)| (name.into(), list.split(',').map(Into::into).collect()));
        Self { answers: answers.collect(), step: 1.0, ..Self::default() }
    }

    fn answer(&self, name: &str) -> Option<&str> {
        self.answers.get(name).map(|answers| answers[self.tick.min(answers.len() - 1)].as_str())
    }

    /// Ticks once, and gives the calls and the status, as in `a +b(2) R`; `+` marks a start.
    pub(crate) fn tick(&mut self, behavior: &Behavior, state: &mut State) -> String {
        let status = behavior.tick(state, self);
        self.end_tick(status)
    }

    pub(crate) fn end_tick(&mut self, status: Status) -> String {
        self.log.push(format!("{status:?}")[..1].to_owned());
        self.tick += 1;
        std::mem::take(&mut self.log).join(" ")
    }

    pub(crate) fn observation(&self, name: &str) -> f64 {
        self.answer(name).map_or(0.0, |value| value.parse().unwrap())
    }

    pub(crate) fn perform(&mut self, name: &str, arguments: &[f64], sign: &str) -> Status {
        let list = arguments.iter().map(f64::to_string).collect::<Vec<_>>().join(",");
        let list = if list.is_empty() { list } else { format!("({list})") };
        self.log.push(format!("{sign}{name}{list}"));
        match self.answer(name) {
            Some("R") => Status::Running,
            Some("F") => Status::Failure,
            _ => Status::Success,
        }
    }
}

impl Host for Script {
    fn now(&self) -> f64 {
        self.tick as f64 * self.step
    }

    fn observe(&mut self, id: ObservationId, _: &[f64]) -> f64 {
        self.observation(&VOCABULARY.observation_word(id).name)
    }

    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        self.nodes.push(call.node);
        let sign = if call.resuming {
            "^"
        } else if call.starting {
            "+"
        } else {
            ""
        };
        assert!(call.starting || !call.resuming);
        assert_eq!(*call.memory, if sign == "+" { 0.0 } else { f64::from(id.0) + 1.0 });
        *call.memory = f64::from(id.0) + 1.0;
        self.perform(&VOCABULARY.action_word(id).name, arguments, sign)
    }

    fn halt(&mut self, id: ActionId) {
        self.log.push(format!("-{}", VOCABULARY.action_word(id).name));
    }
}

/// Checks what happens on each tick. A parameter `target` is entity 7.
#[track_caller]
pub(crate) fn assert_ticks(items: &str, script: &str, expected: &[&str]) {
    let behavior = load(items);
    let (mut state, mut host) = (behavior.new_state(), Script::new(script));
    if let Some(target) = behavior.find_parameter("target") {
        behavior.set_parameter(&mut state, target, 7.0);
    }
    let ticks: Vec<String> = expected.iter().map(|_| host.tick(&behavior, &mut state)).collect();
    assert_eq!(ticks, expected, "{items}");
}
