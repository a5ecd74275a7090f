use drillmaster_report::{Bars, Page, Tone};
use proptest::prelude::*;

use crate::reading::*;

fn page_of(text: &str) -> String {
    let mut page = Page::new(text).subtitle(text);
    page.notice(Tone::Warning, text).figures(&[(text, text)]).heading(text).heading(text);
    page.paragraph(text).list([text]).code(text).table([text], [[text]]).link(text, text);
    page.folded(text, |page| {
        page.heading(text).picture(text, Bars::new(text, "").draw());
    });
    page.finish().html
}

fn attributes(html: &str, tag: &str, attribute: &str) -> Vec<String> {
    let document = parse(html);
    let nodes = document.descendants().filter(|node| node.has_tag_name(tag));
    nodes.map(|node| node.attribute(attribute).unwrap_or("").to_owned()).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_text_changes_the_structure(text in any_text()) {
        let tags = |html: &str| -> Vec<String> {
            let document = parse(html);
            let elements = document.descendants().filter(|it| it.is_element() && !it.has_tag_name("text"));
            elements.map(|node| node.tag_name().name().to_owned()).collect()
        };
        prop_assert_eq!(tags(&page_of(&format!("a{text}"))), tags(&page_of("a")));
    }
}

#[test]
fn markup_reads_back_as_text() {
    let html = page_of(MARKUP);
    for tag in "title h1 h2 h3 p dt dd li code th td a summary text".split(' ') {
        assert_eq!(texts(&html, tag)[0], MARKUP, "{tag}");
    }
}

#[test]
fn the_contents_link_to_each_open_section() {
    let html = page_of("Best tree");
    assert_eq!(attributes(&html, "h2", "id"), ["best-tree", "best-tree-2"]);
    assert_eq!(attributes(&html, "a", "href"), ["#best-tree", "#best-tree-2", "./Best%20tree"]);
}

#[test]
fn links_stay_relative() {
    let html = Page::new("").link("", "javascript:x").link("", "front/a#1.drill").finish().html;
    assert_eq!(attributes(&html, "a", "href"), ["./javascript%3Ax", "./front/a%231.drill"]);
}

#[test]
fn pictures_get_safe_and_distinct_file_names() {
    let stems = ["map 3:2", "MAP-3-2", "../up", "", "地图", "nul"];
    let rendered =
        Page::new("").pictures(stems.map(|stem| (stem, Bars::new("", "").draw()))).finish();
    let names: Vec<&str> = rendered.pictures.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(
        names,
        [
            "map-3-2.svg",
            "map-3-2-2.svg",
            "up.svg",
            "picture.svg",
            "picture-2.svg",
            "picture-nul.svg"
        ]
    );
}

#[test]
fn columns_of_numbers_align_right_and_short_rows_are_filled() {
    let rows = [vec!["a", "1,200 m"], vec!["7", "–"], vec!["c"]];
    let html = Page::new("").table_with_emphasis(["Name", "Error"], rows, Some(1)).finish().html;
    assert_eq!(attributes(&html, "td", "class"), ["", "number", "", "number", "", "number"]);
    assert_eq!(attributes(&html, "tr", "class"), ["", "", "emphasized", ""]);
}
