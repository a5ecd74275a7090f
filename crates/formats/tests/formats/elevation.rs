use std::io::Cursor;

use drillmaster_formats::{FormatError, read_elevation};
use drillmaster_world::{Elevation, GridSystem, UtmZone, Vec2};
use tiff::encoder::{Compression, TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::{assert_refused, on_file};

pub(crate) const ASCII: &str = "NCOLS 3\nNROWS 2\nXLLCENTER 500005\nYLLCENTER 6000005\nCELLSIZE 10\nNODATA_value -1\n1 2 3\n4 5,5 -1\n";
const ZONE_33: GridSystem = GridSystem::Utm(UtmZone { number: 33, south: false });

/// The grid of `ASCII`, with these GeoTIFF keys, each followed by its value.
pub(crate) fn geotiff(keys: &[u16]) -> Vec<u8> {
    let mut directory = vec![1, 1, 0, keys.len() as u16 / 2];
    directory.extend(keys.chunks(2).flat_map(|key| [key[0], 0, 1, key[1]]));
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap().with_compression(Compression::Lzw);
    let mut image = encoder.new_image::<colortype::Gray32Float>(3, 2).unwrap();
    let tags = image.encoder();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &directory[..]).unwrap();
    tags.write_tag(Tag::ModelPixelScaleTag, &[10.0, 10.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 500_000.0, 6_000_020.0, 0.0][..])
        .unwrap();
    tags.write_tag(Tag::GdalNodata, "-1").unwrap();
    image.write_data(&[1.0, 2.0, 3.0, 4.0, 5.5, -1.0]).unwrap();
    bytes.into_inner()
}

fn with_prj(prj: &str) -> Result<Elevation, FormatError> {
    on_file(ASCII, |path| {
        std::fs::write(path.with_extension("prj"), prj).unwrap();
        read_elevation(path)
    })
}

#[test]
fn both_formats_give_the_same_grid_with_north_up() {
    let tiff = on_file(geotiff(&[1024, 1, 3072, 32633]), read_elevation);
    for grid in [with_prj("EPSG:32633").unwrap(), tiff.unwrap()] {
        assert_eq!((grid.system, grid.southwest), (ZONE_33, Vec2::new(500_000.0, 6_000_000.0)));
        let at = |(x, y)| grid.height_at(grid.southwest + Vec2::new(x, y));
        let heights = [(5.0, 15.0), (25.0, 15.0), (15.0, 5.0), (25.0, 5.0)].map(at);
        assert_eq!(heights, [Some(1.0), Some(3.0), Some(5.5), None]);
    }
}

#[test]
fn geotiff_honors_point_pixels_and_feet() {
    let grid =
        on_file(geotiff(&[1024, 1, 1025, 2, 3072, 32633, 4099, 9002]), read_elevation).unwrap();
    assert_eq!((grid.southwest, grid.heights[3]), (Vec2::new(499_995.0, 6_000_005.0), 0.3048));
}

#[test]
fn a_prj_file_settles_the_system_and_a_refused_one_is_named() {
    let esri = r#"PROJCS["WGS_1984_UTM_Zone_33N",GEOGCS["GCS_WGS_1984"],UNIT["Meter",1.0]]"#;
    assert_eq!(with_prj(esri).unwrap().system, ZONE_33);
    assert_eq!(with_prj("meters\n").unwrap().system, GridSystem::Meters);
    assert_refused(
        with_prj(r#"PROJCS["British_National_Grid",GEOGCS[]]"#),
        "British_National_Grid",
    );
    assert_refused(with_prj(r#"GEOGCS["WGS 84",DATUM[]]"#), "not in degrees");
    assert_refused(
        on_file(geotiff(&[1024, 1, 3072, 3857]), read_elevation),
        "EPSG:3857 (`Web Mercator`)",
    );
}

#[test]
fn a_projection_without_a_code_is_named_by_its_method() {
    let result = on_file(geotiff(&[1024, 1, 3072, 32767, 3075, 11]), read_elevation);
    assert_refused(result, "Albers equal-area");
}

#[test]
fn without_a_system_the_numbers_decide_or_the_user_must() {
    let with_cell = |cell| {
        on_file(
            format!("ncols 1\nnrows 1\nxllcorner 10\nyllcorner 60\ncellsize {cell}\n7\n"),
            read_elevation,
        )
    };
    assert_eq!(with_cell(0.001).unwrap().system, GridSystem::Geographic);
    assert_eq!(with_cell(2.0).unwrap().system, GridSystem::Meters);
    assert_refused(with_cell(0.1), "file.prj");
}

#[test]
fn a_faulty_grid_is_refused() {
    for (from, to, cause) in [
        ("4 5,5 -1\n", "4", "4 heights"),
        ("1 2 3", "1 two 3", "line 7"),
        ("NCOLS 3", "NCOLS 99999999999", "crop"),
        ("CELLSIZE 10", "CELLSIZE 0", "positive"),
        ("CELLSIZE 10\n", "", "no cellsize"),
    ] {
        assert_refused(on_file(ASCII.replace(from, to), read_elevation), cause);
    }
}

#[test]
fn a_text_tag_that_is_longer_than_its_file_is_refused() {
    let mut bytes = geotiff(&[1024, 1, 3072, 32633]);
    let no_data = [Tag::GdalNodata.to_u16(), 2].map(u16::to_ne_bytes).concat();
    let entry = bytes.windows(4).position(|it| it == no_data).unwrap();
    bytes[entry + 4..entry + 8].fill(0xff);
    assert_refused(on_file(bytes, read_elevation), "longer than the file");
}
