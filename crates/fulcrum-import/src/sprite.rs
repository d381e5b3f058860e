//! Images: the edge of what is opaque, as an outline.

use fulcrum_scene::{Body, BodyType, Collider, Diagnostic, EntityDef, Folder, Geometry, Image, SceneFile, Sprite};
use fulcrum2d::Outline;
use glam::{Affine2, Vec2};

use crate::outline::{MAX_POINTS, ground};
use crate::{Input, Options};

/// The collider that covers what `sprite` shows of `image` and is at least half opaque, in the frame of the
/// sprite's entity. It has the image's holes and separate parts.
///
/// `tolerance` is how far it may stray from that edge, in the image's pixels. The default is one pixel, or a
/// hundredth of the longer side if that is less. `units_per_meter` gives the size of a sprite that has none.
pub fn trace_sprite(
    sprite: &Sprite,
    image: &Image,
    units_per_meter: f32,
    tolerance: Option<f32>,
) -> Result<Collider, Diagnostic> {
    let outline = trace(sprite, image, sprite.frame(Some(image), units_per_meter), tolerance);
    let name = sprite.image.as_deref().unwrap_or("the image");
    Ok(Collider::new(Geometry::outline(&outline.map_err(|cause| Diagnostic::new(name, cause))?)))
}

/// The outline of an image file, in pixels from its top left corner, with y up.
pub(crate) fn read_outline(input: &Input, options: &Options) -> Result<Outline, Diagnostic> {
    let image = input.image()?;
    let size = size(image);
    let frame = Affine2::from_scale_angle_translation(size, 0.0, size * Vec2::new(0.5, -0.5));
    trace(&Sprite::default(), image, frame, options.tolerance).map_err(|cause| input.diagnostic(cause))
}

/// The scene that an image file stands for: a body with that sprite, falling on the ground.
pub(crate) fn read(input: &Input, options: &Options) -> Result<SceneFile, Diagnostic> {
    let image = input.image()?;
    let size = size(image) * options.meters_per_pixel(input, size(image).max_element())?;
    let mut sprite = Sprite::default();
    sprite.image = Some(file_name(input.name()).into());
    sprite.size = Some(size.into());
    let outline = trace(&sprite, image, sprite.frame(None, 1.0), options.tolerance);
    let outline = outline.and_then(|outline| outline.simplified(options.simplify).map_err(|error| error.to_string()));
    let outline = outline.map_err(|cause| input.diagnostic(cause))?;

    let mut entity = EntityDef::default();
    entity.id = Some("sprite".into());
    entity.name = sprite.image.as_deref().map(|name| name.rsplit_once('.').map_or(name, |(stem, _)| stem).into());
    entity.sprite = Some(sprite);
    entity.colliders.push(Collider::new(Geometry::outline(&outline)));
    entity.body = Some(Body::new(if options.fixed { BodyType::Static } else { BodyType::Dynamic }));
    let mut scene = SceneFile::default();
    if !options.fixed {
        entity.transform.position[1] = size.y / 2.0 + size.max_element() / 5.0;
        scene.entities.push(ground(size.max_element()));
    }
    scene.entities.push(entity);
    Ok(scene)
}

