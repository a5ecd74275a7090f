//! The hand-written file with its models filled in. All else stays as it was written.

use drillmaster_behavior::ast::{BinaryOperator, Decision, Expr};
use drillmaster_behavior::{Span, parse_expr};

use super::ModelExperiment;
use super::course::Taught;
use crate::{Behavior, Result, vocabulary};

/// The descriptor by which a model tells whose it is.
pub(crate) const ROLE: &str = "role";

/// Whether a behavior can write this as a name.
pub(crate) fn is_name(text: &str) -> bool {
    parse_expr(text).is_ok_and(|expr| expr.as_name() == Some(text))
}

/// `taught` is by model, and then by role.
pub(super) fn learned(experiment: &ModelExperiment, taught: &[Taught]) -> Result<Behavior> {
    let (source, roles) = (experiment.skeleton.source(), &experiment.roles);
    let (mut edits, mut has_roles) = (Vec::new(), false);
    for versions in taught.chunks(roles.len()) {
        let (last, others) = versions.split_last().expect("there is a role");
        let differing = others.iter().filter(|it| it.fitted.decision != last.fitted.decision);
        let branch = |taught: &Taught| {
            let (role, own) = (Expr::name(ROLE), Expr::name(&*taught.role));
            (Expr::binary(BinaryOperator::Equal, role, own), taught.fitted.decision.clone())
        };
        let (branches, mut decision) =
            (Vec::from_iter(differing.map(branch)), last.fitted.decision.clone());
        if !branches.is_empty() {
            (decision, has_roles) = (Decision::If(branches, decision.into()), true);
        }
        edits.push((last.model.body, decision.braced()));
    }
    if has_roles {
        let names = Vec::from_iter(roles.iter().map(|role| role.0.as_str()));
        let mut added = format!(
            "\n# Any other entity behaves as {} does.\ndescriptor {ROLE} {{ {} }}\n",
            names[names.len() - 1],
            names.join("  ")
        );
        for (role, entity) in roles.iter().flat_map(|it| it.1.iter().map(move |name| (&it.0, name)))
        {
            match source.file().blocks().find(|block| block.label.as_deref() == Some(entity)) {
                Some(block) => {
                    let brace = source.text()[block.span.end..].find('{').unwrap_or(0);
                    let inside = block.span.end + brace + 1;
                    edits.push((Span { start: inside, end: inside }, format!(" {ROLE} = {role} ")));
                }
                None => {
                    added +=
                        &format!("individual {} {{ {ROLE} = {role} }}\n", Expr::text(&**entity))
                }
            }
        }
        let end = source.text().len();
        edits.push((Span { start: end, end }, added));
    }
    edits.sort_by_key(|edit| edit.0);
    let mut text = source.text().to_owned();
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    for (span, new) in edits.iter().rev() {
        text.replace_range(span.range(), &new.replace('\n', line_end));
    }
    Behavior::checked("best.drill", &text, &vocabulary())
}
