//! Links between the pages, and to the repository's files.

use std::path::Path;

use super::page::{Page, ROOT};

fn targets(page: &Page) -> impl Iterator<Item = &str> {
    let outside_code = page.prose.split('`').step_by(2);
    let starts = outside_code.flat_map(|text| text.split("](").skip(1));
    starts.map(|rest| rest.split(')').next().unwrap()).filter(|target| !target.contains("://"))
}

/// As GitHub makes them of headings.
fn anchors(page: &Page) -> impl Iterator<Item = String> {
    page.prose.lines().filter(|line| line.starts_with('#')).map(|heading| {
        let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.chars().filter(|&it| it.is_alphanumeric() || "-_".contains(it)).collect()
    })
}

fn broken(page: &Page) -> Vec<String> {
    let leads_somewhere = |target: &str| {
        let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
        let name = Path::new(&page.name).with_file_name(file);
        let has_anchor = |page: &Page| anchors(page).any(|it| it == anchor);
        match (file, anchor) {
            ("", _) => has_anchor(page),
            _ if !Path::new(ROOT).join(&name).exists() => false,
            _ => anchor.is_empty() || has_anchor(&Page::read(name.to_str().unwrap())),
        }
    };
    targets(page)
        .filter(|it| !leads_somewhere(it))
        .map(|it| format!("{}: {it}", page.name))
        .collect()
}

#[test]
fn every_link_and_anchor_resolves() {
    assert_eq!(Page::all().iter().flat_map(broken).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = Page::read("README.md");
    for page in Page::all().iter().filter(|it| it.name != readme.name) {
        assert!(targets(&readme).any(|it| it == page.name), "the README lacks {}", page.name);
    }
}

#[test]
fn a_broken_link_is_found() {
    let text = "# A `b`, c's\n[1](#a-b-cs) [2](#d) [3](none.md) `[4](code)` [5](limits.md#files) \
                [`6`](limits.md#none) [7](../Cargo.toml)";
    let found = broken(&Page::of("docs/a.md", text));
    assert_eq!(found, ["docs/a.md: #d", "docs/a.md: none.md", "docs/a.md: limits.md#none"]);
}
