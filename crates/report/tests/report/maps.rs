use drillmaster_report::{Map, ShapeKind};
use drillmaster_world::Vec2;
use proptest::prelude::*;

use crate::reading::*;

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_numbers_and_text_make_a_sound_map(
        text in any_text(),
        points in prop::collection::vec([any_number(), any_number()].prop_map(Vec2::from), 0..5),
    ) {
        let map = Map::new(&text).track(&text, points.clone());
        let map = map.shape(ShapeKind::Area, [&points], &text).shape(ShapeKind::Wall, [&points], &text);
        assert_sound(&map.draw());
    }
}

#[test]
fn north_is_up_at_the_same_scale_as_east() {
    let points = [[500.0, 20.0], [800.0, 20.0], [800.0, 120.0]].map(Vec2::from);
    let [start, corner, end] = first_series(&Map::new("").track("", points).draw())[0][..] else {
        panic!("the track has three points");
    };
    assert!(((corner.0 - start.0) / (corner.1 - end.1) - 3.0).abs() < 0.01);
}

#[test]
fn many_laps_make_a_small_file() {
    let lap = |step: u32| Vec2::from_heading(f64::from(step) * 0.1) * 200.0;
    let picture = Map::new("").track("car", (0..200_000).map(lap)).draw();
    assert!(picture.svg().len() < 50_000, "{}", picture.svg().len());
    assert!(first_series(&picture)[0].len() > 55 * 20);
}
