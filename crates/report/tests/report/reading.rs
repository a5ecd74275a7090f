//! Awkward input, and ways to read a picture back.

use drillmaster_report::{Page, Picture};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use roxmltree::{Document, Node, ParsingOptions};

pub(crate) const MARKUP: &str = "<script>\"a\" & 'b'</script>]]>";

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

pub(crate) fn any_number() -> impl Strategy<Value = f64> {
    let edges = [0.0, 1.0, 1.0 + 1e-15, 1.7e9, 5e-324, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN];
    prop_oneof![-50.0..50.0, prop::num::f64::ANY, prop::sample::select(edges.to_vec())]
}

pub(crate) fn any_text() -> impl Strategy<Value = String> {
    let characters = prop::collection::vec(any::<char>(), 0..90).prop_map(String::from_iter);
    prop_oneof![characters, Just(MARKUP.to_owned()), Just("\0\x1b\u{ffff}".to_owned())]
}

pub(crate) fn parse(markup: &str) -> Document<'_> {
    let options = ParsingOptions { allow_dtd: true, ..Default::default() };
    Document::parse_with_options(markup, options).unwrap()
}

/// The contents of all elements with this tag.
pub(crate) fn texts(markup: &str, tag: &str) -> Vec<String> {
    let text = |node: Node| node.text().unwrap_or("").to_owned();
    parse(markup).descendants().filter(|node| node.has_tag_name(tag)).map(text).collect()
}

/// The center line of a text, as its x and y.
pub(crate) fn place_of(picture: &Picture, text: &str) -> (f64, f64) {
    let document = parse(picture.svg());
    let node = document.descendants().find(|it| it.has_tag_name("text") && it.text() == Some(text));
    let node = node.unwrap_or_else(|| panic!("no `{text}` in {}", picture.svg()));
    (length(node, "x"), length(node, "y") - 0.35 * length(node, "font-size"))
}

pub(crate) fn length(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

/// The unbroken runs of a path, less any arcs.
pub(crate) fn runs(path: &str) -> Vec<Vec<(f64, f64)>> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap();
        (x.parse().unwrap(), y.parse().unwrap())
    };
    let run =
        |run: &str| run.split(['a', 'h', 'z']).next().unwrap().split(' ').map(point).collect();
    path.split('M').skip(1).map(run).collect()
}

/// The runs of the longest line in the first series' color.
pub(crate) fn first_series(picture: &Picture) -> Vec<Vec<(f64, f64)>> {
    let document = parse(picture.svg());
    let paths = document.descendants().filter(|node| node.attribute("stroke") == Some("#0072b2"));
    let lines = paths.filter_map(|node| node.attribute("d")).filter(|path| !path.contains('a'));
    runs(lines.max_by_key(|path| path.len()).unwrap())
}

/// Checks that each layout is well-formed, has no ids, and keeps its shapes on the canvas.
pub(crate) fn assert_sound(picture: &Picture) {
    let html = Page::new("").picture("", picture.clone()).finish().html;
    for document in [parse(picture.svg()), parse(&html)] {
        for svg in document.descendants().filter(|node| node.has_tag_name("svg")) {
            let (width, height) = (length(svg, "width"), length(svg, "height"));
            for node in svg.descendants() {
                assert!(!node.has_attribute("id") && !node.has_tag_name("script"));
                let mut points = node.attribute("d").map(runs).unwrap_or_default().concat();
                if node.has_attribute("x") {
                    let (x, y) = (length(node, "x"), length(node, "y"));
                    points.push((x, y));
                    if node.has_tag_name("rect") {
                        points.push((x + length(node, "width"), y + length(node, "height")));
                    }
                }
                for (x, y) in points {
                    assert!((0.0..=width).contains(&x) && (0.0..=height).contains(&y), "{node:?}");
                }
            }
        }
    }
}
