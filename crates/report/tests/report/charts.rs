use drillmaster_report::{Bars, Chart};
use proptest::prelude::*;

use crate::reading::*;

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_numbers_and_text_make_a_sound_chart(
        text in any_text(),
        points in prop::collection::vec((any_number(), any_number()), 0..5),
        (a, b) in (any_number(), any_number()),
    ) {
        let plain = Chart::new(&text, &text, &text).steps(&text, points.clone());
        let full = plain.clone().dots("dots", points).level(&text, a).band(a, b).highlight(&text, (a, b));
        for chart in [plain, full] {
            assert_sound(&chart.draw());
            assert_sound(&chart.log_y().whole_x().draw());
        }
        assert_sound(&Bars::new(&text, &text).bar(&text, a).emphasized("b", b).draw());
    }
}

#[test]
fn points_lie_at_their_ticks() {
    let chart = Chart::new("", "", "").whole_x().line("", [(2.0, 10.0), (5.0, 100.0), (8.0, 50.0)]);
    for picture in [chart.draw(), chart.log_y().draw()] {
        let (x, y) = first_series(&picture)[0][1];
        assert!((x - place_of(&picture, "5").0).abs() < 0.2);
        assert!((y - place_of(&picture, "100").1).abs() < 0.2);
    }
}

#[test]
fn a_long_noisy_series_stays_small_and_keeps_its_peaks() {
    let value = |index: u32| match index {
        123_457 => 100.0,
        323_457 => -100.0,
        _ if index.is_multiple_of(7) => f64::NAN,
        _ => f64::from(index.wrapping_mul(2_654_435_761) >> 28),
    };
    let points = || (0..500_000).map(|index| (f64::from(index), value(index)));
    let picture = Chart::new("", "", "").line("", points()).draw();
    assert!(picture.svg().len() < 60_000, "{}", picture.svg().len());
    let drawn = first_series(&picture).concat();
    for peak in ["100", "-100"] {
        let tick = place_of(&picture, peak).1;
        assert!(drawn.iter().any(|(_, y)| (y - tick).abs() < 0.2), "{peak}");
    }
    assert!(Chart::new("", "", "").dots("", points()).draw().svg().len() < 200_000);
}

#[test]
fn a_missing_value_breaks_the_line() {
    let points = [(0.0, 1.0), (1.0, 2.0), (2.0, f64::NAN), (3.0, 1.0), (4.0, 2.0)];
    assert_eq!(first_series(&Chart::new("", "", "").line("", points).draw()).len(), 2);
}

#[test]
fn zero_keeps_a_place_on_a_logarithmic_axis() {
    let picture =
        Chart::new("", "", "").log_y().line("", [(3.0, 9.0), (4.0, 0.1), (5.0, 0.0)]).draw();
    let (_, y) = first_series(&picture)[0][2];
    assert!((y - place_of(&picture, "0").1).abs() < 0.2);
    assert!(y > place_of(&picture, "0.1").1 + 10.0);
}

#[test]
fn a_chart_without_finite_points_says_so() {
    let picture = Chart::new("Speed", "", "").line("a", [(0.0, f64::NAN)]).draw();
    assert_eq!(texts(picture.svg(), "text"), ["Speed", "No data"]);
}

#[test]
fn bars_are_in_proportion_from_zero() {
    let picture = Bars::new("", "").bar("a", 9.0).emphasized("b", 3.0).bar("c", -3.0).draw();
    let document = parse(picture.svg());
    let bars = document.descendants().filter(|node| node.has_tag_name("rect")).skip(1);
    let bars: Vec<_> = bars.map(|bar| (length(bar, "x"), length(bar, "width"))).collect();
    assert!((bars[0].1 / bars[1].1 - 3.0).abs() < 0.01);
    assert!((bars[2].0 + bars[2].1 - bars[0].0).abs() < 0.2);
}
