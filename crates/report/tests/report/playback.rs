use drillmaster_report::{Moment, Page, Playback, Shot};
use drillmaster_world::{Recording, Track, Vec2};

fn page_of(entities: u32, samples: u32) -> String {
    let track = |entity: u32| {
        let angle = move |sample: u32| f64::from((entity + 1) * sample % 360);
        Track {
            name: format!("entity {entity}"),
            times: (0..samples).map(f64::from).collect(),
            positions: (0..samples).map(|it| Vec2::from_heading(angle(it)) * 900.0).collect(),
            headings: (0..samples).map(angle).collect(),
            ..Track::default()
        }
    };
    let recording =
        Recording { tracks: (0..entities).map(track).collect(), ..Recording::default() };
    let mut playback = Playback::new(&recording);
    for index in 0..entities * 10 {
        let (time, is_key) = (f64::from(index) / 1000.0, index + 1 == entities * 10);
        let what = if is_key { "the last word" } else { "routine" }.to_owned();
        playback.moment(Moment { time, who: "entity 0".into(), what, why: String::new(), is_key });
        playback.shot(Shot { time, from: Some(Vec2::ZERO), to: Vec2::NORTH });
    }
    Page::new("Run").playback(&playback).finish().html
}

#[test]
fn a_large_run_gives_a_bounded_page_that_keeps_key_moments_and_says_what_it_lacks() {
    let html = page_of(5000, 300);
    assert!(html.len() < 5_000_000, "{} bytes", html.len());
    assert!(html.contains("the last word"));
    assert!(html.contains("of the 5,000 entities") && html.contains("3,000 of the 50,000 rows"));
}

#[test]
fn a_small_run_is_shown_whole() {
    for (entities, samples) in [(0, 0), (1, 1), (20, 600)] {
        assert!(!page_of(entities, samples).contains("To stay small"));
    }
}
