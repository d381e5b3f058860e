//! Images on the graphics card.

use std::sync::Arc;

use egui::{Color32, ColorImage, Context, Rect, TextureFilter, TextureHandle, TextureId, TextureOptions};
use egui::{TextureWrapMode, pos2, vec2};
use fulcrum_render::Quad;
use fulcrum_scene::Image;
use glam::Vec2;
use rustc_hash::FxHashMap;

/// How a texture is sampled, and the part of its image that it holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kind {
    options: TextureOptions,
    region: [u32; 4],
}

/// An image, held so that no other can take its address, and its textures.
type Uploads = (Arc<Image>, Vec<(Kind, TextureHandle)>);

#[derive(Default)]
pub struct Textures(FxHashMap<usize, Uploads>);

impl Textures {
    pub fn forget_unused(&mut self) {
        self.0.retain(|_, (image, _)| Arc::strong_count(image) > 1);
    }

    /// The texture of a quad, and the coordinates of the part that covers it.
    pub fn get(&mut self, ctx: &Context, quad: &Quad) -> (TextureId, Rect) {
        let image = &quad.image;
        let whole = [0, 0, image.width(), image.height()];
        let mut options = if quad.smooth { TextureOptions::LINEAR } else { TextureOptions::NEAREST };
        let (region, uv) = if quad.tiling != Vec2::ONE {
            // Only a whole texture can repeat.
            options.wrap_mode = TextureWrapMode::Repeat;
            (quad.region, Rect::from_min_max(pos2(0.0, 1.0 - quad.tiling.y), pos2(quad.tiling.x, 1.0)))
        } else if quad.region == whole {
            (whole, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)))
        } else {
            // Tiles share their sheet, so that they batch. The inset keeps their neighbors from bleeding in.
            let [x, y, width, height] = quad.region.map(|pixels| pixels as f32);
            let part =
                Rect::from_min_size(pos2(x, y), vec2(width, height)).shrink(if quad.smooth { 0.5 } else { 0.02 });
            let size = vec2(image.width() as f32, image.height() as f32);
            (whole, Rect::from_min_size((part.min.to_vec2() / size).to_pos2(), part.size() / size))
        };
        options.mipmap_mode = (quad.smooth && region == quad.region).then_some(TextureFilter::Linear);

        let kind = Kind { options, region };
        let (_, uploads) = self.0.entry(Arc::as_ptr(image).addr()).or_insert_with(|| (Arc::clone(image), Vec::new()));
        let index = uploads.iter().position(|(known, _)| *known == kind).unwrap_or_else(|| {
            let pixels = cut_out(image, region, ctx.input(|input| input.max_texture_side) as u32);
            uploads.push((kind, ctx.load_texture("sprite", pixels, options)));
            uploads.len() - 1
        });
        (uploads[index].1.id(), uv)
    }
}

/// A region's pixels, thinned out if it is longer than the card allows.
fn cut_out(image: &Image, [left, top, width, height]: [u32; 4], max_side: u32) -> ColorImage {
    let [columns, rows] = [width, height].map(|side| side.min(max_side));
    let pixel = |index: u32| {
        let (x, y) = (left + index % columns * width / columns, top + index / columns * height / rows);
        let [r, g, b, a] = image.pixels()[(y * image.width() + x) as usize];
        Color32::from_rgba_unmultiplied(r, g, b, a)
    };
    ColorImage::new([columns as usize, rows as usize], (0..columns * rows).map(pixel).collect())
}
