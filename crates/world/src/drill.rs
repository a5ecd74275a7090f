//! A `.drill` file made ready to run in a world: its behavior, its body and its individuals.

mod spread;

use drillmaster_behavior::ast::{Block, Entry, Expr, File};
use drillmaster_behavior::{
    Behavior, Diagnostic, Type, Vocabulary, compile, compile_draft, constant,
};

pub use self::spread::{Quantity, Spread};
use crate::{Body, Setting};

/// The name of the parameter through which a behavior is given its target.
pub const TARGET: &str = "target";

/// The kinds of group that can share a blackboard.
const GROUPS: [&str; 3] = ["unit", "side", "everyone"];

/// A compiled behavior with the body that its file describes.
#[derive(Clone, Debug)]
pub struct Drill {
    behavior: Behavior,
    settings: Vec<(Setting, f64)>,
    body: Body,
    target_parameter: Option<usize>,
    individuals: Vec<Individual>,
    /// The standard deviations of a `spread` block.
    deviations: Option<Individual>,
}

/// What an `individual` block changes for the entity of one name.
#[derive(Clone, Debug)]
struct Individual {
    name: String,
    arguments: Vec<(usize, f64)>,
    settings: Vec<(Setting, f64)>,
}

impl Drill {
    /// Compiles a file's first behavior, or the one named, and reads its blocks.
    pub fn compile(
        file: &File,
        entry: Option<&str>,
        vocabulary: &Vocabulary,
    ) -> Result<Self, Vec<Diagnostic>> {
        Self::with_blocks(compile(file, entry, vocabulary)?, file)
    }

    /// What [`compile`](Self::compile) would refuse about the first behavior, placeholders aside.
    pub fn errors(file: &File, vocabulary: &Vocabulary) -> Vec<Diagnostic> {
        let draft = compile_draft(file, None, vocabulary);
        draft.and_then(|draft| Self::with_blocks(draft, file)).err().unwrap_or_default()
    }

    fn with_blocks(behavior: Behavior, file: &File) -> Result<Self, Vec<Diagnostic>> {
        let mut drill = Self::new(behavior, Body::default());
        let is_first = file.trees().next().is_none_or(|tree| *tree.name == *drill.behavior.name());
        let mut errors = Vec::new();
        for blackboard in file.blackboards() {
            if let Some(group) = blackboard.shared.as_deref().filter(|it| !GROUPS.contains(it)) {
                let error = Diagnostic::error(
                    blackboard.span,
                    format!("`{group}` cannot share a blackboard"),
                );
                errors.push(
                    error.with_help("write `shared unit`, `shared side` or `shared everyone`"),
                );
            }
        }
        for (index, block) in file.blocks().enumerate() {
            let is_repeated = (file.blocks().take(index))
                .any(|earlier| earlier.kind == block.kind && earlier.label == block.label);
            let result = match (&*block.kind, &block.label) {
                _ if is_repeated => Err(Diagnostic::error(block.span, "this block is given twice")
                    .with_help("join the two")),
                ("body", None) => drill.read_body(block),
                ("body", Some(_)) => Err(Diagnostic::error(block.span, "a body takes no name")
                    .with_help("for one entity's settings, write `individual \"NAME\" { ... }`")),
                ("individual", Some(name)) if is_first => {
                    drill.read_individual(name, block).map(|it| drill.individuals.push(it))
                }
                ("spread", None) if is_first => {
                    drill.read_individual("", block).map(|it| drill.deviations = Some(it))
                }
                ("individual", Some(_)) | ("spread", None) => Ok(()),
                ("spread", Some(_)) => Err(Diagnostic::error(block.span, "a spread takes no name")),
                ("individual", None) => {
                    Err(Diagnostic::error(block.span, "an individual needs a name")
                        .with_help("write `individual \"NAME\" { ... }`"))
                }
                (kind, _) => {
                    Err(Diagnostic::error(block.span, format!("`{kind}` is no kind of block"))
                        .suggesting(kind, ["body", "individual", "spread"]))
                }
            };
            errors.extend(result.err());
        }
        if errors.is_empty() { Ok(drill) } else { Err(errors) }
    }

