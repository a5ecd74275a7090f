use std::collections::BTreeSet;

use drillmaster_world::{Body, Command, Dynamics, EntityState, Vec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::geometry::Segment;
use super::*;

const WALKER: Mover = Mover { mobility: Mobility::Foot, radius: 0.3 };
const TRUCK: Mover = Mover { mobility: Mobility::Wheeled, radius: 1.5 };
const BUILDING: Kind = Kind::Building { height: 8.0 };
const WALL: Kind = Kind::Wall { height: 2.5 };
const WATER: Kind = Kind::Ground { speeds: [0.0; 3] };
const BRIDGE: Kind = Kind::Bridge { speeds: [1.0; 3] };

fn at(x: f64, y: f64) -> Vec2 {
    Vec2::new(x, y)
}

fn block(west: f64, south: f64, east: f64, north: f64) -> Shape {
    Shape::rectangle(at(west, south), at(east, north))
}

fn terrain(features: impl IntoIterator<Item = (Kind, Shape)>) -> Terrain {
    let mut layout = Layout::new(None);
    assert!(features.into_iter().all(|(kind, shape)| layout.add("", kind, shape, 6.0)));
    layout.finish().unwrap()
}

/// Every position on the way to a goal, and the news.
fn travel(
    ground: &Ground<'_>,
    body: Body,
    from: Vec2,
    to: Vec2,
    seconds: f64,
) -> (Vec<Vec2>, Vec<News>) {
    let dynamics = Dynamics::new(&body, body.tick);
    let (mut navigator, mut news) = (Navigator::default(), Vec::new());
    let command = Command::GoTo { point: to, speed: body.speed };
    let next = |state: &EntityState| {
        Some(navigator.advance(ground, &dynamics, state, &command, |it| news.push(it)))
    };
    let states = std::iter::successors(Some(EntityState::at_rest(from, Vec2::NORTH)), next);
    (states.take((seconds / body.tick) as usize).map(|state| state.position).collect(), news)
}

fn length(from: Vec2, route: &[Vec2]) -> f64 {
    [from].iter().chain(route).zip(route).map(|(a, b)| a.distance(*b)).sum()
}

#[test]
fn a_clear_way_moves_exactly_as_open_ground_does() {
    let (open, built) = (Terrain::default(), terrain([(BUILDING, block(20.0, 0.0, 30.0, 10.0))]));
    let body = Body { acceleration: 0.4, braking: 0.3, turn_rate: 20.0, ..Body::default() };
    let [first, second] = [open, built].map(|it| {
        travel(&it.ground(WALKER, &it.hazards()), body, Vec2::ZERO, at(9.0, -40.0), 60.0)
    });
    assert_eq!(first, second);
}

#[test]
fn a_route_hugs_the_corners_of_a_building() {
    let terrain = terrain([(BUILDING, block(-10.0, 10.0, 30.0, 20.0))]);
    let route =
        terrain.ground(WALKER, &terrain.hazards()).route(Vec2::ZERO, at(0.0, 30.0)).unwrap();
    assert_eq!(route.len(), 3);
    assert!((38.3..41.0).contains(&length(Vec2::ZERO, &route)), "{route:?}");
}

#[test]
fn a_goal_inside_a_building_is_approached_from_outside() {
    let terrain = terrain([(BUILDING, block(-10.0, 10.0, 30.0, 20.0))]);
    let (path, news) = travel(
        &terrain.ground(WALKER, &terrain.hazards()),
        Body::default(),
        Vec2::ZERO,
        at(0.0, 19.0),
        60.0,
    );
    assert!(path[59].distance(at(0.0, 20.5)) < 0.1 && news.is_empty(), "{:?}", path[59]);
}

#[test]
fn a_walker_wades_where_a_truck_goes_around() {
    let terrain =
        terrain([(Kind::Ground { speeds: [0.8, 0.1, 0.5] }, block(-40.0, 10.0, 40.0, 30.0))]);
    let hazards = terrain.hazards();
    let route = |mover| terrain.ground(mover, &hazards).route(Vec2::ZERO, at(0.0, 40.0)).unwrap();
    assert_eq!(route(WALKER), [at(0.0, 40.0)]);
    assert!(route(TRUCK).iter().any(|point| point.x.abs() > 40.0));
    let (path, _) =
        travel(&terrain.ground(WALKER, &hazards), Body::default(), Vec2::ZERO, at(0.0, 40.0), 20.0);
    assert!((path[12].distance(path[11]) - 1.2).abs() < 1e-9);
}

#[test]
fn a_fallen_bridge_is_discovered_from_nearby_and_the_other_one_taken() {
    let terrain = terrain([
        (WATER, Shape::Line(vec![at(-3000.0, 100.0), at(3000.0, 100.0)])),
        (BRIDGE, Shape::Line(vec![at(0.0, 95.0), at(0.0, 105.0)])),
        (BRIDGE, Shape::Line(vec![at(150.0, 97.0), at(150.0, 103.0)])),
    ]);
    let mut hazards = terrain.hazards();
    hazards.set(FeatureId(1), true);
    let goal = at(0.0, 200.0);
    let (path, news) =
        travel(&terrain.ground(WALKER, &hazards), Body::default(), Vec2::ZERO, goal, 300.0);
    assert_eq!(news, [News::Blocked(FeatureId(1))]);
    assert!((65.0..67.0).contains(&path.iter().rfind(|it| it.x == 0.0 && it.y < 99.0).unwrap().y));
    assert!(path[299].distance(goal) < 0.01);
}

#[test]
fn only_a_hidden_minefield_comes_as_news_and_none_is_entered() {
    for (hidden, expected) in [(true, vec![News::Blocked(FeatureId(0))]), (false, vec![])] {
        let terrain =
            terrain([(Kind::Minefield { hidden, laid: true }, block(-50.0, 80.0, 60.0, 120.0))]);
        let (hazards, goal) = (terrain.hazards(), at(0.0, 200.0));
        let (path, news) =
            travel(&terrain.ground(WALKER, &hazards), Body::default(), Vec2::ZERO, goal, 200.0);
        assert_eq!(news, expected);
        assert!(path.iter().all(|&point| terrain.minefield_at(point, &hazards).is_none()));
        assert!(path[199].distance(goal) < 0.01);
    }
}

#[test]
fn no_way_is_said_once_and_the_entity_stays() {
    let terrain = terrain([
        (WALL, block(40.0, 40.0, 60.0, 60.0)),
        (BUILDING, block(9e3, 9e3, 9010.0, 9010.0)),
    ]);
    let (path, news) = travel(
        &terrain.ground(WALKER, &terrain.hazards()),
        Body::default(),
        Vec2::ZERO,
        at(50.0, 50.0),
        9.0,
    );
    assert_eq!((path[8], news), (Vec2::ZERO, vec![News::NoWay]));
}

#[test]
fn low_cover_hides_the_prone_and_shelters_from_one_side() {
    let terrain =
        terrain([(Kind::Cover { height: 0.9 }, Shape::Line(vec![at(-5.0, 1.0), at(5.0, 1.0)]))]);
    let threat = at(0.0, 100.0);
    assert!(terrain.line_of_sight(Vec2::ZERO, 1.7, threat, 1.7));
    assert!(!terrain.line_of_sight(Vec2::ZERO, 0.3, threat, 1.7));
    assert!((terrain.protection(Vec2::ZERO, 1.8, threat) - 0.5).abs() < 1e-6);
    assert_eq!(terrain.protection(Vec2::ZERO, 1.8, -threat), 0.0);
    let hazards = terrain.hazards();
    let cover =
        |range| terrain.ground(WALKER, &hazards).nearest_cover(at(20.0, 9.0), threat, range);
    assert!(terrain.protection(cover(30.0).unwrap(), 1.8, threat) > 0.4);
    assert_eq!(cover(10.0), None);
}

#[test]
fn a_hill_hides_its_far_side_slows_the_climb_and_overlooks_a_wall() {
    let mut layout = Layout::new(None);
    layout.hills.push(Hill { center: Vec2::ZERO, radius: 100.0, height: 20.0 });
    layout.add("", WALL, Shape::Line(vec![at(150.0, -9.0), at(150.0, 9.0)]), 0.0);
    let terrain = layout.finish().unwrap();
    assert!(
        (terrain.height(Vec2::ZERO) - 20.0).abs() < 0.2 && terrain.height(at(500.0, 0.0)) == 0.0
    );
    assert!((terrain.slope(at(50.0, 0.0)) - 0.3).abs() < 0.01);
    assert!(
        (terrain.ground(TRUCK, &terrain.hazards()).speed_factor(at(50.0, 0.0)) - 0.56).abs() < 0.03
    );
    let sees = |x| terrain.line_of_sight(at(x, 0.0), 1.7, at(200.0, 0.0), 1.7);
    assert_eq!([-120.0, 0.0, 120.0].map(sees), [false, true, false]);
}

fn point() -> impl Strategy<Value = Vec2> {
    (-100.0..100.0, -100.0..100.0).prop_map(|(x, y)| at(x, y))
}

/// Overlapping buildings at any angle, and walls.
fn town() -> impl Strategy<Value = Vec<(Kind, Shape)>> {
    let feature = (point(), 0.0..360.0, 3.0..40.0, 3.0..20.0, any::<bool>());
    let feature = feature.prop_map(|(corner, heading, long, wide, is_wall)| {
        let line = vec![corner, corner + Vec2::from_heading(heading) * long];
        if is_wall { (WALL, Shape::Line(line)) } else { (BUILDING, Shape::strip(&line, wide)) }
    });
    prop::collection::vec(feature, 1..40)
}

fn crosses_a_wall(terrain: &Terrain, path: &[Vec2]) -> bool {
    let mut walls = terrain.features().iter().flat_map(|feature| feature.shape.sides());
    walls.any(|wall| path.windows(2).any(|leg| Segment(leg[0], leg[1]).crossing(wall).is_some()))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn routes_cross_no_wall_and_every_body_gets_to_their_end(
        features in town(), from in point(), to in point(), kind in 0..3_usize,
    ) {
        let runner = Body { tick: 0.1, speed: 4.0, acceleration: 2.0, braking: 3.0, turn_rate: 120.0, ..Body::default() };
        let (mover, body) = [(WALKER, Body::default()), (WALKER, runner), (TRUCK, Body { turn_radius: 5.0, ..runner })][kind];
        let (terrain, hazards) = (terrain(features), Hazards::default());
        let ground = terrain.ground(mover, &hazards);
        let [from, to] = [from, to].map(|point| ground.nearest_free(point).unwrap());
        if let Some(route) = ground.route(from, to) {
            prop_assert!(!crosses_a_wall(&terrain, &[&[from], &route[..]].concat()));
            let (path, _) = travel(&ground, body, from, to, 2.0 * length(from, &route) / body.speed + 30.0);
            prop_assert!(!crosses_a_wall(&terrain, &path));
            prop_assert!(path.iter().any(|point| point.distance(to) <= 2.0 * body.turn_radius + 0.1), "{route:?} ended {:?}", &path[path.len() - 3..]);
        }
    }

    #[test]
    fn no_move_enters_or_jumps_a_wall(features in town(), from in point(), aims in prop::collection::vec(point(), 30)) {
        let pen = Shape::circle(Vec2::ZERO, 50.0);
        let terrain = terrain(features.into_iter().chain([(WALL, pen.clone())]));
        let hazards = terrain.hazards();
        let ground = terrain.ground(WALKER, &hazards);
        let mut position = ground.nearest_free(from).unwrap();
        let was_inside = pen.contains(position);
        for aim in aims {
            position = ground.slide(position, aim);
            prop_assert!(ground.is_free(position));
            prop_assert_eq!(pen.contains(position), was_inside);
        }
    }

    #[test]
    fn a_route_exists_exactly_when_a_flood_fill_finds_one(
        cells in prop::collection::vec(0..10_u8, 144), side in 4.5..70.0, turn in 0.0..90.0,
        (from, to) in (0..144_i32, 0..144_i32), is_truck in any::<bool>(),
    ) {
        // A maze of buildings and ponds, some bridged, which overlap a little so that corners close.
        let axis = Vec2::from_heading(turn);
        let place = |cell: i32, east: f64, north: f64| {
            at(f64::from(cell % 12) + east, f64::from(cell / 12) + north).rotated(axis.x, axis.y) * side
        };
        let square = |cell, half: f64| {
            let corners = [(-half, -half), (half, -half), (half, half), (-half, half)];
            Shape::Polygon(vec![corners.map(|(east, north)| place(cell, east, north)).to_vec()])
        };
        let is_open = |cell: i32| cell == from || cell == to || cells[cell as usize] > 3;
        let mut features = vec![(WALL, Shape::Polygon(vec![
            [(-0.5, -0.5), (11.5, -0.5), (11.5, 11.5), (-0.5, 11.5)].map(|(x, y)| place(0, x, y)).to_vec(),
        ]))];
        for cell in 0..144 {
            match cells[cell as usize] {
                0 if !is_open(cell) => features.push((BUILDING, square(cell, 0.51))),
1 if !is_open(cell) => features.push((Kind::Minefield { hidden: false, laid: true }, square(cell, 0.51))),
                2..=3 if !is_open(cell) => features.push((WATER, square(cell, 0.51))),
// Bridges in neighboring rows could join corners, which the flood does not.
4 if cell / 12 % 2 == 0 => features.extend([(WATER, square(cell, 0.5)), (BRIDGE, square(cell, 0.503))]),
                _ => {}
            }
        }

        let (mut flooded, mut edge) = (BTreeSet::from([from]), vec![from]);
        while let Some(cell) = edge.pop() {
            let beside = [cell - 1, cell + 1].into_iter().filter(|next| next.div_euclid(12) == cell / 12);
            let next = beside.chain([cell - 12, cell + 12]).filter(|next| (0..144).contains(next));
            edge.extend(next.filter(|&next| is_open(next) && flooded.insert(next)));
        }
        let terrain = terrain(features);
        let route = terrain.ground(if is_truck { TRUCK } else { WALKER }, &terrain.hazards())
            .route(place(from, 0.0, 0.0), place(to, 0.0, 0.0));
        prop_assert_eq!(route.is_some(), flooded.contains(&to));
    }

    #[test]
    fn sight_is_mutual_and_agrees_with_testing_every_wall(
        features in town(), a in point(), b in point(), (low, high) in (0.2..2.0, 0.2..30.0),
    ) {
        let level = terrain(features.clone());
        prop_assert_eq!(level.line_of_sight(a, low, b, low), !crosses_a_wall(&level, &[a, b]));
        let mut layout = Layout::new(None);
        layout.hills.push(Hill { center: at(10.0, 20.0), radius: 60.0, height: 12.0 });
        assert!(features.into_iter().all(|(kind, shape)| layout.add("", kind, shape, 6.0)));
        let hilly = layout.finish().unwrap();
        prop_assert_eq!(hilly.line_of_sight(a, low, b, high), hilly.line_of_sight(b, high, a, low));
    }
}
