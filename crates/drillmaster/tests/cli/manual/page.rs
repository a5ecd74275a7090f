//! A page of the manual, cut into its prose and its fenced blocks.

use std::path::Path;

pub(super) const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

pub(super) struct Page {
    /// Its path from the repository's root.
    pub(super) name: String,
    pub(super) prose: String,
    pub(super) blocks: Vec<Block>,
}

pub(super) struct Block {
    pub(super) line: usize,
    /// What follows the opening fence, such as `sh unrun`.
    pub(super) label: String,
    pub(super) text: String,
}

impl Page {
    pub(super) fn all() -> Vec<Self> {
        let docs = std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
        let docs = docs.map(|it| format!("docs/{}", it.unwrap().file_name().display()));
        let mut names: Vec<_> = docs.filter(|name| name.ends_with(".md")).collect();
        names.sort();
        names.extend(["README.md", "ARCHITECTURE.md"].map(str::to_owned));
        names.iter().map(|name| Self::read(name)).collect()
    }

    pub(super) fn read(name: &str) -> Self {
        Self::of(name, &std::fs::read_to_string(Path::new(ROOT).join(name)).unwrap())
    }

    pub(super) fn of(name: &str, text: &str) -> Self {
        let mut page = Self { name: name.to_owned(), prose: String::new(), blocks: Vec::new() };
        let mut open: Option<Block> = None;
        for (line, text) in (1..).zip(text.lines()) {
            match (text.strip_prefix("```"), &mut open) {
                (Some(_), Some(_)) => page.blocks.extend(open.take()),
                (Some(label), None) => {
                    open = Some(Block { line, label: label.to_owned(), text: String::new() })
                }
                (None, Some(block)) => block.text.extend([text, "\n"]),
                (None, None) => page.prose.extend([text, "\n"]),
            }
        }
        assert!(open.is_none(), "a block of {name} has no end");
        page
    }
}

impl Block {
    pub(super) fn language(&self) -> &str {
        self.label.split(' ').next().unwrap()
    }

    /// The file that its first line names, as in `# post.toml` or `# more of post.toml`.
    pub(super) fn file(&self) -> Option<&str> {
        let comment = self.text.lines().next()?.strip_prefix("# ")?;
        let name = comment.strip_prefix("more of ").unwrap_or(comment);
        Some(name).filter(|it| !it.contains(' ') && it.ends_with(&format!(".{}", self.language())))
    }

    pub(super) fn continues(&self) -> bool {
        self.text.starts_with("# more of ")
    }
}
