//! Paints a draw list in egui.
//!
//! A figure is triangulated once for each level of detail at which it is seen. Each frame, the
//! visible ones are placed into as few meshes as their textures allow. Edges are smoothed by a
//! strip one pixel wide that fades to nothing.

mod batch;
mod flat;
#[cfg(test)]
mod tests;
mod textures;

use std::sync::Arc;

use egui::{Color32, Context, Mesh, Painter, Pos2, Rect, TextureId};
use fulcrum_render::{DrawList, Figure, Item, Quad, View};
use glam::{Affine2, Mat2, Vec2};
use rustc_hash::FxHashMap;

use crate::theme;
use batch::{Batch, Ink};
use flat::{Detailed, Flat, Units};
use textures::Textures;

/// In a list of more items than this, shapes that are only a few points across are painted more plainly.
const CROWD: usize = 3000;

/// Takes the world to the screen's points, for a view that fills `rect`.
pub fn to_screen(view: &View, rect: Rect) -> Affine2 {
    let zoom = rect.height() / view.height;
    Affine2::from_scale_angle_translation(Vec2::new(zoom, -zoom), 0.0, vector(rect.center())) * view.pose.inverse()
}

pub fn vector(point: Pos2) -> Vec2 {
    Vec2::new(point.x, point.y)
}

pub fn point(vector: Vec2) -> Pos2 {
    Pos2::new(vector.x, vector.y)
}

fn ink(item: &Item) -> Ink {
    let stroke = item.stroke.map(|stroke| (theme::color(stroke.color), stroke.width));
    Ink { fill: item.fill.map(theme::color), stroke }
}

fn detailed<'a>(known: &'a mut FxHashMap<usize, Detailed>, figure: &Arc<Figure>) -> &'a mut Detailed {
    known.entry(Arc::as_ptr(figure).addr()).or_insert_with(|| Detailed::new(figure))
}

/// Keep one from frame to frame: it holds the triangulations and the textures.
#[derive(Default)]
pub struct Canvas {
    /// By the figure's address.
    figures: FxHashMap<usize, Detailed>,
    units: Units,
    textures: Textures,
    batch: Batch,
}

impl Canvas {
    /// Paints the items, but not the background, within the painter's clip rectangle. Stroke widths
    /// and the radii of dots are taken as points.
    pub fn paint(&mut self, painter: &Painter, list: &DrawList, to_screen: Affine2) {
        for mesh in self.meshes(painter.ctx(), list, to_screen, painter.clip_rect()) {
            painter.add(mesh);
        }
    }

    fn meshes(&mut self, ctx: &Context, list: &DrawList, to_screen: Affine2, clip: Rect) -> Vec<Mesh> {
        // What only the cache still holds can never be drawn again.
        self.figures.retain(|_, detailed| detailed.is_shared());
        self.textures.forget_unused();
        self.batch.start(1.0 / ctx.pixels_per_point(), clip);
        for item in &list.items {
            let (pose, ink) = (to_screen * item.pose, ink(item));
            if !(list.items.len() > CROWD && self.add_speck(&item.figure, pose, ink)) {
                self.add(ctx, item, pose, ink);
            }
        }
        self.batch.finish()
    }

    fn add_speck(&mut self, figure: &Figure, pose: Affine2, ink: Ink) -> bool {
        match figure {
            Figure::Area(rings) if rings.len() == 1 => self.batch.add_speck(&rings[0], pose, ink),
            Figure::Circle { center, radius } => {
                let pose = pose * Affine2::from_mat2_translation(Mat2::IDENTITY * *radius, *center);
                self.batch.add_speck(&self.units.disc(0.0).points, pose, ink)
            }
            _ => false,
        }
    }

    fn add(&mut self, ctx: &Context, item: &Item, pose: Affine2, ink: Ink) {
        match &*item.figure {
            Figure::Circle { center, radius } => {
                self.add_disc(pose * Affine2::from_mat2_translation(Mat2::IDENTITY * *radius, *center), ink);
            }
            Figure::Dot { center, radius } => {
                let center = pose.transform_point2(*center);
                self.add_disc(Affine2::from_mat2_translation(Mat2::IDENTITY * *radius, center), ink);
            }
            Figure::Quad(quad) => {
                if self.batch.shows(pose, Vec2::ZERO, Vec2::splat(0.5), ink) {
                    self.add_image(ctx, quad, pose, ink);
                }
            }
            // The overlay makes these anew in each frame, so caching them would not pay.
            Figure::Line { points, .. } if points.len() == 2 => {
                let along = points[1] - points[0];
                let pose = pose * Affine2::from_cols(along, along.perp(), points[0]);
                if self.batch.shows(pose, Vec2::X / 2.0, Vec2::X / 2.0, ink) {
                    self.batch.add(&self.units.segment, pose, ink);
                }
            }
            Figure::Area(_) | Figure::Line { .. } => {
                let detailed = detailed(&mut self.figures, &item.figure);
                if self.batch.shows(pose, detailed.center, detailed.half_size, ink) {
                    self.batch.add(detailed.at_scale(self.batch.pixels_per_unit(pose)), pose, ink);
                }
            }
        }
    }

    fn add_disc(&mut self, pose: Affine2, ink: Ink) {
        if self.batch.shows(pose, Vec2::ZERO, Vec2::ONE, ink) {
            let disc: &Flat = self.units.disc(self.batch.pixels_per_unit(pose));
            self.batch.add(disc, pose, ink);
        }
    }

    fn add_image(&mut self, ctx: &Context, quad: &Quad, pose: Affine2, mut ink: Ink) {
        let (texture, uv): (TextureId, Rect) = self.textures.get(ctx, quad);
        let flat = match &quad.clip {
            Some(clip) => detailed(&mut self.figures, clip).at_scale(self.batch.pixels_per_unit(pose)),
            None => &self.units.square,
        };
        self.batch.add_image(flat, pose, (texture, uv), ink.fill.take().unwrap_or(Color32::WHITE), quad.clip.is_some());
        self.batch.add(flat, pose, ink);
    }
}
