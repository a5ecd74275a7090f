//! Conditions in words, joined and denied as a person would.

const ALWAYS: &str = "true (always)";

/// Something that is true or false.
#[derive(Clone, Debug)]
pub(super) enum Clause {
    /// The words for it, and for its opposite.
    Plain(String, String),
    All(Vec<Clause>),
    Any(Vec<Clause>),
}

impl Clause {
    /// A clause that is denied at its first "is", "has" or "can".
    pub(super) fn new(text: String) -> Self {
        let text = text.strip_prefix("itself ").map(|rest| format!("it {rest}")).unwrap_or(text);
        let denials = [(" is ", " is not "), (" has ", " does not have "), (" can ", " cannot ")];
        let first = denials.into_iter().filter_map(|it| Some((text.find(it.0)?, it))).min();
        let denied = match first {
            // "Has" before a participle is no possession.
            Some((at, (" has ", _))) if is_participle(&text[at + 5..]) => {
                text.replacen(" has ", " has not ", 1)
            }
            Some((_, (verb, denied))) => text.replacen(verb, denied, 1),
            None => format!("it is not so that {text}"),
        };
        Self::Plain(text, denied)
    }

    /// All of `parts`, or any of them.
    pub(super) fn joined(needs_all: bool, parts: Vec<Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::All(inner) if needs_all => flat.extend(inner),
                Self::Any(inner) if !needs_all => flat.extend(inner),
                other => flat.push(other),
            }
        }
        match flat.len() {
            0 => Self::constant(needs_all),
            1 => flat.remove(0),
            _ if needs_all => Self::All(flat),
            _ => Self::Any(flat),
        }
    }

    pub(super) fn constant(value: bool) -> Self {
        let always = Self::Plain(ALWAYS.into(), "false (never)".into());
        if value { always } else { always.denied() }
    }

    pub(super) fn is_always_true(&self) -> bool {
        matches!(self, Self::Plain(text, _) if text == ALWAYS)
    }

    pub(super) fn denied(self) -> Self {
        match self {
            Self::Plain(text, denied) => Self::Plain(denied, text),
            Self::All(parts) => Self::Any(parts.into_iter().map(Self::denied).collect()),
            Self::Any(parts) => Self::All(parts.into_iter().map(Self::denied).collect()),
        }
    }

    pub(super) fn text(&self) -> String {
        self.text_at(0)
    }

    fn text_at(&self, depth: usize) -> String {
        let (parts, opening, joint) = match self {
            Self::Plain(text, _) => return text.clone(),
            Self::All(parts) => (parts, "both", "and"),
            Self::Any(parts) => (parts, "either", "or"),
        };
        let texts: Vec<String> = parts.iter().map(|part| part.text_at(depth + 1)).collect();
        let is_flat = |parts: &[Self]| parts.iter().all(|part| matches!(part, Self::Plain(..)));
        let needs_commas = !is_flat(parts) || texts.iter().any(|text| text.contains(','));
        let comma = if depth == 0 && needs_commas { "," } else { "" };
        let text = texts.join(&format!("{comma} {joint} "));
        match depth {
            0 => text,
            1 if parts.len() == 2 && is_flat(parts) => format!("{opening} {text}"),
            _ => format!("({text})"),
        }
    }
}

fn is_participle(words: &str) -> bool {
    let word = words.split(' ').next().unwrap_or("");
    word.ends_with("ed") || word.ends_with("en")
}
