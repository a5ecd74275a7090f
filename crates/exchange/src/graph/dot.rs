//! Graphviz's language.

use std::fmt::Write;

use super::{Edge, Graph, Shape};

pub(super) fn write(graphs: &[Graph]) -> String {
    let mut out = "digraph behaviors {\n  graph [fontname=Helvetica, ordering=out, labeljust=l, color=gray70]\n  \
        node [fontname=Helvetica, fontsize=11, shape=box]\n  edge [fontname=Helvetica, fontsize=10]\n"
        .to_owned();
    for (index, graph) in graphs.iter().enumerate() {
        _ = writeln!(
            out,
            "  subgraph cluster_{index} {{\n    label={}",
            quoted(std::slice::from_ref(&graph.title), "")
        );
        for (vertex, shape, label) in &graph.vertices {
            let look = match shape {
                Shape::Control => "style=filled, fillcolor=gray92",
                Shape::Condition => "shape=ellipse",
                Shape::Action => "style=solid",
                Shape::Call => "peripheries=2",
                Shape::Placeholder => "style=dashed",
                Shape::State => "style=rounded",
                Shape::Terminal => "shape=ellipse, style=filled, fillcolor=gray92",
            };
            let end = if *shape == Shape::State { "\\l" } else { "\\n" };
            _ = writeln!(out, "    n{vertex} [label={}, {look}]", quoted(label, end));
        }
        for Edge { from, to, label, is_dashed } in &graph.edges {
            let label = (!label.is_empty()).then(|| format!("label={}", quoted(label, "\\n")));
            let look: Vec<_> =
                label.into_iter().chain(is_dashed.then(|| "style=dashed".into())).collect();
            let look =
                if look.is_empty() { String::new() } else { format!(" [{}]", look.join(", ")) };
            _ = writeln!(out, "    n{from} -> n{to}{look}");
        }
        out += "  }\n";
    }
    out + "}\n"
}

/// Graphviz also reads entities such as `&lt;` in plain labels, and limits a string to 16 kB.
fn quoted(lines: &[String], line_end: &str) -> String {
    let mut out = String::from('"');
    let mut part_start = 0;
    for (index, line) in lines.iter().enumerate() {
        for character in line.chars() {
            if out.len() - part_start > 8000 {
                out += "\" + \"";
                part_start = out.len();
            }
            match character {
                '"' | '\\' => out.extend(['\\', character]),
                '&' => out += "&amp;",
                _ => out.push(character),
            }
        }
        // A last line is centered unless it says otherwise.
        out += if index + 1 < lines.len() || line_end == "\\l" { line_end } else { "" };
    }
    out + "\""
}
