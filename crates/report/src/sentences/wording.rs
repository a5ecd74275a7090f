//! Expressions and actions in words, from the phrases of the vocabulary.

use drillmaster_behavior::ast::{
    Argument, BinaryOperator, Expr, ExprKind, File, Parameter, Referent, Scope, UnaryOperator,
};
use drillmaster_behavior::{Vocabulary, Word};

use super::clause::Clause;

pub(super) struct Wording<'a> {
    pub(super) file: &'a File,
    pub(super) vocabulary: &'a Vocabulary,
}

impl Wording<'_> {
    pub(super) fn clause(&self, expr: &Expr, scope: &Scope<'_>) -> Clause {
        use BinaryOperator::*;
        match (scope.resolve(expr), &expr.kind) {
            (Some(Referent::Argument(value, outer)), _) => self.clause(value, &outer),
            (Some(Referent::Feature(feature, inner)), _) => self.clause(&feature.value, &inner),
            (_, ExprKind::Bool(value)) => Clause::constant(*value),
            (_, ExprKind::Unary { operand, .. }) => self.clause(operand, scope).denied(),
            (_, ExprKind::Binary { operator: operator @ (And | Or), left, right }) => {
                let parts = vec![self.clause(left, scope), self.clause(right, scope)];
                Clause::joined(*operator == And, parts)
            }
            (_, ExprKind::Binary { operator: Is, left, right }) => {
                let (left, right) = (spaced(&left.to_string()), spaced(&right.to_string()));
                Clause::Plain(format!("“{left}” is {right}"), format!("“{left}” is not {right}"))
            }
            (_, ExprKind::Binary { operator, left, right }) => {
                let (left, right) = (self.value(left, scope), self.value(right, scope));
                let (verb, denied) = match operator {
                    Less => ("is less than", "is not less than"),
                    LessOrEqual => ("is at most", "is more than"),
                    Greater => ("is more than", "is not more than"),
                    GreaterOrEqual => ("is at least", "is less than"),
                    NotEqual => ("is not", "is"),
                    _ => ("is", "is not"),
                };
                Clause::Plain(format!("{left} {verb} {right}"), format!("{left} {denied} {right}"))
            }
            (None, ExprKind::Call { name, arguments }) => {
                match (self.vocabulary.word(name), &**name, &arguments[..]) {
                    (Some(word), ..) if word.phrase.is_some() => {
                        Clause::new(self.word(word, arguments, scope))
                    }
                    (None, "doing", [action]) => self.doing(&action.value, scope),
                    (None, "matches", [condition, threshold]) => {
                        let (said, threshold) = (
                            self.clause(&condition.value, scope).text(),
                            self.value(&threshold.value, scope),
                        );
                        Clause::Plain(
                            format!("{said} (to a degree of at least {threshold})"),
                            format!("it is less than {threshold} true that {said}"),
                        )
                    }
                    (None, "known", [value]) => {
                        Clause::new(format!("{} is known", self.value(&value.value, scope)))
                    }
                    _ => quoted(expr),
                }
            }
            _ => quoted(expr),
        }
    }

    /// An imperative, if `expr` is an action.
    pub(super) fn action(&self, expr: &Expr, scope: &Scope<'_>) -> Option<String> {
        let (name, arguments) = expr.as_call().filter(|_| scope.resolve(expr).is_none())?;
        let word = self.vocabulary.action_word(self.vocabulary.find_action(name)?);
        Some(match word.phrase {
            Some(_) => self.word(word, arguments, scope),
            None => format!("do “{expr}”"),
        })
    }

    /// A noun or a formula.
    pub(super) fn value(&self, expr: &Expr, scope: &Scope<'_>) -> String {
        self.operand(expr, scope, 0)
    }

    /// `binding` is how tightly the operator around it binds: 1 for a sum and 2 for a product.
    fn operand(&self, expr: &Expr, scope: &Scope<'_>, binding: u8) -> String {
        match (scope.resolve(expr), &expr.kind) {
            (Some(Referent::Parameter(parameter)), _) => self.parameter(parameter),
            (Some(Referent::Argument(value, outer)), _) => self.operand(value, &outer, binding),
            (Some(Referent::Feature(feature, inner)), _) => {
                format!("the {} ({})", spaced(&feature.name), self.value(&feature.value, &inner))
            }
            (_, ExprKind::Number { .. }) => expr.to_string().replace(" deg", "°"),
            (_, ExprKind::Unary { operator: UnaryOperator::Negate, operand }) => {
                format!("minus {}", self.operand(operand, scope, 3))
            }
            (_, ExprKind::Binary { operator, left, right }) => {
                let (joint, own, on_right) = match operator {
                    BinaryOperator::Add => ("plus", 1, 1),
                    BinaryOperator::Subtract => ("minus", 1, 2),
                    BinaryOperator::Multiply => ("times", 2, 2),
                    BinaryOperator::Divide => ("divided by", 2, 3),
                    _ => return format!("whether {}", self.clause(expr, scope).text()),
                };
                let (left, right) =
                    (self.operand(left, scope, own), self.operand(right, scope, on_right));
                match own < binding {
                    true => format!("({left} {joint} {right})"),
                    false => format!("{left} {joint} {right}"),
                }
            }
            (_, ExprKind::Call { name, arguments }) => match self.vocabulary.word(name) {
                Some(word) if word.phrase.is_some() => self.word(word, arguments, scope),
                Some(_) => format!("“{expr}”"),
                None => self.function(name, arguments, scope).unwrap_or(format!("“{expr}”")),
            },
            _ => expr.to_string(),
        }
    }

    fn function(&self, name: &str, arguments: &[Argument], scope: &Scope<'_>) -> Option<String> {
        if let ("if", [condition, yes, no]) = (name, arguments) {
            let (yes, no) = (self.value(&yes.value, scope), self.value(&no.value, scope));
            let condition = self.clause(&condition.value, scope).text();
            return Some(format!("{no} (or {yes} if {condition})"));
        }
        let values: Vec<_> = arguments.iter().map(|it| self.operand(&it.value, scope, 3)).collect();
        Some(match (name, &values[..]) {
            ("time_in_action", []) => "the time spent in its present action".to_owned(),
            ("abs", [value]) => format!("the size of {value}"),
            ("round", [value]) => format!("the whole number nearest to {value}"),
            ("sqrt", [value]) => format!("the square root of {value}"),
            ("min", _) => format!("the least of {}", values.join(" and ")),
            ("max", _) => format!("the greatest of {}", values.join(" and ")),
            ("clamp", [value, low, high]) => format!("{value} (kept between {low} and {high})"),
            _ => return None,
        })
    }

    fn parameter(&self, parameter: &Parameter) -> String {
        let name = spaced(&parameter.name);
        let is_personal = (self.file.blocks())
            .any(|block| block.label.is_some() && block.get(&parameter.name).is_some());
        match parameter.default.as_ref().map(|it| it.to_string().replace(" deg", "°")) {
            Some(default) if is_personal => format!("its own {name} ({default} by default)"),
            Some(default) => default,
            None if ["to", "from", "at", "by", "of", "until"].contains(&&*name) => {
                format!("“{name}”")
            }
            None => format!("the {name}"),
        }
    }

    /// The word's phrase with its arguments filled in, and then any that the phrase leaves out.
    fn word(&self, word: &Word, arguments: &[Argument], scope: &Scope<'_>) -> String {
        let mut text = word.phrase.clone().unwrap_or_default();
        // Phrases say "the target" for the behavior's own.
        if let Some(index) = word.parameters.iter().position(|it| &*it.name == "target") {
            let is_handed_down =
                || matches!(scope.resolve(&Expr::name("target")), Some(Referent::Argument(..)));
            if Argument::find(arguments, index, "target").is_some() || is_handed_down() {
                text = text.replace("the target", "{target}");
            }
        }
        let (mut values, mut others): (Vec<String>, Vec<String>) = Default::default();
        for (index, parameter) in word.parameters.iter().enumerate() {
            let given = Argument::find(arguments, index, &parameter.name);
            let earlier = |name| word.parameters[..index].iter().position(|it| &*it.name == name);
            let value = match (given, &parameter.default) {
                (Some(value), _) => self.value(value, scope),
                (None, Some(default)) => match default.as_name().and_then(earlier) {
                    Some(earlier) => values[earlier].clone(),
                    None => self.value(default, scope),
                },
                (None, None) => String::new(),
            };
            let (name, placeholder) = (spaced(&parameter.name), format!("{{{}}}", parameter.name));
            if text.contains(&placeholder) {
                text = text.replace(&placeholder, &value);
            } else if given.is_some() && value != format!("the {name}") {
                others.push(format!("{name}: {}", value.trim_matches(['“', '”'])));
            }
            values.push(value);
        }
        if others.is_empty() { text } else { format!("{text} ({})", others.join(", ")) }
    }

    fn doing(&self, action: &Expr, scope: &Scope<'_>) -> Clause {
        let call = action.as_call();
        let word = call.and_then(|(name, _)| self.vocabulary.word(name));
        let activity = match (word, word.and_then(|word| word.phrase.as_deref()), call) {
            (_, Some(phrase), Some((_, []))) => gerunds(without_arguments(phrase)),
            (Some(word), Some(_), Some((_, given))) => gerunds(&self.word(word, given, scope)),
            _ => format!("doing “{action}”"),
        };
        Clause::Plain(format!("it is already {activity}"), format!("it is not {activity}"))
    }
}

