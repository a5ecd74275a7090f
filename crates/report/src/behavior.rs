//! Whole behaviors, whether trees or networks, and the descriptors that choose among versions.

use drillmaster_behavior::Vocabulary;
use drillmaster_behavior::ast::{Descriptor, Destination, File, Node, NodeKind, Transition, Tree};

use crate::diagram::{Diagram, Item, Role};
use crate::graph::{Edge, Graph, State, Target};
use crate::picture::Picture;
use crate::tree::{Reader, draw_tree, is_final, outline};

/// Draws a tree as a hierarchy and a network as a graph, under its heading and version.
pub fn draw_behavior(behavior: &Tree, vocabulary: &Vocabulary, file: &File) -> Picture {
    Picture::stack(&[draw_tree(heading(behavior, file), &behavior.root, vocabulary, file)])
}

/// A behavior as text: its heading and version, and then its [`outline`].
pub fn outline_behavior(behavior: &Tree, file: &File) -> String {
    let text = outline(&behavior.root);
    let is_headed = behavior.is_network() || behavior.task_kind().is_some();
    let rest = text.split_once('\n').filter(|_| is_headed).map(|lines| lines.1);
    format!("{}\n{}", heading(behavior, file), rest.unwrap_or(&text))
}

/// Draws a descriptor's hierarchy of values.
pub fn draw_descriptor(descriptor: &Descriptor) -> Picture {
    hierarchy(descriptor).draw(&descriptor_heading(descriptor))
}

/// A descriptor's hierarchy of values as text.
pub fn outline_descriptor(descriptor: &Descriptor) -> String {
    format!("{}\n{}", descriptor_heading(descriptor), hierarchy(descriptor).outline())
}

fn heading(behavior: &Tree, file: &File) -> String {
    let is_version = |other: &Tree| other.name == behavior.name && !other.version.is_empty();
    match behavior.version.is_empty() && file.trees().any(is_version) {
        true => format!("{}, the default version", behavior.heading()),
        false => behavior.heading(),
    }
}

fn descriptor_heading(descriptor: &Descriptor) -> String {
    let start = descriptor.variable.default.as_ref().map(|value| format!(", at first {value}"));
    format!("descriptor {}{}", descriptor.variable.name, start.unwrap_or_default())
}

fn hierarchy(descriptor: &Descriptor) -> Diagram {
    let (mut diagram, mut path) = (Diagram::default(), Vec::new());
    for (value, &depth) in descriptor.values().iter().zip(&descriptor.depths) {
        path.truncate(depth);
        let item = Item::new(value.to_string(), Role::Value, String::new());
        path.push(diagram.add(path.last().copied(), item));
    }
    diagram
}

pub(crate) fn graph<'a>(network: &'a Node, reader: &mut Reader<'a>) -> Graph {
    let mut graph = Graph { states: Vec::new(), edges: Vec::new(), captions: Vec::new() };
    let NodeKind::Network { locals, transitions, children } = &network.kind else { return graph };
    graph.captions.extend(locals.iter().map(|local| format!("local {local}")));
    let states: Vec<(&Node, &str, &[Transition])> = (children.iter())
        .filter_map(|node| match &node.kind {
            NodeKind::State { name, transitions, .. } => Some((node, &**name, &**transitions)),
            _ => None,
        })
        .collect();
    let edge = |from: Option<usize>, index: usize, transition: &Transition| {
        let to = match transition.destination.state() {
            Some(name) => Target::State(states.iter().position(|state| state.1 == &**name)?),
            None => Target::End { is_success: transition.destination == Destination::Succeed },
        };
        let mut chain: Vec<String> = transition.links.iter().map(ToString::to_string).collect();
        if chain.is_empty() {
            chain.push("when succeeded".into());
        }
        let is_interrupt = matches!(transition.destination, Destination::Interrupt(_));
        Some(Edge {
            from,
            to,
            number: index + 1,
            chain,
            is_interrupt,
            tooltip: transition.to_string(),
        })
    };
    for (from, &(node, name, own)) in states.iter().enumerate() {
        let name = node.marks.iter().map(|mark| format!("{mark} ")).collect::<String>() + name;
        let mut body = reader.diagram(node.children());
        // A note on a state, or on the whole network, is for all that the state does.
        for item in body.items.iter_mut().filter(|item| item.is_root()) {
            item.notes.extend(reader.notes_on(network).chain(reader.notes_on(node)));
        }
        graph.states.push(State { name, body, is_final: is_final(own) });
        graph.edges.extend(own.iter().enumerate().filter_map(|(at, it)| edge(Some(from), at, it)));
    }
    graph.edges.extend(transitions.iter().enumerate().filter_map(|(at, it)| edge(None, at, it)));
    graph
}
