//! As much of JavaScript's grammar as tells expressions and simple statements apart.

/// Of operations within one another. A `.drill` expression can have no more than 100.
const DEEPEST: usize = 40;

/// Longer ones first.
const SYMBOLS: &str =
    "=== !== == != <= >= && || ++ -- += -= *= /= %= + - * / % < > = ! ? : . , ; ( ) [ ]";
/// The binary operators, loosest first.
const LEVELS: [&[&str]; 6] = [
    &["||"],
    &["&&"],
    &["==", "!=", "===", "!=="],
    &["<", "<=", ">", ">="],
    &["+", "-"],
    &["*", "/", "%"],
];
const STATEMENTS: &str = "break case const continue delete do else for function if in instanceof let return \
    switch throw try typeof var void while with";

#[derive(Clone, Debug)]
pub(super) struct Script<'a> {
    pub(super) form: Form<'a>,
    /// As written.
    pub(super) text: &'a str,
}

#[derive(Clone, Debug)]
pub(super) enum Form<'a> {
    Number(f64),
    Text(String),
    Name(&'a str),
    Member(Box<Script<'a>>, &'a str),
    Call(Box<Script<'a>>, Vec<Script<'a>>),
    Unary(&'a str, Box<Script<'a>>),
    Binary(&'a str, Box<[Script<'a>; 2]>),
    Conditional(Box<[Script<'a>; 3]>),
    /// The target and its new value, with the operator of `+=` or `++` written out.
    Assignment(Box<[Script<'a>; 2]>),
    /// Anything else.
    Other,
}

/// Its statements; or all of it as one `Other`, if it has more than expressions.
pub(super) fn statements(text: &str) -> Vec<Script<'_>> {
    let mut parser = Parser { text, rest: text, end: 0, is_on_new_line: true, depth: 0 };
    parser.statements().unwrap_or_else(|| vec![Script { form: Form::Other, text: text.trim() }])
}

pub(super) fn expression(text: &str) -> Script<'_> {
    <[Script; 1]>::try_from(statements(text))
        .map_or(Script { form: Form::Other, text: text.trim() }, |[only]| only)
}

struct Parser<'a> {
    text: &'a str,
    /// From the next token on.
    rest: &'a str,
    /// Where the last token ended.
    end: usize,
    is_on_new_line: bool,
    depth: usize,
}

fn is_of_name(character: char) -> bool {
    character.is_alphanumeric() || "_$".contains(character)
}

impl<'a> Parser<'a> {
    fn at(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Goes past this many bytes, and the white space and comments after them.
    fn take(&mut self, length: usize) -> &'a str {
        let (token, mut rest) = self.rest.split_at(length);
        self.end = self.at() + length;
        loop {
            rest = rest.trim_start();
            match [("//", "\n"), ("/*", "*/")].into_iter().find(|(open, _)| rest.starts_with(open))
            {
                Some((_, close)) => {
                    rest = rest[2..].split_once(close).map_or("", |(_, after)| after)
                }
                None => break,
            }
        }
        self.rest = rest;
        self.is_on_new_line = self.text[self.end..self.at()].contains('\n');
        token
    }

