//! The data of a tile layer, in each of its encodings.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;

use super::Result;
use super::element::{Element, count};

/// The most cells in all the layers of a map, empty ones included. It bounds what is decompressed.
pub(super) const MAX_CELLS: u64 = 1 << 26;

/// A place on the grid that has a tile.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub x: i32,
    pub y: i32,
    /// The tile's global id, with its flips.
    pub gid: u32,
}

/// The cells of a layer that are not empty. `room` is how many more the map may have.
pub(super) fn read(layer: &Element, room: &mut u64) -> Result<Vec<Cell>> {
    // In JSON, the layer holds what `data` does in XML.
    let data = layer.child("data").unwrap_or(layer);
    let mut blocks: Vec<(&Element, &Element)> = data.all("chunk").map(|chunk| (&**chunk, &**chunk)).collect();
    if !data.text.trim().is_empty() || data.child("tile").is_some() {
        blocks.push((layer, data));
    }
    let mut cells = Vec::new();
    for (place, block) in blocks {
        let (width, height) = (place.positive("width")?, place.positive("height")?);
        let total = u64::from(width) * u64::from(height);
        let too_many = || place.error(format!("the map has more than the limit of {MAX_CELLS} cells"));
        *room = room.checked_sub(total).ok_or_else(too_many)?;
        let gids = gids(data, block, total)?;
        if gids.len() as u64 != total {
            let found = if gids.len() as u64 > total { "more".into() } else { gids.len().to_string() };
            return Err(block.error(format!("expected {total} tiles ({width} by {height}), and the data has {found}")));
        }
        let corner = place.pair("x", "y")?;
        let cell = |(gid, i): (u32, u32)| Cell {
            x: corner.x as i32 + (i % width) as i32,
            y: corner.y as i32 + (i / width) as i32,
            gid,
        };
        cells.extend(gids.into_iter().zip(0..).filter(|&(gid, _)| gid != 0).map(cell));
    }
    Ok(cells)
}

/// `data` says how `block` is encoded.
fn gids(data: &Element, block: &Element, total: u64) -> Result<Vec<u32>> {
    match data.word("encoding").as_str() {
        "" if block.child("tile").is_some() => {
            block.all("tile").map(|tile| Ok(tile.count("gid")?.unwrap_or(0))).collect()
        }
        "" | "csv" => {
            let words = block.text.split([',', '"', ' ', '\t', '\n']).filter(|word| !word.is_empty());
            // Some programs write the flip in the top bit as a sign.
            let gid = |word: &str| count(word).or_else(|| word.parse().ok().map(i32::cast_unsigned));
            let refusal = |word: &str| {
                let offset = block.text_offset + (word.as_ptr().addr() - block.text.as_ptr().addr());
                block.file.source.diagnostic_at(offset, format!("expected a tile id, not `{word:.40}`"))
            };
            words.take(total as usize + 1).map(|word| gid(word).ok_or_else(|| refusal(word))).collect()
        }
        "base64" => {
            let packed = STANDARD_PAD_INDIFFERENT.decode(block.text.split_whitespace().collect::<String>());
            let packed = packed.map_err(|error| block.error(format!("the tile data is not base64: {error}")))?;
            let bytes = decompress(&data.word("compression"), &packed, 4 * (total + 1))
                .map_err(|error| block.error(format!("cannot decompress the tile data: {error}")))?;
            Ok(bytes.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect())
        }
        other => Err(data.error(format!("unknown encoding `{other}`; expected csv or base64"))),
    }
}

/// Stops after `limit` bytes.
fn decompress(method: &str, packed: &[u8], limit: u64) -> io::Result<Vec<u8>> {
    let reader: Box<dyn Read + '_> = match method {
        "" => Box::new(packed),
        "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
        "zstd" => {
            let decoder = ruzstd::decoding::StreamingDecoder::new(packed);
            Box::new(decoder.map_err(|error| io::Error::other(error.to_string()))?)
        }
        _ => return Err(io::Error::other(format!("`{method}` is not gzip, zlib or zstd"))),
    };
    let mut bytes = Vec::new();
    reader.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}