fn quoted(expr: &Expr) -> Clause {
    Clause::Plain(format!("“{expr}” holds"), format!("“{expr}” does not hold"))
}

pub(super) fn spaced(name: &str) -> String {
    name.replace('_', " ")
}

/// A phrase up to its first argument, less the words that lead up to that.
fn without_arguments(phrase: &str) -> &str {
    let Some((start, _)) = phrase.split_once('{') else { return phrase };
    let start = start.split(',').next().unwrap_or(start).trim_end();
    let prepositions = [" at", " to", " for", " by", " in", " on", " with", " from"];
    prepositions.into_iter().find_map(|word| start.strip_suffix(word)).unwrap_or(start)
}

/// "Stand and face the target" as "standing and facing the target".
fn gerunds(imperative: &str) -> String {
    let mut words: Vec<String> = imperative.split(' ').map(str::to_owned).collect();
    let verbs = if words.len() > 2 && words[1] == "and" { &[0, 2][..] } else { &[0] };
    for &index in verbs {
        let verb = &words[index];
        let is_vowel = |letter: char| "aeiou".contains(letter);
        words[index] = match verb.chars().rev().collect::<Vec<_>>()[..] {
            ['e', 'i', ..] => format!("{}ying", &verb[..verb.len() - 2]),
            ['e', before, _, ..] if before != 'e' => format!("{}ing", &verb[..verb.len() - 1]),
            [last, vowel, ref start @ ..]
                if is_vowel(vowel)
                    && !"aeiouwxy".contains(last)
                    && !start.iter().copied().any(is_vowel) =>
            {
                format!("{verb}{last}ing")
            }
            _ => format!("{verb}ing"),
        };
    }
    words.join(" ")
}
