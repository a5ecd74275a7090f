//! Behaviors as graphs, for tools that lay them out.

mod dot;
mod mermaid;

use drillmaster_behavior::Vocabulary;
use drillmaster_behavior::ast::{
    Argument, Control, Decision, Destination, ExprKind, File, Node, NodeKind, Transition,
};

/// The behaviors and models of a file, for Graphviz.
pub fn to_dot(file: &File, vocabulary: &Vocabulary) -> String {
    dot::write(&graphs(file, vocabulary))
}

/// The behaviors and models of a file, as a Mermaid flowchart.
pub fn to_mermaid(file: &File, vocabulary: &Vocabulary) -> String {
    mermaid::write(&graphs(file, vocabulary))
}

/// Characters in a line of a label, past which it breaks at a space.
const WIDTH: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    Control,
    Condition,
    Action,
    Call,
    Placeholder,
    State,
    /// Where a network starts or ends.
    Terminal,
}

#[derive(Debug)]
struct Edge {
    from: usize,
    to: usize,
    label: Vec<String>,
    is_dashed: bool,
}

/// One behavior. Vertices are numbered throughout the file.
#[derive(Debug, Default)]
struct Graph {
    title: String,
    vertices: Vec<(usize, Shape, Vec<String>)>,
    edges: Vec<Edge>,
}

struct Builder<'a> {
    file: &'a File,
    vocabulary: &'a Vocabulary,
    within: &'a str,
    count: usize,
    graph: Graph,
}

fn graphs(file: &File, vocabulary: &Vocabulary) -> Vec<Graph> {
    let mut builder = Builder { file, vocabulary, within: "", count: 0, graph: Graph::default() };
    let mut graphs = Vec::new();
    for tree in file.trees() {
        builder.within = &tree.name;
        builder.node(&tree.root);
        graphs.push(Graph { title: tree.heading(), ..std::mem::take(&mut builder.graph) });
    }
    for (model, decision) in file.models().filter_map(|it| Some((it, it.decision.as_ref()?))) {
        builder.decision(decision);
        graphs.push(Graph { title: model.heading(), ..std::mem::take(&mut builder.graph) });
    }
    graphs
}

fn lines(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split_inclusive(' ') {
            if !line.trim().is_empty()
                && line.chars().count() + word.trim_end().chars().count() > WIDTH
            {
                lines.push(std::mem::take(&mut line).trim_end().to_owned());
            }
            line += &word.replace(char::is_control, " ");
        }
        lines.push(line);
    }
    lines
}

/// The text of a placeholder, as it is.
fn placeholder_text(node: &Node) -> Option<&str> {
    let arguments = match &node.kind {
        NodeKind::Control { kind: Control::Placeholder, arguments, .. } => arguments,
        NodeKind::Leaf(expr) => expr.as_call().filter(|call| call.0 == "placeholder")?.1,
        _ => return None,
    };
    if let ExprKind::Text(text) = &Argument::find(arguments, 0, "text")?.kind {
        Some(text)
    } else {
        None
    }
}

/// A state's nodes, one to a line.
fn outline(nodes: &[Node], depth: usize, text: &mut String) {
    for node in nodes {
        let said = placeholder_text(node).map_or_else(|| node.heading(), |it| format!("? {it}"));
        *text += &format!("\n{}{said}", "\u{a0}\u{a0}".repeat(depth));
        outline(node.children(), depth + 1, text);
    }
}

