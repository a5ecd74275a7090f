//! The grammar of a file's top level.

use std::collections::BTreeSet;

use super::lexer::{Kind, Role};
use super::parser::{Parsed, Parser};
use crate::ast::*;
use crate::{Diagnostic, Dimension, Type};

/// The words that start an item other than a block of settings.
pub(super) const ITEMS: [&str; 12] = [
    "tree",
    "network",
    "model",
    "mission",
    "task",
    "reaction",
    "feature",
    "fuzzy",
    "blackboard",
    "shared",
    "gauge",
    "descriptor",
];

impl Parser<'_> {
    pub(super) fn file(&mut self) -> File {
        self.header();
        let mut items = Vec::new();
        while !self.at_end() {
            if !self.eat(";") {
                items.extend(self.recovering(Self::item));
            }
        }
        File { items }
    }

    fn header(&mut self) {
        let (first, version) = (self.token(0).span, self.peek(1));
        if self.peek(0) != "drill" || self.token(1).kind != Kind::Number {
            let error = Diagnostic::error(first, "the file does not say which language it is in");
            return self
                .report(error.with_help(format!("start it with the line `drill {VERSION}`")));
        }
        self.advance();
        let span = self.advance();
        if version.parse() != Ok(f64::from(VERSION)) {
            let message = format!("this program reads `drill {VERSION}`, not this version");
            let help = "use the release of Drillmaster that wrote the file, or a later one";
            self.report(Diagnostic::error(span, message).with_help(help));
            self.give_up();
        }
    }

    fn item(&mut self) -> Parsed<Item> {
        let start = self.token(0).span;
        let keyword =
            self.name("`tree`, `network`, `feature`, `blackboard` or a block of settings")?;
        match &*keyword {
            "tree" | "network" => self.tree(&keyword).map(Item::Tree),
            "mission" | "task" | "reaction" => self.tree(&keyword).map(Item::Tree),
            "fuzzy" => {
                let feature = self.feature()?;
                Ok(Item::Feature(Feature { terms: self.fuzzy_terms()?, ..feature }))
            }
            "gauge" => self.gauge().map(Item::Gauge),
            "descriptor" => self.descriptor().map(Item::Descriptor),
            "shared" => {
                let span = self.token(0).span;
                let shared = Some(self.name("who shares it, as in `shared side { ... }`")?);
                Ok(Item::Blackboard(Blackboard {
                    variables: self.braces(Self::parameter)?,
                    shared,
                    span,
                }))
            }
            "feature" => self.feature().map(Item::Feature),
            "model" => self.model().map(Item::Model),
            "blackboard" => {
                let variables = self.braces(Self::parameter)?;
                Ok(Item::Blackboard(Blackboard { variables, shared: None, span: start }))
            }
            _ if block_keywords().any(|known| known == &*keyword) => {
                let error =
                    Diagnostic::error(start, format!("this `{keyword}` is outside any tree"));
                Err(error.with_help("put it in `tree NAME { ... }`, or remove a `}` above"))
            }
            _ if self.peek(0) == "{" || self.token(0).kind == Kind::Text => {
                self.block(keyword, start).map(Item::Block)
            }
            _ => Err(Diagnostic::error(start, format!("`{keyword}` cannot stand outside a tree"))
                .with_help(format!("a file holds `{}` and blocks of settings", ITEMS.join("`, `")))
                .suggesting(&keyword, ITEMS)),
        }
    }

    fn tree(&mut self, keyword: &str) -> Parsed<Tree> {
        let span = self.token(0).span;
        let name = self.name("the name of the behavior")?;
        let parameters = self.parameters()?;
        let version = self.version()?;
        let open = self.token(0).span;
        if keyword != "tree" {
            let kind = match TaskKind::named(keyword) {
                Some(kind) => self.task(kind)?,
                None => self.network()?,
            };
            let root = Node { span: open.to(self.previous()), ..kind.into() };
            return Ok(Tree { name, parameters, version, root, span });
        }
        let root = match <[Node; 1]>::try_from(self.braces(Self::node)?) {
            Ok([only]) => only,
            Err(nodes) => Node {
                span: open.to(self.previous()),
                ..Node::composite(Composite::Sequence, nodes)
            },
        };
        Ok(Tree { name, parameters, version, root, span })
    }

    fn feature(&mut self) -> Parsed<Feature> {
        let span = self.token(0).span;
        let name = self.name("the name of the feature")?;
        let parameters = self.parameters()?;
        self.expect("=")?;
        Ok(Feature { name, parameters, value: self.enclosed(Self::expr)?, terms: Vec::new(), span })
    }

    fn block(&mut self, kind: Name, start: Span) -> Parsed<Block> {
        let label = (self.token(0).kind == Kind::Text).then(|| self.quoted()).transpose()?;
        let span = start.to(self.previous());
        let mut keys = BTreeSet::new();
        let entries = self.braces(|parser| {
            let span = parser.token(0).span;
            let key = parser.name("a setting, as in `name = value`")?;
            parser.expect("=")?;
            let value = parser.enclosed(Self::expr)?;
            if !keys.insert(key.clone()) {
                let error = Diagnostic::error(span, format!("`{key}` is set twice"));
                parser.report(error.with_help("remove one of them"));
            }
            Ok(Entry { key, value, span })
        })?;
        Ok(Block { kind, label, entries, span })
    }

    pub(super) fn parameters(&mut self) -> Parsed<Vec<Parameter>> {
        if self.peek(0) == "(" { self.list(Self::parameter) } else { Ok(Vec::new()) }
    }

    pub(super) fn parameter(&mut self) -> Parsed<Parameter> {
        let start = self.token(0).span;
        let name = self.name("a name and type, as in `gap: m`")?;
        if !self.eat(":") {
            return Err(Diagnostic::error(start, format!("`{name}` has no type")).with_help(
                format!(
                    "write `{name}: TYPE`, with a unit such as `m`, or `number`, `bool` or `entity`"
                ),
            ));
        }
        let ty = self.ty()?;
        let span = start.to(self.previous());
        let default = self.eat("=").then(|| self.enclosed(Self::expr)).transpose()?;
        Ok(Parameter { name, ty, default, span })
    }

    pub(super) fn ty(&mut self) -> Parsed<Type> {
        if let Some((unit, length)) = self.unit_ahead() {
            self.take_unit(length, Role::Plain);
            return Ok(Type::Number(unit.dimension()));
        }
        let start = self.token(0).span;
        let name = self.name("a type: a unit such as `m`, or `number`, `bool` or `entity`")?;
        Ok(match &*name {
            "number" => Type::Number(Dimension::NONE),
            "bool" => Type::Bool,
            "choice" => {
                let names = self.list(|parser| parser.name("the name of a choice"))?;
                if names.is_empty() || names.iter().collect::<BTreeSet<_>>().len() < names.len() {
                    let span = start.to(self.previous());
                    return Err(Diagnostic::error(span, "a choice needs names that all differ"));
                }
                Type::choice(names)
            }
            _ => Type::Handle(name),
        })
    }
}
