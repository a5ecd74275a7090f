//! Follows a page from top to bottom, as its reader would.

use std::collections::BTreeSet;
use std::fs;

use super::page::{Block, Page};
use super::shell::{Checked, Shell, lines_of, parse};
use crate::sandbox::Sandbox;

/// Their commands build, measure and take long.
const UNRUN: [&str; 3] = ["ARCHITECTURE.md", "docs/benchmarks.md", "docs/embedding.md"];
/// Their experiments need recordings made to measure, or a smaller budget. Each is run by a test
/// in `learn` or `models`.
const LEARNED_APART: [&str; 3] =
    ["docs/experiments.md", "docs/learning-models.md", "docs/practice.md"];

struct Reader<'a> {
    page: &'a Page,
    shell: Shell,
    /// By the last block of commands.
    printed: String,
    /// The TOML files that no command has named since they were written.
    unread: BTreeSet<&'a str>,
    mapping: Option<&'a str>,
}

/// The error says where the page is untrue.
pub(super) fn follow(page: &Page, sandbox: Sandbox) -> Checked {
    let (shell, unread) = (Shell::new(sandbox), BTreeSet::new());
    let mut reader = Reader { page, shell, printed: String::new(), unread, mapping: None };
    for block in &page.blocks {
        reader.take(block).map_err(|cause| format!("{}:{}: {cause}", page.name, block.line))?;
    }
    reader.load_unread().map_err(|cause| format!("{}: {cause}", page.name))
}

impl<'a> Reader<'a> {
    fn take(&mut self, block: &'a Block) -> Checked {
        match block.language() {
            "sh" if block.label == "sh unrun" || UNRUN.contains(&&*self.page.name) => {
                lines_of(&block.text).iter().try_for_each(|line| parse(line))
            }
            "sh" => {
                self.printed.clear();
                for line in lines_of(&block.text) {
                    if line[0] == "cd" {
                        self.load_unread()?;
                    }
                    self.printed += &self.shell.execute(&line)?;
                    self.unread.retain(|name| line[0] == "cp" || !line.contains(&name.to_string()));
                }
                Ok(())
            }
            "output" if fits(&block.text, &self.printed) => Ok(()),
            "output" => Err(format!("the commands above print this instead:\n{}", self.printed)),
            "drill" => self.check(block),
            "toml" => {
                let name = block.file().ok_or("name the file in a first line, as `# NAME.toml`")?;
                self.unread.insert(name);
                if block.text.contains("\nmapping = 1") {
                    self.mapping = Some(name);
                }
                self.write(name, block)
            }
            "csv" => {
                let name = block.file().unwrap_or("block.csv");
                self.write(name, block)?;
                self.shell.run(&["inspect", name]).map(drop)
            }
            _ if block.text.starts_with("drill 1") || block.text.starts_with("drillmaster ") => {
                Err("label it `drill` or `sh`, so that it is checked".into())
            }
            _ => Ok(()),
        }
    }

    fn write(&self, name: &str, block: &Block) -> Checked {
        let path = self.shell.folder.join(name);
        let before = match block.continues() {
            true => fs::read_to_string(&path).map_err(|_| format!("there is no {name} yet"))?,
            false if block.language() == "drill" && !block.text.contains("drill 1\n") => {
                "drill 1\n\n".to_owned()
            }
            false => String::new(),
        };
        fs::write(path, before + &block.text).map_err(|error| error.to_string())
    }

    /// A behavior must have no warning, and be laid out as `fmt` would.
    fn check(&self, block: &Block) -> Checked {
        let name = block.file().unwrap_or("block.drill");
        self.write(name, block)?;
        let mut command = vec!["check", name];
        command.extend(self.mapping.iter().flat_map(|mapping| ["--mapping", mapping]));
        match self.shell.run(&command)?.1 {
            log if log.is_empty() => self.shell.run(&["fmt", "--check", name]).map(drop),
            log => Err(log),
        }
    }

    fn load_unread(&mut self) -> Checked {
        std::mem::take(&mut self.unread).into_iter().try_for_each(|name| self.load(name))
    }

    fn load(&self, name: &str) -> Checked {
        let text = fs::read_to_string(self.shell.folder.join(name)).unwrap();
        let mark = text.lines().find(|line| !line.starts_with('#')).unwrap_or_default();
        let command: &[&str] = match mark.split(" = ").next().unwrap() {
            "scenario" => &["run", name, "--offline", "--until", "5", "--out", "loaded"],
            "experiment" if LEARNED_APART.contains(&&*self.page.name) => return Ok(()),
            "experiment" => &["learn", name, "--out", "loaded"],
            "mapping" => &["check", "best.drill", "--mapping", name],
            "odds" => &["odds", name],
            _ => return Err(format!("{name} does not start with its version")),
        };
        self.shell.run(command).map(drop)
    }
}

/// Whether `printed` is what is `shown`, in which `...` stands for any text. On a line of its own
/// it may stand for no line too.
fn fits(shown: &str, printed: &str) -> bool {
    let shown = format!("\n{shown}").replace("\n...\n", "...\n");
    let (printed, mut pieces) =
        (format!("\n{printed}"), shown.split("...").collect::<Vec<_>>().into_iter());
    let rest = printed.strip_prefix(pieces.next().unwrap());
    let Some(last) = pieces.next_back() else { return rest == Some("") };
    let rest = pieces.fold(rest, |rest, piece| Some(rest?.split_once(piece)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}
