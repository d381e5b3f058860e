//! A draw list as calls of the page. The page keeps each path and image under the address that it has here.

use std::collections::HashMap;
use std::sync::Arc;

use fulcrum_render::{DrawList, Figure};
use fulcrum_scene::{Color, Image};
use glam::{Affine2, Vec2};

use crate::host;

/// Each is held, so that nothing else can take its address.
#[derive(Default)]
pub struct Screen {
    figures: HashMap<usize, Arc<Figure>>,
    images: HashMap<usize, Arc<Image>>,
}

fn bits(color: Option<Color>) -> u32 {
    color.map_or(0, |Color { r, g, b, a }| u32::from_be_bytes([r, g, b, a]))
}

/// The id of something, which `send` gives the page if it is new.
fn id_of<T>(known: &mut HashMap<usize, Arc<T>>, thing: &Arc<T>, send: impl FnOnce(usize)) -> usize {
    let id = Arc::as_ptr(thing).addr();
    known.entry(id).or_insert_with(|| {
        send(id);
        thing.clone()
    });
    id
}

fn forget_unused<T>(known: &mut HashMap<usize, Arc<T>>) {
    known.extract_if(|_, thing| Arc::strong_count(thing) == 1).for_each(|(id, _)| host::forget(id));
}

impl Screen {
    fn path(&mut self, figure: &Arc<Figure>) -> usize {
        id_of(&mut self.figures, figure, |id| match &**figure {
            Figure::Area(rings) => rings.iter().for_each(|ring| host::add_chain(id, ring.as_ptr(), ring.len(), 1)),
            Figure::Line { points, closed } => host::add_chain(id, points.as_ptr(), points.len(), (*closed).into()),
            Figure::Circle { .. } | Figure::Dot { .. } | Figure::Quad(_) => {}
        })
    }

    pub fn paint(&mut self, list: &DrawList, to_pixels: Affine2) {
        forget_unused(&mut self.figures);
        forget_unused(&mut self.images);
        host::clear(bits(Some(list.background)) | 0xff);
        for item in &list.items {
            let (frame, fill) = (to_pixels * item.pose, bits(item.fill));
            let (stroke, width) = item.stroke.map_or((0, 0.0), |stroke| (bits(Some(stroke.color)), stroke.width));
            let draw =
                |path, frame: Affine2, fill| host::draw_path(path, frame.to_cols_array().as_ptr(), fill, stroke, width);
            match &*item.figure {
                &Figure::Circle { center, radius } => {
                    draw(0, frame * Affine2::from_scale_angle_translation(Vec2::splat(radius), 0.0, center), fill);
                }
                Figure::Area(_) => draw(self.path(&item.figure), frame, fill),
                Figure::Line { .. } => draw(self.path(&item.figure), frame, 0),
                &Figure::Dot { center, radius } => {
                    let center = frame.transform_point2(center);
                    host::draw_dot(center.x, center.y, radius, fill);
                }
                Figure::Quad(quad) => {
                    let send =
                        |id| host::add_image(id, quad.image.pixels().as_ptr(), quad.image.width(), quad.image.height());
                    let image = id_of(&mut self.images, &quad.image, send);
                    let region = quad.region.map(|pixels| pixels as f32);
                    let layout = [&frame.to_cols_array()[..], &region, &quad.tiling.to_array()].concat();
                    let clip = quad.clip.as_ref().map_or(0, |clip| self.path(clip));
                    host::draw_image(image, layout.as_ptr(), fill, quad.smooth.into(), clip);
                }
            }
        }
    }
}