/// A folder in which the scene of the image file `name` finds that image.
pub(crate) fn folder_with(name: &str, bytes: &[u8], folder: Folder) -> Folder {
    let name = file_name(name);
    if folder.find(name).is_some() { folder } else { Folder::in_memory([(name, bytes)]) }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn size(image: &Image) -> Vec2 {
    Vec2::new(image.width() as f32, image.height() as f32)
}

/// `frame` takes the sprite's square, from -0.5 to 0.5, to the outline's coordinates.
fn trace(sprite: &Sprite, image: &Image, frame: Affine2, tolerance: Option<f32>) -> Result<Outline, String> {
    let mask = Mask::new(sprite, image)?;
    let size = Vec2::new(mask.width as f32, mask.height as f32);
    let tolerance = tolerance.unwrap_or((size.max_element() / 100.0).min(1.0));
    let outline = Outline::new(mask.rings()?).and_then(|outline| outline.simplified(tolerance));
    let outline = outline.map_err(|error| error.to_string())?;
    let rings = outline.rings().map(|ring| ring.iter().map(|&point| frame.transform_point2(point / size - 0.5)));
    Outline::new(rings).map_err(|error| error.to_string())
}

/// The opacity of what a sprite shows, in rows from the bottom.
struct Mask {
    width: i32,
    height: i32,
    alpha: Vec<u8>,
    /// The greatest opacity. Half of it is the edge, so that a ghost has an outline too.
    full: u8,
}

/// A column and a row, or a step between two.
type Cell = (i32, i32);

impl Mask {
    fn new(sprite: &Sprite, image: &Image) -> Result<Self, String> {
        let keyed = sprite.color_key.map(|key| image.keyed(key));
        let image = keyed.as_ref().unwrap_or(image);
        let [left, top, across, down] = sprite.region_in(image).ok_or("the region lies outside the image")?;
        let [width, height] = [across as f32 * sprite.tiling[0], down as f32 * sprite.tiling[1]].map(f32::round);
        if !(width >= 1.0 && height >= 1.0 && width * height <= Image::MAX_PIXELS as f32) {
            return Err(format!("with its tiling, the sprite must have from 1 to {} pixels", Image::MAX_PIXELS));
        }
        let (width, height) = (width as u32, height as u32);
        let pixel = |i: u32| (top + down - 1 - i / width % down) * image.width() + left + i % width % across;
        let alpha: Vec<u8> = (0..width * height).map(|i| image.pixels()[pixel(i) as usize][3]).collect();
        let full = alpha.iter().copied().max().filter(|&full| full > 0).ok_or("the image is wholly transparent")?;
        Ok(Self { width: width as i32, height: height as i32, alpha, full })
    }

    fn index(&self, (x, y): Cell) -> Option<usize> {
        ((0..self.width).contains(&x) && (0..self.height).contains(&y)).then(|| (y * self.width + x) as usize)
    }

    fn alpha(&self, cell: Cell) -> u8 {
        self.index(cell).map_or(0, |index| self.alpha[index])
    }

    fn is_solid(&self, cell: Cell) -> bool {
        self.alpha(cell) > self.full / 2
    }

    /// Walks around each solid and each hole, along the sides of the pixels, with the solid on the left.
    fn rings(&self) -> Result<Vec<Vec<Vec2>>, String> {
        const DOWN: Cell = (0, -1);
        let add = |a: Cell, b: Cell| (a.0 + b.0, a.1 + b.1);
        let mut walked_below = vec![false; self.alpha.len()];
        let (mut rings, mut points) = (Vec::new(), 0);
        for (index, start) in (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y))).enumerate() {
            if walked_below[index] || !self.is_solid(start) || self.is_solid(add(start, DOWN)) {
                continue;
            }
            // A side is a solid pixel, and the step from it to an empty one.
            let (mut cell, mut out) = (start, DOWN);
            let mut ring = Vec::new();
            loop {
                walked_below[(cell.1 * self.width + cell.0) as usize] |= out == DOWN;
                let along = (-out.1, out.0);
                self.push_side(&mut ring, cell, out, along);
                let ahead = add(cell, along);
                (cell, out) = if self.is_solid(add(ahead, out)) {
                    (add(ahead, out), (-along.0, -along.1))
                } else if self.is_solid(ahead) {
                    (ahead, out)
                } else {
                    (cell, along)
                };
                if (cell, out) == (start, DOWN) {
                    break;
                }
            }
            points += ring.len();
            if points > MAX_POINTS {
                return Err(format!("the image's edge has more than the limit of {MAX_POINTS} points"));
            }
            rings.push(ring);
        }
        Ok(rings)
    }

    /// A hard edge, as in pixel art, is followed exactly. A soft one gives the point between the two pixels'
    /// centers where opacity is half, which is much finer than a pixel.
    fn push_side(&self, ring: &mut Vec<Vec2>, cell: Cell, out: Cell, along: Cell) {
        let vector = |(x, y): Cell| Vec2::new(x as f32, y as f32);
        let center = vector(cell) + 0.5;
        let (inner, outer) = (self.alpha(cell), self.alpha((cell.0 + out.0, cell.1 + out.1)));
        if inner == self.full && outer == 0 {
            let ends = [-0.5, 0.5].map(|end| center + 0.5 * vector(out) + end * vector(along));
            let is_joined = ring.last() == Some(&ends[0]);
            ring.extend(&ends[usize::from(is_joined)..]);
        } else {
            let share = (f32::from(inner) - f32::from(self.full) / 2.0) / f32::from(inner - outer);
            ring.push(center + share * vector(out));
        }
    }
}
