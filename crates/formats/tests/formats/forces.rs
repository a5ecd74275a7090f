use drillmaster_formats::read_forces;
use drillmaster_world::Geodetic;

use crate::{assert_refused, on_file};

pub(crate) const MGRS: &str = "<MGRS><MGRSGridZone>32W</MGRSGridZone><MGRSGridSquare>PC</MGRSGridSquare>\
    <MGRSPrecision>5</MGRSPrecision><MGRSEasting>09599</MGRSEasting><MGRSNorthing>90787</MGRSNorthing></MGRS>";

/// A tank at this location, in a squad, in a platoon of an army of the blue side.
pub(crate) fn scenario(location: &str) -> String {
    let side = |name, rest| {
        format!(
            "<ForceSide><ObjectHandle>{name}</ObjectHandle><ForceSideName>{name}</ForceSideName>{rest}</ForceSide>"
        )
    };
    let unit = |name, relation| {
        format!(
            "<Unit><ObjectHandle>{name}</ObjectHandle><Relations>{relation}</Relations></Unit>\n"
        )
    };
    let sides = side("army", "<AllegianceHandle>blue</AllegianceHandle>") + &side("blue", "");
    let units = unit("squad", "<CommandingSuperiorHandle>platoon</CommandingSuperiorHandle>")
        + &unit("platoon", "<ForceSideHandle>army</ForceSideHandle>");
    format!(
        "<m:MilitaryScenario xmlns:m='urn:msdl'><ForceSides>{sides}</ForceSides>\n<Organizations><Units>{units}</Units>\
         <Equipment><EquipmentItem><ObjectHandle>tank</ObjectHandle><CoordinateData>{location}</CoordinateData>\
         <UnitOwnerHandle>squad</UnitOwnerHandle></EquipmentItem></Equipment></Organizations></m:MilitaryScenario>"
    )
}

#[test]
fn a_side_is_handed_down_the_hierarchy() {
    let forces = on_file(scenario(MGRS), read_forces).unwrap();
    let relations: Vec<_> =
        forces.units.iter().chain(&forces.equipment).map(|it| (it.side, it.superior)).collect();
    assert_eq!(relations, [(Some(1), Some(1)), (Some(1), None), (Some(1), Some(0))]);
}

#[test]
fn every_kind_of_location_gives_the_place_that_other_software_does() {
    let south = MGRS
        .replace("32W", "56H")
        .replace("PC", "LH")
        .replace("09599", "34416")
        .replace("90787", "51925");
    let utm = "<UTM><UTMGridZone>32W</UTMGridZone><UTMEasting>609599</UTMEasting><UTMNorthing>7790787</UTMNorthing></UTM>";
    for (location, lat, lon) in [
        (MGRS, 70.2, 11.9),
        (&south, -33.86, 151.21),
        (utm, 70.2, 11.9),
        (
            "<GDC><Latitude>70.2</Latitude><Longitude>11.9</Longitude><ElevationAGL/></GDC>",
            70.2,
            11.9,
        ),
        ("<GCC><X>0</X><Y>6378137</Y><Z>0</Z></GCC>", 0.0, 90.0),
    ] {
        let place = on_file(scenario(location), read_forces).unwrap().equipment[0].place.unwrap();
        assert!(place.distance(Geodetic::new(lat, lon, 0.0)) < 1.0, "{location}: {place:?}");
    }
    assert_refused(on_file(scenario(&utm.replace("32W", "32S")), read_forces), "latitude band");
}

#[test]
fn a_circle_of_superiors_is_refused() {
    let circle = scenario(MGRS).replace(">platoon</Commanding", ">squad</Commanding");
    assert_refused(on_file(circle, read_forces), "line 2: its superiors go round in a circle");
}
