//! Images in a draw list, and their sampling into a picture.

use std::sync::Arc;

use fulcrum_scene::{Color, Image};
use glam::{Affine2, Vec2, Vec4};
use tiny_skia::{FillRule, Mask, Path, Pixmap, Transform};

use crate::Figure;
use crate::figure::BOX;

/// The most samples along each side of a pixel, when an image is drawn smaller than it is.
const MAX_SAMPLES: f32 = 4.0;

/// Part of an image, stretched over the square from -0.5 to 0.5 with its top at +y.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quad {
    /// Shared by all that show it, so that a back end can cache its texture by address.
    pub image: Arc<Image>,
    /// Left, top, width and height of the part that is shown, in pixels.
    pub region: [u32; 4],
    /// How many times the region repeats across and up, from the bottom left.
    pub tiling: Vec2,
    /// Whether to blend between pixels, or else to take the nearest.
    pub smooth: bool,
    /// The [area](Figure::Area) within the square that is shown, unless all of it is.
    pub clip: Option<Arc<Figure>>,
}

impl Quad {
    /// All of `image`, once, and smooth.
    pub fn new(image: Arc<Image>) -> Self {
        Self { region: [0, 0, image.width(), image.height()], image, tiling: Vec2::ONE, smooth: true, clip: None }
    }

    /// The area that it covers.
    pub(crate) fn shape(&self) -> &Figure {
        self.clip.as_ref().unwrap_or(&BOX)
    }

    /// Blends it into an opaque `pixmap`.
    ///
    /// A pixel whose center is inside is covered in full, so that no seam shows between tiles.
    /// Slanted edges are smoothed by fading outward from there. `outline` is its [shape](Quad::shape) in pixels.
    pub(crate) fn paint(&self, pixmap: &mut Pixmap, to_pixels: Affine2, outline: &Path, tint: Color) {
        let from_pixels = to_pixels.inverse();
        let Some(sampler) = Sampler::new(self).filter(|_| from_pixels.is_finite()) else { return };
        let rows = from_pixels.matrix2.transpose();
        let per_pixel = Vec2::new(rows.x_axis.length(), rows.y_axis.length());
        let is_slanted = rows.x_axis.abs().min_element() > 1e-4 * per_pixel.x;
        let texels_per_pixel = (per_pixel * sampler.size * self.tiling.abs()).max_element();
        let count = texels_per_pixel.round().clamp(1.0, MAX_SAMPLES) as u32;
        let offset = |i| (vector(i % count, i / count) + 0.5) / count as f32 - 0.5;
        let offsets: Vec<Vec2> = (0..count * count).map(|i| from_pixels.transform_vector2(offset(i))).collect();
        let weight = premultiplied([tint.r, tint.g, tint.b, tint.a]) / offsets.len() as f32;

        let (width, height) = (pixmap.width(), pixmap.height());
        let covered = self.shape().bounds(to_pixels).grown(1.5);
        let columns = covered.min.x as u32..width.min(covered.max.x as u32);
        let rows = covered.min.y as u32..height.min(covered.max.y as u32);
        let mut mask = self.clip.as_ref().and_then(|_| Mask::new(columns.len() as u32, rows.len() as u32));
        let corner = Transform::from_translate(-(columns.start as f32), -(rows.start as f32));
        mask.iter_mut().for_each(|mask| mask.fill_path(outline, FillRule::EvenOdd, true, corner));
        let pixels = pixmap.data_mut().as_chunks_mut::<4>().0;
        for (i, (x, y)) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))).enumerate() {
            // Off center by a hair: an edge right through the centers would leave it to rounding.
            let point = from_pixels.transform_point2(vector(x, y) + 0.503);
            let outside = ((point.abs() - 0.5) / per_pixel).max_element();
            let coverage = match &mask {
                Some(mask) => f32::from(mask.data()[i]) / 255.0,
                None if is_slanted => (1.0 - outside).min(1.0),
                None => f32::from(outside <= 0.0),
            };
            if coverage > 0.0 {
                let color = offsets.iter().map(|offset| sampler.at(point + offset)).sum::<Vec4>() * weight * coverage;
                let pixel = &mut pixels[(y * width + x) as usize];
                let blend = 255.0 * color + Vec4::from(pixel.map(f32::from)) * (1.0 - color.w) + 0.5;
                *pixel = [blend.x as u8, blend.y as u8, blend.z as u8, u8::MAX];
            }
        }
    }
}

/// Reads a quad's region, and never the pixels around it.
struct Sampler<'a> {
    quad: &'a Quad,
    corner: Vec2,
    size: Vec2,
}

impl<'a> Sampler<'a> {
    fn new(quad: &'a Quad) -> Option<Self> {
        let [left, top, width, height] = quad.region;
        let corner = vector(left, top);
        let room = vector(quad.image.width(), quad.image.height()) - corner;
        let size = vector(width, height).min(room);
        (size.min_element() > 0.0).then_some(Self { quad, corner, size })
    }

    /// The color at a point of the square, with premultiplied alpha.
    fn at(&self, point: Vec2) -> Vec4 {
        let repeats = (point + 0.5).clamp(Vec2::splat(1e-6), Vec2::splat(1.0 - 1e-6)) * self.quad.tiling;
        let share = repeats - floor(repeats);
        let texel = Vec2::new(share.x, 1.0 - share.y) * self.size;
        if !self.quad.smooth {
            return self.texel(floor(texel));
        }
        let first = floor(texel - 0.5);
        let blend = texel - 0.5 - first;
        let row = |start: Vec2| self.texel(start).lerp(self.texel(start + Vec2::X), blend.x);
        row(first).lerp(row(first + Vec2::Y), blend.y)
    }

    fn texel(&self, at: Vec2) -> Vec4 {
        let at = self.corner + at.max(Vec2::ZERO).min(self.size - 1.0);
        premultiplied(self.quad.image.pixels()[(at.y as u32 * self.quad.image.width() + at.x as u32) as usize])
    }
}

/// Rounds down without a call to `libm`, which would take most of the time.
fn floor(point: Vec2) -> Vec2 {
    let whole = point.map(|x| x as i32 as f32);
    whole - Vec2::from(point.cmplt(whole))
}

fn vector(x: u32, y: u32) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

fn premultiplied(rgba: [u8; 4]) -> Vec4 {
    let color = Vec4::from(rgba.map(f32::from)) * (1.0 / 255.0);
    color.with_w(1.0) * color.w
}