    fn eat(&mut self, wanted: &[&str]) -> Option<&'a str> {
        let next = SYMBOLS.split(' ').find(|symbol| self.rest.starts_with(symbol))?;
        wanted.contains(&next).then(|| self.take(next.len()))
    }

    fn name(&mut self) -> Option<&'a str> {
        let length = self.rest.find(|it| !is_of_name(it)).unwrap_or(self.rest.len());
        (length > 0).then(|| self.take(length))
    }

    fn since(&mut self, start: usize, form: Form<'a>) -> Option<Script<'a>> {
        self.depth += 1;
        (self.depth <= DEEPEST).then(|| Script { form, text: &self.text[start..self.end] })
    }

    fn statements(&mut self) -> Option<Vec<Script<'a>>> {
        let mut all = Vec::new();
        self.take(0);
        while !self.rest.is_empty() {
            if self.eat(&[";"]).is_none() {
                all.push(self.assignment()?);
                (self.rest.is_empty() || self.is_on_new_line || self.rest.starts_with(';'))
                    .then_some(())?;
            }
        }
        Some(all)
    }

    /// Runs a rule one level deeper.
    fn within(&mut self, rule: impl FnOnce(&mut Self) -> Option<Script<'a>>) -> Option<Script<'a>> {
        let depth = self.depth;
        self.depth = Some(depth + 1).filter(|&it| it <= DEEPEST)?;
        let script = rule(self);
        self.depth = depth;
        script
    }

    fn assignment(&mut self) -> Option<Script<'a>> {
        self.within(|parser| {
            let (start, left) = (parser.at(), parser.binary(0)?);
            if parser.eat(&["?"]).is_some() {
                let (yes, _, no) =
                    (parser.assignment()?, parser.eat(&[":"])?, parser.assignment()?);
                return parser.since(start, Form::Conditional([left, yes, no].into()));
            }
            let Some(operator) = parser.eat(&["=", "+=", "-=", "*=", "/=", "%="]) else {
                return Some(left);
            };
            match (operator, parser.assignment()?) {
                ("=", value) => parser.since(start, Form::Assignment([left, value].into())),
                (_, value) => parser.update(start, left, operator, value),
            }
        })
    }

    fn update(
        &mut self,
        start: usize,
        target: Script<'a>,
        operator: &'a str,
        by: Script<'a>,
    ) -> Option<Script<'a>> {
        let value = self.since(start, Form::Binary(&operator[..1], [target.clone(), by].into()))?;
        self.since(start, Form::Assignment([target, value].into()))
    }

    fn binary(&mut self, level: usize) -> Option<Script<'a>> {
        let Some(operators) = LEVELS.get(level) else { return self.within(Self::unary) };
        let (start, mut left) = (self.at(), self.binary(level + 1)?);
        while let Some(operator) = self.eat(operators) {
            let right = self.binary(level + 1)?;
            left = self.since(start, Form::Binary(operator, [left, right].into()))?;
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Script<'a>> {
        let (start, one) = (self.at(), Script { form: Form::Number(1.0), text: "1" });
        if let Some(operator) = self.eat(&["!", "-", "+", "++", "--"]) {
            return match (operator.len(), self.within(Self::unary)?) {
                (1, operand) => self.since(start, Form::Unary(operator, operand.into())),
                (_, target) => self.update(start, target, operator, one),
            };
        }
        let mut script = self.primary()?;
        loop {
            let form = match self.eat(&[".", "(", "["]) {
                Some(".") => Form::Member(script.into(), self.name()?),
                Some("(") => Form::Call(script.into(), self.list(")")?),
                Some(_) => self.list("]").map(|_| Form::Other)?,
                None => break,
            };
            script = self.since(start, form)?;
        }
        match if self.is_on_new_line { None } else { self.eat(&["++", "--"]) } {
            Some(operator) => self.update(start, script, operator, one),
            None => Some(script),
        }
    }

    fn list(&mut self, close: &str) -> Option<Vec<Script<'a>>> {
        let mut all = Vec::new();
        while self.eat(&[close]).is_none() {
            all.push(self.assignment()?);
            self.eat(&[","]).or(self.rest.starts_with(close).then_some(""))?;
        }
        Some(all)
    }

    fn primary(&mut self) -> Option<Script<'a>> {
        let start = self.at();
        let form = match self.rest.chars().next()? {
            '(' => {
                self.take(1);
                let (inner, _) = (self.assignment()?, self.eat(&[")"])?);
                inner.form
            }
            '[' => self.eat(&["["]).and_then(|_| self.list("]")).map(|_| Form::Other)?,
            quote @ ('"' | '\'') => self.quoted(quote)?,
            '0'..='9' | '.' => self.number()?,
            _ => match self.name()? {
                "new" => self.within(Self::unary).map(|_| Form::Other)?,
                word if STATEMENTS.split_whitespace().any(|it| it == word) => return None,
                name => Form::Name(name),
            },
        };
        Some(Script { form, text: &self.text[start..self.end] })
    }

    fn number(&mut self) -> Option<Form<'a>> {
        let mut last = ' ';
        let length = self.rest.find(|it| {
            let is_sign = "eE".contains(std::mem::replace(&mut last, it)) && "+-".contains(it);
            !(is_of_name(it) || it == '.' || is_sign)
        });
        let digits = self.take(length.unwrap_or(self.rest.len()));
        // With a leading zero it would be octal.
        let is_decimal = !matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
        Some(
            digits
                .parse()
                .ok()
                .filter(|it: &f64| it.is_finite() && is_decimal)
                .map_or(Form::Other, Form::Number),
        )
    }

    fn quoted(&mut self, quote: char) -> Option<Form<'a>> {
        let (mut text, mut characters, mut is_known) =
            (String::new(), self.rest[1..].chars(), true);
        loop {
            match characters.next().filter(|&it| it != '\n')? {
                '\\' => match characters.next()? {
                    'n' => text.push('\n'),
                    't' => text.push('\t'),
                    other if other.is_ascii_punctuation() => text.push(other),
                    _ => is_known = false,
                },
                last if last == quote => break,
                other => text.push(other),
            }
        }
        self.take(self.rest.len() - characters.as_str().len());
        Some(if is_known { Form::Text(text) } else { Form::Other })
    }
}
