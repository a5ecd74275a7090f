//! Each format, through the crate's own calls and the runtime.

mod btcpp;
mod graphs;
mod simbionic;

use drillmaster_behavior::{Dimension, Parameter, Source, Type, Vocabulary, Word, check};
use drillmaster_exchange::{Fault, Translation, from_xml};

fn vocabulary() -> Vocabulary {
    let mut words = Vocabulary::new();
    let target = || Parameter::new("target", Type::entity()).default("target");
    let size = |name: &str, kind: Dimension| Parameter::new(name, kind.into());
    words.observation(Word::new("distance").parameter(target()), Dimension::LENGTH.into());
    words.observation(
        Word::new("is_within").parameter(size("range", Dimension::LENGTH)).parameter(target()),
        Type::Bool,
    );
    words.action(Word::new("wait").parameter(size("duration", Dimension::TIME).default("0 s")));
    let gait = Parameter::new("name", Type::choice(["walk", "run"])).default("walk");
    words.action(
        Word::new("go")
            .parameter(size("pace", Dimension::SPEED).default("1 m/s"))
            .parameter(gait)
            .parameter(target()),
    );
    words.action(Word::new("log").parameter(size("value", Dimension::NONE)));
    words
}

fn try_import(xml: &str) -> Result<Translation, Fault> {
    from_xml(xml, &|_| Err("there is no such file".into()), &vocabulary())
}

/// Text that passes `check`.
fn checked(text: &str) -> Source {
    let source = Source::parse("test.drill", text);
    let mut errors = source.diagnostics().to_vec();
    errors.extend(check(source.file(), &vocabulary()).into_iter().filter(|it| it.is_error()));
    assert!(errors.is_empty(), "{}\n{text}", source.render(&errors));
    source
}
