//! Keeps the manual true. Each page is followed from top to bottom in a scratch folder:
//!
//! | Block | Is |
//! |---|---|
//! | `sh` | run, and must succeed; with `sh unrun` only parsed by the program |
//! | `output` | what the block of commands before it prints, with `...` for any text |
//! | `drill` | checked, and formatted already |
//! | `toml` | written to the file that its first line names, and loaded |
//! | `csv` | read as a recording |

mod commands;
mod given;
mod links;
mod page;
mod reader;
mod shell;

use self::page::Page;
use self::reader::follow;
use crate::sandbox::Sandbox;

const TUTORIAL: &str = "docs/tutorial.md";

#[test]
fn the_tutorial_works_in_an_empty_folder() {
    follow(&Page::read(TUTORIAL), Sandbox::new()).unwrap_or_else(|fault| panic!("{fault}"));
}

#[test]
fn the_examples_of_the_readme_and_all_other_pages_work() {
    let (files, mut pages) = (given::files(), Page::all());
    pages.retain(|page| page.name != TUTORIAL && !page.blocks.is_empty());
    let fault = |page: &Page| {
        let sandbox = Sandbox::new();
        files.iter().for_each(|(name, contents)| sandbox.write(name, contents));
        follow(page, sandbox).err()
    };
    let faults: Vec<String> = pages.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn an_untrue_page_is_found_out() {
    let list = "```sh\ndrillmaster demo --list\n```\n```output\n";
    let follow = |text: &str| follow(&Page::of("page.md", &format!("{text}\n```")), Sandbox::new());
    assert_eq!(follow(&format!("{list}...\nfollow ... alone\n...")), Ok(()));
    assert_eq!(follow("```sh unrun\ndrillmaster inspect missing.csv"), Ok(()));
    for (text, cause) in [
        (&*format!("{list}follow ..."), "print this instead"),
        (&format!("{list}...\nwolf ...\nfollow ...\n..."), "print this instead"),
        ("```sh\ndrillmaster inspect missing.csv", "missing.csv"),
        ("```sh\ndrillmaster rti --silent &", "fails"),
        ("```sh\ndrillmaster inspect a.csv --ray local", "names a network"),
        ("```sh\nls", "cannot be run"),
        ("```sh unrun\ndrillmaster inspect a.csv --jason", "--jason"),
        ("```sh unrun\ndrillmaster run a.toml", "--out"),
        ("```sh unrun\ndrillmaster run a.toml --out b --until soon", "soon"),
        ("```drill\ntree a { wiat }", "wiat"),
        ("```drill\ntree a { selector { true  wait } }", "warning"),
        ("```drill\ntree a {wait}", "formatting"),
        ("```toml\nscenario = 1", "name the file"),
        ("```toml\n# a.toml\nscenario = 1\nduraton = \"1 s\"", "duraton"),
        ("```toml\n# a.toml\nexperiment = 1\nsead = 1", "sead"),
        ("```toml\n# a.toml\nodds = 1\ngaol = 1", "gaol"),
        ("```toml\n# more of a.toml", "no a.toml"),
        ("```csv\ntime,x\n0,0", "block.csv"),
        ("```\ndrill 1", "label it"),
    ] {
        let fault = follow(text).expect_err(text);
        assert!(fault.starts_with("page.md") && fault.contains(cause), "{text}\n{fault}");
    }
}
