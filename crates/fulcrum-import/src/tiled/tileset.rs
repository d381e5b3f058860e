//! Tilesets and templates, and the files that hold them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use fulcrum_scene::{Color, Folder, Image, Properties};
use glam::{DAffine2, DVec2};

use super::element::{Element, Warnings, color};
use super::shape::{Shape, turn};
use super::tile::{FLAGS, Part, Tile};
use super::{Result, grid, properties};

pub(super) struct Tileset {
    element: Rc<Element>,
    /// The tiles that have anything of their own, by id.
    tiles: BTreeMap<u32, Rc<Element>>,
}

/// The tilesets of a map or a template, by the global id of the first tile of each.
pub(super) type Tilesets = BTreeMap<u32, Tileset>;

/// An object's values, and the tilesets that its `gid` counts in.
#[derive(Clone)]
pub(super) struct Object {
    pub element: Rc<Element>,
    pub tilesets: Rc<Tilesets>,
}

/// An image that a map names.
#[derive(Clone)]
pub(super) struct Picture {
    pub path: String,
    pub color_key: Option<Color>,
    /// In pixels: the file's own or, if that cannot be read, what the map says.
    pub size: Option<DVec2>,
    is_measured: bool,
}

/// Opens what a map names, each template and image once.
pub(super) struct Files<'a> {
    folder: &'a Folder,
    warnings: Warnings,
    templates: RefCell<BTreeMap<String, Object>>,
    image_sizes: RefCell<BTreeMap<String, Option<DVec2>>>,
}

impl<'a> Files<'a> {
    pub fn new(folder: &'a Folder, warnings: Warnings) -> Self {
        Self { folder, warnings, templates: RefCell::default(), image_sizes: RefCell::default() }
    }

    /// The root of the tileset or the template that `from` names.
    fn open(&self, from: &Element, path: &str, kind: &str) -> Result<Element> {
        if self.folder.find(path).is_none() {
            return Err(from.error(format!("cannot find the {kind} `{}`", self.folder.label(path))));
        }
        let root = Element::parse(self.folder.source(path)?, path, &self.warnings)?;
        if let Some(warning) = root.file.source.warning() {
            root.warn(&warning.message);
        }
        if root.tag == kind { Ok(root) } else { Err(from.error(format!("`{path}` is a {}, not a {kind}", root.tag))) }
    }

    pub fn tilesets(&self, owner: &Element) -> Result<Rc<Tilesets>> {
        let mut tilesets = Tilesets::new();
        for entry in owner.all("tileset") {
            let element = match entry.path("source") {
                Some(path) => self.open(entry, &path, "tileset")?.into(),
                None => entry.clone(),
            };
            let mut tiles = BTreeMap::<u32, Rc<Element>>::new();
            for tile in element.all("tile") {
                let id = tile.count("id")?.ok_or_else(|| tile.error("the tile lacks `id`"))?;
                // Old JSON lists a tile's properties apart from the rest of it.
                tiles.entry(id).and_modify(|known| *known = known.over(tile).into()).or_insert_with(|| tile.clone());
            }
            tilesets.insert(entry.positive("firstgid")?, Tileset { element, tiles });
        }
        Ok(tilesets.into())
    }

    /// An object with its template applied. `tilesets` are those of the file that it is in.
    pub fn object(&self, element: &Rc<Element>, tilesets: &Rc<Tilesets>) -> Result<Object> {
        let Some(path) = element.path("template") else {
            return Ok(Object { element: element.clone(), tilesets: tilesets.clone() });
        };
        if !self.templates.borrow().contains_key(&path) {
            let root = self.open(element, &path, "template")?;
            let element = root.all("object").next().ok_or_else(|| root.error("the template has no object"))?.clone();
            self.templates.borrow_mut().insert(path.clone(), Object { element, tilesets: self.tilesets(&root)? });
        }
        let template = &self.templates.borrow()[&path];
        let tilesets = if element.get("gid").is_some() { tilesets } else { &template.tilesets };
        Ok(Object { element: element.over(&template.element).into(), tilesets: tilesets.clone() })
    }

    /// The image that an `image` element names, if it names one.
    pub fn image(&self, image: &Element) -> Result<Option<Picture>> {
        let Some(path) = image.path("source") else {
            if image.child("data").is_some() {
                image.warn("dropped an image that is embedded in the file");
            }
            return Ok(None);
        };
        let stated = Some(image.pair("width", "height")?).filter(|size| size.min_element() > 0.0);
        let measure = || {
            let size = DVec2::from(Image::measure(&self.folder.read(&path).ok()?)?.map(f64::from));
            if let Some(DVec2 { x, y }) = stated.filter(|&stated| stated != size) {
                image
                    .warn(format_args!("`{path}` is no longer {x} x {y} pixels; as in Tiled, its present size counts"));
            }
            Some(size)
        };
        let measured = *self.image_sizes.borrow_mut().entry(path.clone()).or_insert_with(measure);
        let color_key = color(&image.word("trans")).map(|key| Color { a: u8::MAX, ..key });
        if let Some(text) = image.get("trans").filter(|_| color_key.is_none()) {
            image.warn(format_args!("`{text:.40}` is no color, so none is made transparent in `{path}`"));
        }
        Ok(Some(Picture { path, color_key, size: measured.or(stated), is_measured: measured.is_some() }))
    }

