//! A file as one tree of *parts*, from behaviors down to single transitions, each with its place in
//! the text. Every operation of the editor is then the same for all kinds of part.

use drillmaster_behavior::ast::{self, Destination, Item, Mark, Node, NodeKind};
use drillmaster_behavior::{Diagnostic, Source, Span, token_spans};

use super::formula::{Formula, all};
use super::head::{Head, Link, Qualifier};

/// A result whose error is a sentence for the user.
pub(super) type Edited<T> = Result<T, String>;

/// Bytes to take out, and what comes in their place.
pub(super) type Splice = (Span, String);

#[derive(Clone, Debug)]
pub(super) struct Part {
    pub(super) head: Head,
    pub(super) marks: Vec<Mark>,
    /// From its marks to its last token.
    pub(super) span: Span,
    /// Of the head.
    pub(super) heading: Span,
    /// Of the braces and all between them.
    pub(super) braces: Option<Span>,
    /// In the order written.
    pub(super) children: Vec<Part>,
}

/// A file without syntax errors. A *path* leads from its root to a part, by indices of children.
#[derive(Clone, Debug)]
pub(super) struct Outline {
    pub(super) source: Source,
    pub(super) root: Part,
}

impl Outline {
    pub(super) fn of(source: Source) -> Result<Self, Diagnostic> {
        if let Some(error) = source.diagnostics().iter().find(|it| it.is_error()) {
            return Err(error.clone());
        }
        let reader = Reader { text: source.text(), tokens: token_spans(source.text()) };
        let items = source.file().items.iter().map(|item| reader.item(item)).collect();
        let header = plain(Head::File, reader.tokens[0].to(reader.tokens[1]));
        Ok(Self { root: Part { children: items, ..header }, source })
    }

    pub(super) fn text(&self) -> &str {
        self.source.text()
    }

    pub(super) fn part(&self, path: &[usize]) -> Edited<&Part> {
        let found = path.iter().try_fold(&self.root, |part, &index| part.children.get(index));
        found.ok_or_else(|| "that part is no longer in the file".into())
    }

    /// The file after splices that do not overlap.
    pub(super) fn spliced(&self, mut splices: Vec<Splice>) -> Edited<Self> {
        splices.sort_by_key(|(span, _)| *span);
        let (mut text, mut copied) = (String::new(), 0);
        for (span, replacement) in splices {
            text += &self.text()[copied..span.start];
            text += &replacement;
            copied = span.end;
        }
        let source = Source::parse(self.source.file_name(), text + &self.text()[copied..]);
        Self::of(source).map_err(|error| format!("that does not fit here: {}", error.message))
    }

    /// Every part but the root with its path, parents first.
    pub(super) fn parts(&self) -> Vec<(Vec<usize>, &Part)> {
        let mut parts = Vec::new();
        self.root.walk(&mut Vec::new(), &mut |path, part| {
            parts.extend((!path.is_empty()).then(|| (path.to_vec(), part)));
            true
        });
        parts
    }
}

impl Part {
    /// Visits it, and what is below wherever the visitor answers true.
    pub(super) fn walk<'a>(
        &'a self,
        path: &mut Vec<usize>,
        visitor: &mut dyn FnMut(&[usize], &'a Part) -> bool,
    ) {
        if visitor(path, self) {
            for (index, child) in self.children.iter().enumerate() {
                path.push(index);
                child.walk(path, visitor);
                path.pop();
            }
        }
    }
}

fn plain(head: Head, span: Span) -> Part {
    Part { head, marks: Vec::new(), span, heading: span, braces: None, children: Vec::new() }
}

/// Finds in the tokens what the syntax tree does not keep: keywords and braces.
struct Reader<'a> {
    text: &'a str,
    tokens: Vec<Span>,
}

