//! Paints a draw list into pixels, with anti-aliasing.

use std::io::{self, Write};

use fulcrum_scene::Color;
use glam::{Affine2, Vec2};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Transform};

use crate::{DrawList, Figure, Item, View, theme};

/// The picture height in whose pixels stroke widths are given.
const REFERENCE_HEIGHT: f32 = 600.0;

/// The size of a picture, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resolution {
    width: u16,
    height: u16,
}

impl Resolution {
    /// The most pixels along either side.
    pub const MAX_SIDE: u16 = 8192;

    /// `None` unless both sides are from 1 to [`Resolution::MAX_SIDE`].
    pub fn new(width: u16, height: u16) -> Option<Self> {
        let allowed = 1..=Self::MAX_SIDE;
        (allowed.contains(&width) && allowed.contains(&height)).then_some(Self { width, height })
    }

    /// Pixels across.
    pub fn width(self) -> u16 {
        self.width
    }

    /// Pixels down.
    pub fn height(self) -> u16 {
        self.height
    }

    /// Width over height.
    pub fn aspect(self) -> f32 {
        f32::from(self.width) / f32::from(self.height)
    }
}

/// An opaque image.
#[derive(Clone, Debug)]
pub struct Picture {
    pixmap: Pixmap,
    resolution: Resolution,
}

impl Picture {
    /// Paints what `view` shows of `list`, over a faint grid that gives scale and motion.
    pub fn paint(list: &DrawList, view: &View, resolution: Resolution) -> Self {
        let pixmap = Pixmap::new(resolution.width.into(), resolution.height.into());
        let mut picture = Self { pixmap: pixmap.expect("a resolution is small and not zero"), resolution };
        let Color { r, g, b, .. } = list.background;
        picture.pixmap.fill(tiny_skia::Color::from_rgba8(r, g, b, u8::MAX));
        let seen = view.reach(resolution.aspect());
        for item in grid(list.background, view, resolution).iter().chain(&list.items) {
            if seen.overlaps(item.bounds()) {
                picture.paint_item(item, view);
            }
        }
        picture
    }

    /// Its size.
    pub fn resolution(&self) -> Resolution {
        self.resolution
    }

    /// Red, green and blue of each pixel, in rows from the top.
    pub fn pixels(&self) -> impl ExactSizeIterator<Item = [u8; 3]> {
        self.pixmap.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()])
    }

    pub(crate) fn to_rgb(&self) -> Vec<[u8; 3]> {
        self.pixels().collect()
    }

    /// Writes a PNG file.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.pixmap.width(), self.pixmap.height());
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.to_rgb().as_flattened())?;
        Ok(writer.finish()?)
    }

    fn paint_item(&mut self, item: &Item, view: &View) {
        let size = Vec2::new(self.resolution.width.into(), self.resolution.height.into());
        let zoom = size.y / view.height;
        let point_size = (size.y / REFERENCE_HEIGHT).max(0.75);
        // Positions are subtracted first, so that a scene far from the origin stays sharp.
        let relative = Affine2 { translation: item.pose.translation - view.pose.translation, ..item.pose };
        let to_pixels = Affine2::from_scale_angle_translation(Vec2::new(zoom, -zoom), 0.0, size / 2.0)
            * Affine2::from_mat2(view.pose.matrix2.transpose())
            * relative;
        let Some(path) = path(&item.figure, to_pixels, point_size) else { return };

        match (&*item.figure, item.fill) {
            (Figure::Quad(quad), tint) => quad.paint(&mut self.pixmap, to_pixels, &path, tint.unwrap_or(theme::WHITE)),
            (Figure::Line { .. }, _) | (_, None) => {}
            (_, Some(color)) => {
                self.pixmap.fill_path(&path, &paint(color), FillRule::EvenOdd, Transform::identity(), None);
            }
        }
        if let Some(stroke) = item.stroke {
            let style = tiny_skia::Stroke {
                width: stroke.width * point_size,
                line_cap: LineCap::Round,
                line_join: LineJoin::Round,
                ..Default::default()
            };
            self.pixmap.stroke_path(&path, &paint(stroke.color), &style, Transform::identity(), None);
        }
    }
}

fn paint(color: Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(color.r, color.g, color.b, color.a);
    paint
}

fn path(figure: &Figure, to_pixels: Affine2, point_size: f32) -> Option<Path> {
    match figure {
        Figure::Circle { center, radius } => {
            let disc = to_pixels * Affine2::from_scale_angle_translation(Vec2::splat(*radius), 0.0, *center);
            let [sx, ky, kx, sy, tx, ty] = disc.to_cols_array();
            PathBuilder::from_circle(0.0, 0.0, 1.0)?.transform(Transform::from_row(sx, ky, kx, sy, tx, ty))
        }
        Figure::Dot { center, radius } => {
            let Vec2 { x, y } = to_pixels.transform_point2(*center);
            PathBuilder::from_circle(x, y, radius * point_size)
        }
        Figure::Area(rings) => chains(rings.iter().map(Vec::as_slice), true, to_pixels),
        Figure::Line { points, closed } => chains([&points[..]], *closed, to_pixels),
        Figure::Quad(quad) => path(quad.shape(), to_pixels, point_size),
    }
}

fn chains<'a>(chains: impl IntoIterator<Item = &'a [Vec2]>, closed: bool, to_pixels: Affine2) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for chain in chains {
        for (i, &point) in chain.iter().enumerate() {
            let Vec2 { x, y } = to_pixels.transform_point2(point);
            if i == 0 { builder.move_to(x, y) } else { builder.line_to(x, y) }
        }
        if closed {
            builder.close();
        }
    }
    builder.finish()
}

/// Lines that are 1, 2 or 5 times a power of ten apart, at most twelve to the view's height.
fn grid(background: Color, view: &View, resolution: Resolution) -> Vec<Item> {
    let wanted = view.height * resolution.aspect().max(2.0) / 24.0;
    let decade = 10f32.powf(wanted.log10().floor());
    let spacing = [1.0, 2.0, 5.0].into_iter().find(|step| step * decade >= wanted).unwrap_or(10.0) * decade;
    let color = theme::mix(background, theme::ink(background), 0.045);

    let seen = view.bounds(resolution.aspect());
    let mut lines = Vec::new();
    for axis in 0..2 {
        let first = (seen.min[axis] / spacing).ceil();
        for i in 0..=((seen.size()[axis] / spacing) as usize).min(64) {
            let (mut a, mut b) = (seen.min, seen.max);
            a[axis] = (first + i as f32) * spacing;
            b[axis] = a[axis];
            lines.push(Item::new(Figure::segment(a, b)).stroked(color, 1.0));
        }
    }
    lines
}