    /// The tile with a global id, or else a warning at `user`.
    pub fn tile(&self, tilesets: &Tilesets, gid: u32, user: &Element) -> Result<Option<Tile>> {
        let gid = gid & !FLAGS;
        let found = tilesets.range(..=gid).next_back().map(|(first, tileset)| self.tile_in(tileset, gid - first));
        let tile = found.transpose()?.flatten();
        if tile.is_none() {
            user.warn(format_args!("dropped tile {gid}, which no tileset has"));
        }
        Ok(tile)
    }

    fn tile_in(&self, tileset: &Tileset, id: u32) -> Result<Option<Tile>> {
        let (set, own) = (&tileset.element, tileset.tiles.get(&id));
        let (image, region, size) = match (own.and_then(|own| Some((own, own.child("image")?))), set.child("image")) {
            (Some((own, image)), _) => {
                let picture = self.image(image)?;
                let whole = picture.as_ref().and_then(|picture| picture.size);
                let (corner, part) = (own.pair("x", "y")?, own.pair("width", "height")?);
                if part.min_element() > 0.0 {
                    (picture, Some([corner.x, corner.y, part.x, part.y].map(|pixels| pixels as u32)), part)
                } else {
                    (picture, None, whole.unwrap_or(set.pair("tilewidth", "tileheight")?.max(DVec2::ONE)))
                }
            }
            (None, Some(sheet)) => {
                let picture = self.image(sheet)?;
                let Some(region @ [.., width, height]) = region_in_sheet(set, picture.as_ref(), id)? else {
                    return Ok(None);
                };
                (picture, Some(region), DVec2::new(width.into(), height.into()))
            }
            (None, None) => return Ok(None),
        };
        let (mut properties, mut parts) = (Properties::new(), Vec::new());
        properties::add(&mut properties, set)?;
        properties.remove("class");
        if let Some(own) = own {
            properties::add(&mut properties, own)?;
            parts = self.parts(set, own, size)?;
            if own.child("animation").is_some() {
                set.warn(format_args!("the animated tiles of `{}` are drawn still", set.name()));
            }
        }
        let offset = set.child("tileoffset").map_or(Ok(DVec2::ZERO), |offset| offset.pair("x", "y"))?;
        Ok(Some(Tile { tileset: set.clone(), image, region, size, offset, properties, parts }))
    }

    /// A tile's collision shapes.
    fn parts(&self, set: &Element, tile: &Element, size: DVec2) -> Result<Vec<Part>> {
        let projection = match set.child("grid").filter(|grid| grid.word("orientation") == "isometric") {
            Some(grid) => {
                let diamond = grid.pair("width", "height")?.max(DVec2::ONE);
                grid::isometric(diamond, DVec2::new(size.x / 2.0, size.y - diamond.y))
            }
            None => DAffine2::IDENTITY,
        };
        let mut parts = Vec::new();
        for object in tile.all("objectgroup").flat_map(|group| group.all("object")) {
            let element = self.object(object, &Rc::default())?.element;
            let (mut shape, mut position) = (Shape::of(&element)?, element.pair("x", "y")?);
            let rotation = element.number("rotation", 0.0)?;
            if let Shape::Point = shape {
                object.warn("dropped a point among a tile's collision shapes");
                continue;
            }
            // Shapes that are drawn by hand miss the edge by a little, which would make steps in a floor.
            let reach = (size / 64.0).max(DVec2::splat(0.5));
            if rotation == 0.0 && projection == DAffine2::IDENTITY && shape.snap(&mut position, size, reach) {
                set.warn(format_args!("moved corners of shapes in `{}` onto the tile's edge beside them", set.name()));
            }
            let linear = turn(rotation) * projection.matrix2;
            let frame = DAffine2::from_mat2_translation(linear, projection.transform_point2(position));
            parts.push(Part { shape, frame, properties: properties::of(&element)?, element });
        }
        Ok(parts)
    }
}

/// Where a tile is in its tileset's one image. Tiled cuts the image as it is, so `columns` and `tilecount` only stand in
/// for one that cannot be read.
fn region_in_sheet(set: &Element, sheet: Option<&Picture>, id: u32) -> Result<Option<[u32; 4]>> {
    let size = DVec2::new(set.positive("tilewidth")?.into(), set.positive("tileheight")?.into());
    let margin = f64::from(set.count("margin")?.unwrap_or(0));
    let pitch = size + f64::from(set.count("spacing")?.unwrap_or(0));
    let fit = sheet
        .and_then(|sheet| sheet.size)
        .map(|whole| ((whole - margin - size) / pitch + 1.0).to_array().map(|n| n as u32));
    let stated = |key| Ok(set.count(key)?.filter(|&count| count > 0));
    let (columns, count) = match fit.filter(|_| sheet.is_some_and(|sheet| sheet.is_measured)) {
        Some([columns, rows]) => (columns, Some(columns * rows)),
        None => (stated("columns")?.unwrap_or(fit.map_or(1, |[columns, _]| columns.max(1))), stated("tilecount")?),
    };
    Ok(count.is_none_or(|count| id < count).then(|| {
        let corner = margin + pitch * DVec2::new((id % columns).into(), (id / columns).into());
        [corner.x, corner.y, size.x, size.y].map(|pixels| pixels as u32)
    }))
}
