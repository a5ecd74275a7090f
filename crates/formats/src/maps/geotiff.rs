//! Reads GeoTIFF elevation: one band of integers or floats, north up.

use std::io::Cursor;
use std::path::Path;

use drillmaster_world::{Elevation, GridSystem, Vec2};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::{MOST_CELLS, check_size, crs, finish_grid};
use crate::error::{FormatError, Result, quoted};

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const GEOGRAPHIC_CITATION: u16 = 2049;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const PROJECTION_METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const VERTICAL_UNIT: u16 = 4099;
const USER_DEFINED: u16 = 32767;
const METER: u16 = 9001;
const GDAL_METADATA: u16 = 42112;

pub(crate) fn recognizes(bytes: &[u8]) -> bool {
    [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"].iter().any(|magic| bytes.starts_with(*magic))
}

/// The key directory: a header, then four numbers a key (id, where, count, value or offset).
struct GeoKeys {
    directory: Vec<u16>,
    texts: String,
}

impl GeoKeys {
    fn entry(&self, key: u16) -> Option<&[u16]> {
        self.directory.chunks_exact(4).skip(1).find(|entry| entry[0] == key)
    }

    fn code(&self, key: u16) -> Option<u16> {
        self.entry(key).map(|entry| entry[3])
    }

    fn text(&self, key: u16) -> Option<&str> {
        let entry = self.entry(key)?;
        self.texts.get(usize::from(entry[3])..)?.split('|').next()
    }

    fn system(&self, path: &Path) -> Result<Option<GridSystem>> {
        let citations = [PROJECTED_CITATION, CITATION, GEOGRAPHIC_CITATION];
        let citation = citations.into_iter().find_map(|key| self.text(key));
        let code = match (self.code(MODEL_TYPE), self.code(PROJECTED_SYSTEM)) {
            (Some(1), code) => Some(code.unwrap_or(USER_DEFINED)),
            (_, code) => code.or(self.code(GEOGRAPHIC_SYSTEM)),
        };
        let name = match (self.code(PROJECTION_METHOD), citation) {
            (Some(method), None | Some("unknown" | "unnamed")) => method_name(method),
            (_, citation) => citation.map_or("a system of its own".to_owned(), quoted),
        };
        match code {
            _ if self.code(LINEAR_UNIT).is_some_and(|unit| unit != METER) => {
                Err(crs::refusal(path, &format!("{name}, with another unit than the meter")))
            }
            Some(USER_DEFINED) => Err(crs::refusal(path, &name)),
            code => code.map(|code| crs::from_epsg(path, code.into(), citation)).transpose(),
        }
    }
}

fn method_name(method: u16) -> String {
    let name = match method {
        1 => "transverse Mercator",
        3 => "oblique Mercator",
        7 => "Mercator",
        8 | 9 => "Lambert conformal conic",
        10 => "Lambert azimuthal equal-area",
        11 => "Albers equal-area",
        14..=16 => "stereographic",
        17 => "equirectangular",
        24 => "sinusoidal",
        _ => return format!("GeoTIFF's projection number {method}"),
    };
    format!("its own {name} projection")
}

pub(crate) fn read(path: &Path, bytes: &[u8]) -> Result<Elevation> {
    let refuse = |message: &str| FormatError::new(path, message);
    let broken = |error: TiffError| {
        refuse(&format!(
            "cannot decode it ({error}); export it again, with deflate, LZW or no packing"
        ))
    };
    if has_overlong_text(bytes) == Some(true) {
        return Err(refuse("one of its tags is longer than the file; copy or export it again"));
    }
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MOST_CELLS * size_of::<f64>();
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(broken)?.with_limits(limits);
    let (columns, rows) = decoder.dimensions().map_err(broken)?;
    let (columns, rows) = (columns as usize, rows as usize);
    check_size(path, columns, rows)?;
    let not_heights = "it is a picture or has several bands; elevation is one band of heights";
    if !matches!(decoder.colortype().map_err(broken)?, ColorType::Gray(8 | 16 | 32 | 64)) {
        return Err(refuse(not_heights));
    }
    let keys = GeoKeys {
        directory: decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
        texts: decoder.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
    };
    let system = keys.system(path)?;
    let tags = [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag];
    let [scale, tie, matrix] = tags.map(|tag| decoder.get_tag_f64_vec(tag).unwrap_or_default());
    let (mut northwest, cell) = match (&scale[..], &tie[..], &matrix[..]) {
        (&[width, height, ..], &[column, row, _, x, y, _], _) => {
            (Vec2::new(x - column * width, y + row * height), Vec2::new(width, height))
        }
        (_, _, &[width, 0.0, _, x, 0.0, height, _, y, ..]) => {
            (Vec2::new(x, y), Vec2::new(width, -height))
        }
        (_, [], []) => return Err(refuse("it does not say where it lies; export it as GeoTIFF")),
        _ => return Err(refuse("it is rotated or warped; turn it north up, as `gdalwarp` does")),
    };
    // With "pixel is point", coordinates are those of a cell's middle.
    if keys.code(RASTER_TYPE) == Some(2) {
        northwest += Vec2::new(-cell.x, cell.y) * 0.5;
    }
    let meters = match keys.code(VERTICAL_UNIT) {
        None | Some(METER) => 1.0,
        Some(9002) => 0.3048,
        Some(9003) => 1200.0 / 3937.0,
        Some(unit) => {
            return Err(refuse(&format!("its heights are in EPSG unit {unit}; use meters")));
        }
    };
    let notes = decoder.get_tag_ascii_string(Tag::Unknown(GDAL_METADATA)).unwrap_or_default();
    let noted = |role: &str| -> Option<f64> {
        notes.split_once(&format!("role=\"{role}\">"))?.1.split('<').next()?.trim().parse().ok()
    };
    let (factor, offset) = (noted("scale").unwrap_or(1.0), noted("offset").unwrap_or(0.0));
    let no_data = decoder.get_tag_ascii_string(Tag::GdalNodata).ok();
    let no_data = no_data.and_then(|text| text.trim().parse::<f64>().ok()).map(|it| it as f32);
    let height = |value: f64| match (value * factor + offset) * meters {
        height if Some(value as f32) != no_data && height.abs() < 1e30 => height as f32,
        _ => f32::NAN,
    };
    macro_rules! heights {
        ($($kind:ident),*) => {
            match decoder.read_image().map_err(broken)? {
                $(DecodingResult::$kind(values) => {
                    values.into_iter().map(|value| height(value.into())).collect()
                })*
                _ => Vec::new(),
            }
        };
    }
    let heights: Vec<f32> = heights!(U8, U16, U32, I8, I16, I32, F16, F32, F64);
    if heights.len() != columns * rows {
        return Err(refuse(not_heights));
    }
    let southwest = Vec2::new(northwest.x, northwest.y - rows as f64 * cell.y);
    let grid = Elevation { system: GridSystem::Meters, columns, rows, southwest, cell, heights };
    let system = system.map_or_else(|| crs::of_unlabeled_grid(path, &grid), Ok)?;
    finish_grid(path, Elevation { system, ..grid })
}

/// Whether a text tag of the first image claims more bytes than there are. The decoder would set
/// room aside for it, or print a line of its own. None if the tags are cut short.
fn has_overlong_text(bytes: &[u8]) -> Option<bool> {
    const TEXT: u64 = 2;
    let number = |at: usize, size: usize| {
        let digits = bytes.get(at..)?.get(..size)?.iter();
        let join = |number: u64, &digit: &u8| number << 8 | u64::from(digit);
        Some(if bytes[0] == b'I' { digits.rfold(0, join) } else { digits.fold(0, join) })
    };
    // BigTIFF has wider offsets and counts.
    let (word, count_size) = if number(2, 2)? == u64::from(b'+') { (8, 8) } else { (4, 2) };
    let directory = usize::try_from(number(word, word)?).ok()?;
    for index in 0..usize::try_from(number(directory, count_size)?).ok()? {
        let entry = directory + count_size + index * (4 + 2 * word);
        if number(entry + 2, 2)? == TEXT && number(entry + 4, word)? > bytes.len() as u64 {
            return Some(true);
        }
    }
    Some(false)
}
