//! Mermaid's flowcharts.

use std::fmt::Write;

use super::{Edge, Graph, Shape};

pub(super) fn write(graphs: &[Graph]) -> String {
    let mut out = "---\nconfig:\n  flowchart:\n    wrappingWidth: 500\n---\nflowchart TD\n  classDef placeholder stroke-dasharray: 5 4\n".to_owned();
    for (index, graph) in graphs.iter().enumerate() {
        _ = writeln!(
            out,
            "  subgraph g{index} [{}]\n    direction TB",
            quoted(std::slice::from_ref(&graph.title))
        );
        for (vertex, shape, label) in &graph.vertices {
            let (open, close) = match shape {
                Shape::Control => ("{{", "}}"),
                Shape::Condition | Shape::Terminal => ("([", "])"),
                Shape::Action => ("[", "]"),
                Shape::Call => ("[[", "]]"),
                Shape::Placeholder => ("[", "]:::placeholder"),
                Shape::State => ("(", ")"),
            };
            _ = writeln!(out, "    n{vertex}{open}{}{close}", quoted(label));
        }
        for Edge { from, to, label, is_dashed } in &graph.edges {
            let label =
                if label.is_empty() { String::new() } else { format!("|{}|", quoted(label)) };
            _ = writeln!(
                out,
                "    n{from} {}{label} n{to}",
                if *is_dashed { "-.->" } else { "-->" }
            );
        }
        out += "  end\n";
    }
    out
}

/// A label is read as Markdown and HTML, so all that could be markup is written as its code.
fn quoted(lines: &[String]) -> String {
    let escaped = |line: &String| {
        let characters: Vec<char> = line.chars().collect();
        let is_letter = |at: usize| characters.get(at).is_some_and(|it| it.is_alphanumeric());
        let is_plain = |at: usize| match characters[at] {
            '(' | ',' | '/' | '\'' | '?' => true,
            ')' => characters.contains(&'('),
            '=' | '+' | '-' => at > 0,
            '_' | '.' => is_letter(at.wrapping_sub(1)) && is_letter(at + 1),
            other => !other.is_ascii_punctuation(),
        };
        let written = |at: usize| match is_plain(at) {
            true => characters[at].to_string(),
            false => format!("#{};", u32::from(characters[at])),
        };
        (0..characters.len()).map(written).collect::<String>()
    };
    let text = lines.iter().map(escaped).collect::<Vec<_>>().join("<br>");
    format!("\"{}\"", if text.trim().is_empty() { "#160;" } else { &text })
}