impl Reader<'_> {
    fn index(&self, span: Span) -> usize {
        self.tokens.partition_point(|token| token.start < span.start)
    }

    fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &self.text[token.range()])
    }

    /// The span, with the keyword before it.
    fn with_keyword(&self, span: Span) -> Span {
        self.tokens[self.index(span) - 1].to(span)
    }

    /// The part whose head runs from the start of `first` to the next brace.
    fn braced(&self, head: Head, first: Span, mut children: Vec<Part>) -> Part {
        let last = self.tokens.len() - 1;
        let open = (self.index(first)..last).find(|&at| self.word(at) == "{").unwrap_or(last);
        let mut depth = 0;
        let close = (open..last).find(|&at| {
            depth += i32::from(self.word(at) == "{") - i32::from(self.word(at) == "}");
            depth == 0
        });
        let braces = self.tokens[open].to(self.tokens[close.unwrap_or(last)]);
        children.sort_by_key(|child| child.span);
        let heading = first.to(self.tokens[open - 1]);
        Part { heading, braces: Some(braces), children, ..plain(head, first.to(braces)) }
    }

    fn item(&self, item: &Item) -> Part {
        match item {
            Item::Tree(tree) => self.behavior(tree),
            Item::Feature(ast::Feature { name, parameters, value, terms, span }) => {
                let span = self.with_keyword(span.to(value.span));
                let (name, parameters, value) = (name.to_string(), all(parameters), value.into());
                if terms.is_empty() {
                    return plain(Head::Feature { name, parameters, value }, span);
                }
                let terms = entries(terms, |name, value| Head::Term { name, value });
                self.braced(Head::Fuzzy { name, parameters, value }, span, terms)
            }
            Item::Model(model) => {
                let head = Head::Model {
                    name: model.name.to_string(),
                    parameters: all(&model.parameters),
                    sort: (&model.ty).into(),
                    at: model.at.as_ref().map(Formula::from),
                };
                self.braced(head, self.with_keyword(model.span), Vec::new())
            }
            Item::Blackboard(ast::Blackboard { variables, shared, span }) => {
                let first = if shared.is_some() { self.with_keyword(*span) } else { *span };
                let variables =
                    variables.iter().map(|it| plain(Head::Variable(it.into()), whole(it)));
                let head = Head::Blackboard { shared: shared.as_deref().map(Into::into) };
                self.braced(head, first, variables.collect())
            }
            Item::Gauge(ast::Gauge { variable, rules, modes }) => {
                let rules = rules.iter().map(|it| plain(Head::Rule { value: it.into() }, it.span));
                let modes = modes.iter().map(|ast::Mode { variable, arguments }| {
                    let (name, arguments) = (variable.name.to_string(), all(arguments));
                    plain(Head::Mode { name, arguments }, self.with_keyword(variable.span))
                });
                let start = variable.default.as_ref().map(Formula::from);
                let head = Head::Gauge { name: variable.name.to_string(), start };
                self.braced(head, self.with_keyword(variable.span), rules.chain(modes).collect())
            }
            Item::Descriptor(ast::Descriptor { variable, .. }) => {
                let start = variable.default.as_ref().map(Formula::from);
                let head = Head::Descriptor { name: variable.name.to_string(), start };
                self.with_values(head, self.with_keyword(variable.span))
            }
            Item::Block(block) => {
                let label = block.label.as_deref().map(Into::into);
                let settings = entries(&block.entries, |name, value| Head::Setting { name, value });
                let head = Head::Settings { keyword: block.kind.to_string(), label };
                self.braced(head, block.span, settings)
            }
        }
    }

    /// A descriptor, or a value of one that has braces.
    fn with_values(&self, head: Head, first: Span) -> Part {
        let mut part = self.braced(head, first, Vec::new());
        let mut at = part.braces.map_or(0, |braces| self.index(braces) + 1);
        while !matches!(self.word(at), "}" | "") {
            let (head, name) = (Head::Value { name: self.word(at).into() }, self.tokens[at]);
            at += 1;
            if self.word(at) == "{" {
                let value = self.with_values(head, name);
                at = self.tokens.partition_point(|token| token.start < value.span.end);
                part.children.push(value);
            } else if !matches!(self.word(at - 1), "," | ";") {
                part.children.push(plain(head, name));
            }
        }
        part
    }

    fn behavior(&self, tree: &ast::Tree) -> Part {
        let version = tree.version.iter().map(|it| Qualifier {
            descriptor: it.descriptor.to_string(),
            value: it.value.to_string(),
        });
        let head = Head::Behavior {
            keyword: self.word(self.index(tree.span) - 1).into(),
            name: tree.name.to_string(),
            parameters: all(&tree.parameters),
            version: version.collect(),
        };
        // A root that starts with the behavior's own brace is not written as a node.
        let children = match self.word(self.index(tree.root.span)) {
            "{" => self.contents(&tree.root),
            _ => vec![self.node(&tree.root)],
        };
        self.braced(head, self.with_keyword(tree.span), children)
    }

    fn node(&self, node: &Node) -> Part {
        let block = |keyword: &str, arguments: &[ast::Argument]| Head::Block {
            keyword: keyword.into(),
            arguments: all(arguments),
        };
        let head = match &node.kind {
            NodeKind::Leaf(value) => Head::Leaf { value: value.into() },
            NodeKind::Set { variable, value } => {
                Head::Set { variable: variable.to_string(), value: value.into() }
            }
            NodeKind::Composite { kind, .. } => block(kind.keyword(), &[]),
            NodeKind::Control { kind, arguments, .. } => block(kind.keyword(), arguments),
            NodeKind::Network { .. } => block("network", &[]),
            NodeKind::Task { kind, .. } => block(kind.keyword(), &[]),
            NodeKind::State { name, .. } => Head::State { name: name.to_string() },
        };
        let part = match head.needs_braces() {
            true => self.braced(head, node.span, self.contents(node)),
            false => plain(head, node.span),
        };
        let span = node.marks.first().map_or(node.span, |mark| mark.span.to(node.span));
        Part { marks: node.marks.clone(), span, ..part }
    }

    fn contents(&self, node: &Node) -> Vec<Part> {
        let mut parts: Vec<_> = node.children().iter().map(|child| self.node(child)).collect();
        match &node.kind {
            NodeKind::Network { locals, transitions, .. } => {
                let local = |it| plain(Head::Local(From::from(it)), self.with_keyword(whole(it)));
                parts.extend(locals.iter().map(local).chain(transitions.iter().map(transition)));
            }
            NodeKind::State { transitions, .. } => parts.extend(transitions.iter().map(transition)),
            NodeKind::Task { clauses, .. } => parts.extend(clauses.iter().map(|clause| {
                let (keyword, values) = (clause.kind.keyword().into(), all(&clause.values));
                plain(Head::Clause { keyword, values }, clause.span)
            })),
            _ => {}
        }
        parts
    }
}

/// With its starting value.
fn whole(variable: &ast::Parameter) -> Span {
    variable.default.as_ref().map_or(variable.span, |start| variable.span.to(start.span))
}

fn entries(entries: &[ast::Entry], head: fn(String, Formula) -> Head) -> Vec<Part> {
    let part = |ast::Entry { key, value, span }: &ast::Entry| {
        plain(head(key.to_string(), value.into()), span.to(value.span))
    };
    entries.iter().map(part).collect()
}

fn transition(ast::Transition { links, destination, span }: &ast::Transition) -> Part {
    let link = |link: &ast::Link| match link {
        ast::Link::When(value) => Link { variable: None, value: value.into() },
        ast::Link::Set(name, value) => {
            Link { variable: Some(name.to_string()), value: value.into() }
        }
    };
    let end = match destination {
        Destination::Goto(_) => "goto",
        Destination::Interrupt(_) => "interrupt",
        Destination::Succeed => "succeed",
        Destination::Fail => "fail",
    };
    let state = destination.state().map(|state| state.to_string());
    plain(
        Head::Transition { links: links.iter().map(link).collect(), end: end.into(), state },
        *span,
    )
}
