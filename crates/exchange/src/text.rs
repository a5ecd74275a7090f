//! Writing `.drill` text with comments, which its syntax tree does not hold.

#[derive(Debug, Default)]
pub(crate) struct Text {
    pub(crate) written: String,
    depth: usize,
}

impl Text {
    pub(crate) fn line(&mut self, line: impl AsRef<str>) {
        let indent = if line.as_ref().is_empty() { 0 } else { self.depth };
        self.written.extend(std::iter::repeat_n("  ", indent).chain([line.as_ref(), "\n"]));
    }

    /// Each line that is not blank becomes a comment, so nothing in it can be taken for code.
    pub(crate) fn comment(&mut self, comment: &str) {
        for line in comment.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
            self.line(format!("# {}", line.replace(char::is_control, " ")));
        }
    }

    pub(crate) fn open(&mut self, heading: impl AsRef<str>) {
        self.line(format!("{} {{", heading.as_ref()));
        self.depth += 1;
    }

    pub(crate) fn close(&mut self) {
        self.depth -= 1;
        if self.written.ends_with(" {\n") && !self.last_line().starts_with('#') {
            self.written.pop();
            self.written += "}\n";
        } else {
            self.line("}");
        }
    }

    fn last_line(&self) -> &str {
        self.written.trim_end().rsplit('\n').next().unwrap_or_default().trim_start()
    }
}

/// What is to be said about a translation, each thing once and in the order found.
#[derive(Debug, Default)]
pub(crate) struct Notes(pub(crate) Vec<String>);

impl Notes {
    pub(crate) fn add(&mut self, note: impl Into<String>) {
        let note: String = note.into().replace(char::is_control, " ");
        if self.0.len() < 100 && !self.0.contains(&note) {
            self.0.push(note);
        }
    }
}