    /// A behavior in a body, the same for every entity.
    pub fn new(behavior: Behavior, body: Body) -> Self {
        let entities = || {
            let parameters = behavior.parameters().iter().enumerate();
            parameters.filter(|(_, parameter)| parameter.ty == Type::entity())
        };
        let named = entities().find(|(_, parameter)| &*parameter.name == TARGET);
        let target_parameter = named.or(entities().next()).map(|(index, _)| index);
        Self {
            behavior,
            settings: Vec::new(),
            body,
            target_parameter,
            individuals: Vec::new(),
            deviations: None,
        }
    }

    fn read_body(&mut self, block: &Block) -> Result<(), Diagnostic> {
        let read = |entry: &Entry| Setting::read(&entry.key, entry.span, &entry.value);
        self.settings = block.entries.iter().map(read).collect::<Result<_, _>>()?;
        self.body = Body::default().with(&self.settings);
        match (self.body.misfit_cadence(&self.settings), block.get(Setting::Cadence.name())) {
            (Some(message), Some(cadence)) => Err(Diagnostic::error(cadence.span, message)),
            _ => Ok(()),
        }
    }

    fn read_individual(&self, name: &str, block: &Block) -> Result<Individual, Diagnostic> {
        let mut individual =
            Individual { name: name.to_owned(), arguments: Vec::new(), settings: Vec::new() };
        let parameters = self.behavior.parameters();
        for Entry { key, value, span } in &block.entries {
            match (self.behavior.find_parameter(key), Setting::named(key)) {
                (Some(index), _) => {
                    individual.arguments.push((index, constant(value, &parameters[index].ty)?))
                }
                (None, Some(Setting::Tick | Setting::Cadence)) => {
                    return Err(Diagnostic::error(
                        *span,
                        format!("all individuals share one `{key}`"),
                    )
                    .with_help("move it to the `body` block"));
                }
                (None, Some(_)) => individual.settings.push(Setting::read(key, *span, value)?),
                (None, None) => {
                    let tree = self.behavior.name();
                    let message = format!(
                        "`{key}` is neither a parameter of `{tree}` nor a setting of a body"
                    );
                    let names = parameters.iter().map(|parameter| &*parameter.name);
                    let names = names.chain(Setting::ALL.map(Setting::name));
                    return Err(Diagnostic::error(*span, message).suggesting(key, names));
                }
            }
        }
        Ok(individual)
    }

    /// The compiled behavior.
    #[inline]
    pub fn behavior(&self) -> &Behavior {
        &self.behavior
    }

    /// The body of any entity that has no `individual` block.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The settings that the file's `body` block states, for laying over another body.
    pub fn stated_settings(&self) -> &[(Setting, f64)] {
        &self.settings
    }

    /// The body of the entity called `name`.
    pub fn body_of(&self, name: &str) -> Body {
        self.individual(name).map_or(self.body, |individual| self.body.with(&individual.settings))
    }

    /// Another body, with the settings that this file states for the entity called `name`.
    pub fn body_over(&self, base: Body, name: &str) -> Body {
        let own = self.individual(name).map_or(&[][..], |individual| &individual.settings);
        base.with(&self.settings).with(own)
    }

    /// The parameters, by index, that have values of their own for the entity called `name`.
    pub fn arguments_of(&self, name: &str) -> &[(usize, f64)] {
        self.individual(name).map_or(&[], |individual| &individual.arguments)
    }

    /// The parameter that receives the target: the one so named, or else the first entity.
    pub fn target_parameter(&self) -> Option<usize> {
        self.target_parameter
    }

    fn individual(&self, name: &str) -> Option<&Individual> {
        self.individuals.iter().find(|individual| individual.name == name)
    }
}

/// The lines of a `body` or `individual` block that state these settings.
pub fn setting_entries(settings: &[(Setting, f64)]) -> Vec<Entry> {
    let entry = |&(setting, value): &(Setting, f64)| {
        Entry::new(setting.name(), Expr::number(value, setting.dimension()))
    };
    settings.iter().map(entry).collect()
}
