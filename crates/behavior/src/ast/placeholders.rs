//! Finding what is not written yet.

use super::{Argument, Control, Expr, ExprKind, File, Item, Name, NodeKind, Span};

/// A `placeholder("TEXT")` in a file, as a node or as a value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placeholder {
    /// What it stands for.
    pub text: Name,
    /// What it returns meanwhile, if the file says.
    pub returns: Option<Expr>,
    /// Of the text.
    pub span: Span,
}

impl Placeholder {
    fn of(arguments: &[Argument]) -> Option<Self> {
        let names = Control::Placeholder.parameters();
        let given = |index: usize| Argument::find(arguments, index, names[index]);
        let Expr { kind: ExprKind::Text(text), span } = given(0)? else { return None };
        Some(Self { text: text.clone(), returns: given(1).cloned(), span: *span })
    }
}

impl File {
    /// Its placeholders, in the order written.
    pub fn placeholders(&self) -> Vec<Placeholder> {
        let (mut nodes, mut values) = (Vec::new(), Vec::new());
        let mut note = |expr: &Expr| {
            let call = expr.as_call().filter(|call| call.0 == Control::Placeholder.keyword());
            values.extend(call.and_then(|(_, arguments)| Placeholder::of(arguments)));
        };
        for item in &self.items {
            let (parameters, exprs): (&[_], Vec<&Expr>) = match item {
                Item::Tree(tree) => {
                    tree.root.visit(&mut note);
                    tree.root.visit_nodes(&mut |node| {
                        if let NodeKind::Control { kind: Control::Placeholder, arguments, .. } =
                            &node.kind
                        {
                            nodes.extend(Placeholder::of(arguments));
                        }
                    });
                    (&tree.parameters, Vec::new())
                }
                Item::Feature(feature) => (&feature.parameters, vec![&feature.value]),
                Item::Model(model) => (&model.parameters, model.exprs()),
                Item::Gauge(gauge) => {
                    let thresholds = gauge.modes.iter().flat_map(|mode| &mode.arguments);
                    (&[], thresholds.map(|argument| &argument.value).chain(&gauge.rules).collect())
                }
                Item::Blackboard(_) | Item::Descriptor(_) | Item::Block(_) => continue,
            };
            let defaults = parameters.iter().flat_map(|parameter| &parameter.default);
            defaults.chain(exprs).for_each(|expr| expr.visit(&mut note));
        }
        nodes.append(&mut values);
        nodes.sort_by_key(|placeholder| placeholder.span);
        nodes
    }
}