impl Builder<'_> {
    fn vertex(&mut self, shape: Shape, label: &str) -> usize {
        self.count += 1;
        self.graph.vertices.push((self.count, shape, lines(label)));
        self.count
    }

    fn edge(&mut self, from: usize, to: usize, label: &str, is_dashed: bool) {
        self.graph.edges.push(Edge { from, to, label: lines(label), is_dashed });
    }

    fn node(&mut self, node: &Node) -> usize {
        let marks: String = node.marks.iter().map(|mark| format!("{mark} ")).collect();
        let mut label =
            marks + &placeholder_text(node).map_or_else(|| node.heading(), str::to_owned);
        let shape = match &node.kind {
            _ if placeholder_text(node).is_some() => Shape::Placeholder,
            NodeKind::Network { locals, transitions, children } => {
                locals.iter().for_each(|local| label += &format!("\nlocal {local}"));
                let start = self.vertex(Shape::Control, &label);
                self.states(start, transitions, children);
                return start;
            }
            NodeKind::Task { clauses, .. } => {
                clauses.iter().for_each(|clause| label += &format!("\n{clause}"));
                Shape::Control
            }
            NodeKind::Set { .. } => Shape::Action,
            NodeKind::Leaf(expr) => match expr.as_call().map(|call| call.0) {
                Some(name) if name != self.within && self.file.tree(name).is_some() => Shape::Call,
                Some(name) if self.vocabulary.find_action(name).is_some() => Shape::Action,
                _ => Shape::Condition,
            },
            _ => Shape::Control,
        };
        let vertex = self.vertex(shape, &label);
        for child in node.children() {
            let child = self.node(child);
            self.edge(vertex, child, "", false);
        }
        vertex
    }

    fn states(&mut self, start: usize, from_any: &[Transition], states: &[Node]) {
        let mut drawn = Vec::new();
        for state in states {
            let NodeKind::State { name, transitions, children } = &state.kind else { continue };
            let mut label = format!("state {name}");
            outline(children, 1, &mut label);
            drawn.push((&**name, self.vertex(Shape::State, &label), &transitions[..]));
        }
        drawn.first().into_iter().for_each(|first| self.edge(start, first.1, "", false));
        let any =
            (!from_any.is_empty()).then(|| (self.vertex(Shape::Terminal, "any state"), from_any));
        let mut ends = [("succeed", None), ("fail", None)];
        for (from, transitions) in any.into_iter().chain(drawn.iter().map(|it| (it.1, it.2))) {
            for (index, Transition { links, destination, .. }) in transitions.iter().enumerate() {
                let to = match destination.state() {
                    Some(name) => drawn.iter().find(|it| it.0 == &**name).map_or(start, |it| it.1),
                    None => {
                        let (name, vertex) =
                            &mut ends[usize::from(*destination == Destination::Fail)];
                        *vertex.get_or_insert_with(|| self.vertex(Shape::Terminal, name))
                    }
                };
                let is_interrupt = matches!(destination, Destination::Interrupt(_));
                let chain = links
                    .iter()
                    .map(ToString::to_string)
                    .chain(is_interrupt.then(|| "interrupt".into()));
                let order =
                    if transitions.len() > 1 { format!("({}) ", index + 1) } else { String::new() };
                self.edge(
                    from,
                    to,
                    (order + &chain.collect::<Vec<_>>().join("\n")).trim_end(),
                    is_interrupt,
                );
            }
        }
    }

    fn decision(&mut self, decision: &Decision) -> usize {
        match decision {
            Decision::Answer(answer) => self.vertex(Shape::Action, &answer.to_string()),
            Decision::Neural(_) => self.vertex(Shape::Call, "neural"),
            Decision::Chance(branches) => {
                let chance = self.vertex(Shape::Control, "chance");
                for (share, branch) in branches {
                    let branch = self.decision(branch);
                    self.edge(chance, branch, &share.to_string(), false);
                }
                chance
            }
            Decision::If(branches, otherwise) => {
                let mut tests = Vec::new();
                for (condition, branch) in branches {
                    let (test, branch) = (
                        self.vertex(Shape::Condition, &condition.to_string()),
                        self.decision(branch),
                    );
                    self.edge(test, branch, "yes", false);
                    tests.push(test);
                }
                tests.push(self.decision(otherwise));
                tests.windows(2).for_each(|pair| self.edge(pair[0], pair[1], "no", false));
                tests[0]
            }
        }
    }
}
