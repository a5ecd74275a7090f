use drillmaster_formats::{read_map, read_route};
use drillmaster_world::{Coordinates, Shape, Vec2};

use crate::{assert_refused, on_file};

pub(crate) const TOWN: &str = r#"{"type": "FeatureCollection", "crs": "meters", "features": [
{"type": "Feature", "properties": {"NAME": "Hall", "building": "yes", "height": "10 ft"}, "geometry":
 {"type": "MultiPolygon", "coordinates": [[[[0,0],[0,9],[9,0],[0,0]], [[1,1],[2,1],[1,2],[1,1]]]]}},
{"type": "Feature", "properties": {"kind": "Wall"}, "geometry": {"type": "LineString", "coordinates": [[5,5],[6,6]]}},
{"type": "Feature", "properties": {"kind": "route"}, "geometry": {"type": "LineString", "coordinates": [[1,2,99],[3,4,99]]}},
{"type": "Feature", "properties": null, "geometry": null}]}"#;

fn points<const N: usize>(pairs: [[f64; 2]; N]) -> Vec<Vec2> {
    pairs.map(Vec2::from).to_vec()
}

#[test]
fn items_have_names_kinds_heights_and_oriented_rings() {
    let map = on_file(TOWN, read_map).unwrap();
    let kinds: Vec<_> = map.items.iter().map(|item| item.kind.as_deref().unwrap()).collect();
    assert_eq!((map.coordinates, kinds), (Coordinates::Meters, vec!["building", "wall", "route"]));
    let hall = &map.items[0];
    assert_eq!((hall.name.as_deref(), hall.height), (Some("Hall"), Some(3.048)));
    let outline = points([[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]]);
    let holes = vec![points([[1.0, 1.0], [1.0, 2.0], [2.0, 1.0]])];
    assert_eq!(hall.shapes, [Shape::Polygon { outline, holes }]);
}

#[test]
fn a_map_in_utm_is_laid_in_a_frame_at_true_scale() {
    let line = r#"{"type": "LineString", "coordinates": [[500000, 6000000], [500000, 6000999.6]],
                   "crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32633"}}}"#;
    let map = on_file(line, read_map).unwrap();
    let frame = map.frame().unwrap();
    let (low, high) = map.localized(&frame).unwrap().bounds().unwrap();
    assert!(
        low.distance(Vec2::new(0.0, -500.0)) < 0.01 && high.distance(Vec2::new(0.0, 500.0)) < 0.01
    );
    assert_refused(on_file(line.replace("32633", "27700"), read_map), "EPSG:27700");
}

#[test]
fn a_faulty_map_is_refused_by_feature() {
    let unlabeled = TOWN.replace("\"crs\": \"meters\",", "").replace("[0,9]", "[0,900]");
    assert_refused(on_file(unlabeled, read_map), "feature 1 (`Hall`): [0, 900] is not a longitude");
    assert_refused(on_file(TOWN.replace("[5,5],", ""), read_map), "feature 2: a line needs two");
    assert_refused(on_file(&TOWN[..200], read_map), "line 3");
    assert_refused(on_file("time,x,y\n0,1,2\n", read_map), "name a map");
}

#[test]
fn a_route_comes_from_any_of_three_formats() {
    for (text, coordinates) in [
        (TOWN, Coordinates::Meters),
        ("X;Y\n1,0;2\n1;2\n3;4\n", Coordinates::Meters),
        ("name,lat,lon\nstart,2,1\nend,4,3\n", Coordinates::Geographic),
        (
            "<gpx><rte><rtept lat='2' lon='1'/><rtept lat='4' lon='3'/></rte></gpx>",
            Coordinates::Geographic,
        ),
    ] {
        let route = on_file(text, read_route).unwrap();
        assert_eq!(
            (route.coordinates, route.points),
            (coordinates, points([[1.0, 2.0], [3.0, 4.0]]))
        );
    }
    assert_refused(on_file(TOWN.replace("route", "path"), read_route), "could each be the route");
    assert_refused(on_file("time,entity,x,y\n0,A,1,2\n0,B,3,4\n", read_route), "second entity");
}
