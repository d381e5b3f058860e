//! Placing figures on the screen, into a few large meshes.

use egui::epaint::{Vertex, WHITE_UV};
use egui::{Color32, Mesh, Rect, TextureId, Vec2 as Size};
use glam::{Affine2, Vec2};

use super::flat::Flat;
use super::{point, vector};

const CLEAR: Color32 = Color32::TRANSPARENT;
/// How far the strip along an edge may reach at a sharp corner, in multiples of its width.
const MITER_LIMIT: f32 = 2.0;

/// The most vertices of a speck, and how far they may lie from its center, in points.
const SPECK_VERTICES: usize = 8;
const SPECK_RADIUS: f32 = 14.0;

#[derive(Clone, Copy)]
pub struct Ink {
    pub fill: Option<Color32>,
    /// Its color, and its width in points.
    pub stroke: Option<(Color32, f32)>,
}

#[derive(Default)]
pub struct Batch {
    done: Vec<Mesh>,
    mesh: Mesh,
    /// The size of a pixel, in points.
    pixel: f32,
    clip_center: Vec2,
    clip_half_size: Vec2,
    /// How many vertices and indices the last frame's first mesh had.
    last_size: (usize, usize),
    /// Of the figure being added: its points on the screen, and its edges' outward normals.
    points: Vec<Vec2>,
    normals: Vec<Vec2>,
}

impl Batch {
    pub fn start(&mut self, pixel: f32, clip: Rect) {
        self.pixel = pixel;
        self.clip_center = vector(clip.center());
        self.clip_half_size = vector(clip.max) - self.clip_center;
        self.mesh.reserve_vertices(self.last_size.0);
        self.mesh.indices.reserve(self.last_size.1);
    }

    pub fn finish(&mut self) -> Vec<Mesh> {
        self.flush();
        self.last_size = self.done.first().map_or((0, 0), |mesh| (mesh.vertices.len(), mesh.indices.len()));
        std::mem::take(&mut self.done)
    }

    /// Whether a box in the frame of `pose` reaches the screen. One that is not finite does not.
    pub fn shows(&self, pose: Affine2, center: Vec2, half_size: Vec2, ink: Ink) -> bool {
        let margin = MITER_LIMIT * (ink.stroke.map_or(0.0, |(_, width)| width) + self.pixel);
        let reach = pose.matrix2.abs() * half_size + margin;
        let gap = (pose.transform_point2(center) - self.clip_center).abs() - self.clip_half_size;
        reach.is_finite() && gap.cmplt(reach).all()
    }

    pub fn pixels_per_unit(&self, pose: Affine2) -> f32 {
        pose.x_axis.length_squared().max(pose.y_axis.length_squared()).sqrt() / self.pixel
    }

    pub fn add(&mut self, flat: &Flat, pose: Affine2, ink: Ink) {
        let fill = ink.fill.filter(|_| !flat.triangles.is_empty());
        if fill.is_none() && ink.stroke.is_none() {
            return;
        }
        self.use_texture(TextureId::default());
        self.place(flat, pose);
        let pixel = self.pixel;
        match (fill, ink.stroke) {
            // The usual body: one strip goes from the fill through the stroke to nothing.
            (Some(fill), Some((color, width))) if width <= pixel => {
                let edge = fill.gamma_multiply(0.5).blend(color.gamma_multiply(width / pixel));
                return self.strips(flat, true, [(-pixel, fill), (0.0, edge), (pixel, CLEAR)]);
            }
            (Some(fill), _) => self.strips(flat, true, [(-pixel / 2.0, fill), (pixel / 2.0, CLEAR)]),
            (None, _) => {}
        }
        match ink.stroke {
            Some((color, width)) if width <= pixel => {
                self.strips(flat, false, [(-pixel, CLEAR), (0.0, color.gamma_multiply(width / pixel)), (pixel, CLEAR)]);
            }
            Some((color, width)) => {
                let (inner, outer) = ((width - pixel) / 2.0, (width + pixel) / 2.0);
                self.strips(flat, false, [(-outer, CLEAR), (-inner, color), (inner, color), (outer, CLEAR)]);
            }
            None => {}
        }
    }

    /// Adds a small, filled ring as one fan that shades from the fill to the stroke, with a quarter of
    /// the usual triangles and no smoothing. Returns whether the ring was such, and so is dealt with.
    pub fn add_speck(&mut self, ring: &[Vec2], pose: Affine2, ink: Ink) -> bool {
        let (count @ 3..=SPECK_VERTICES, Some(fill)) = (ring.len(), ink.fill) else { return false };
        let middle = ring.iter().sum::<Vec2>() / count as f32;
        let mut arms = [Vec2::ZERO; SPECK_VERTICES];
        let mut last = ring[count - 1] - middle;
        for (arm, &corner) in arms.iter_mut().zip(ring) {
            *arm = pose.matrix2 * (corner - middle);
            // A fan covers the ring only if the middle sees every edge from inside.
            if !(last.perp_dot(corner - middle) > 0.0 && arm.length_squared() <= SPECK_RADIUS * SPECK_RADIUS) {
                return false;
            }
            last = corner - middle;
        }
        let center = pose.transform_point2(middle);
        if ((center - self.clip_center).abs() - self.clip_half_size).cmplt(Vec2::splat(SPECK_RADIUS)).all() {
            self.use_texture(TextureId::default());
            let rim = ink.stroke.map_or(fill, |(color, _)| fill.lerp_to_gamma(color, 0.7));
            let Mesh { vertices, indices, .. } = &mut self.mesh;
            let (hub, count) = (vertices.len() as u32, count as u32);
            vertices.push(Vertex { pos: point(center), uv: WHITE_UV, color: fill });
            for (index, &arm) in (1..=count).zip(&arms) {
                vertices.push(Vertex { pos: point(center + arm), uv: WHITE_UV, color: rim });
                indices.extend_from_slice(&[hub, hub + index, hub + if index == count { 1 } else { index + 1 }]);
            }
        }
        true
    }

    /// Covers `square`, or what is left of it if it is `clipped`, with the part `uv` of a texture.
    pub fn add_image(
        &mut self,
        square: &Flat,
        pose: Affine2,
        (texture, uv): (TextureId, Rect),
        tint: Color32,
        clipped: bool,
    ) {
        self.use_texture(texture);
        self.place(square, pose);
        let first = self.mesh.vertices.len();
        // Upright images keep hard edges, so that tiles meet without a seam.
        let is_upright = pose.x_axis.abs().min_element() < 1e-4 * pose.x_axis.abs().max_element();
        let layers = if is_upright && !clipped {
            self.strips(square, true, [(0.0, tint)]);
            1
        } else {
            self.strips(square, true, [(-self.pixel / 2.0, tint), (self.pixel / 2.0, CLEAR)]);
            2
        };
        for (vertices, corner) in self.mesh.vertices[first..].chunks_mut(layers).zip(&square.points) {
            let uv = uv.center() + uv.size() * Size::new(corner.x, -corner.y);
            vertices.iter_mut().for_each(|vertex| vertex.uv = uv);
        }
    }

    fn place(&mut self, flat: &Flat, pose: Affine2) {
        self.points.clear();
        self.points.extend(flat.points.iter().map(|&point| pose.transform_point2(point)));
        let outward = -pose.matrix2.determinant().signum();
        let along = |&[from, to]: &[u32; 2]| self.points[to as usize] - self.points[from as usize];
        self.normals.clear();
        self.normals.extend(flat.edges.iter().map(|edge| outward * along(edge).normalize_or_zero().perp()));
    }

    /// Copies the boundary at each of the layers' distances outward, and joins the copies by strips.
    /// If `filled`, the first copy also carries the figure's triangles.
    fn strips<const N: usize>(&mut self, flat: &Flat, filled: bool, layers: [(f32, Color32); N]) {
        let Mesh { vertices, indices, .. } = &mut self.mesh;
        let first = vertices.len() as u32;
        for (&center, &[arriving, leaving]) in self.points.iter().zip(&flat.corners) {
            let mean = self.normals[arriving as usize].midpoint(self.normals[leaving as usize]);
            let miter = mean / mean.length_squared().max(1.0 / (MITER_LIMIT * MITER_LIMIT));
            let vertex = |(distance, color)| Vertex { pos: point(center + distance * miter), uv: WHITE_UV, color };
            vertices.extend_from_slice(&layers.map(vertex));
        }
        let index = |point: u32| first + point * N as u32;
        if filled {
            indices.extend(flat.triangles.iter().map(|&point| index(point)));
        }
        for &[from, to] in &flat.edges {
            for layer in 1..N as u32 {
                let (a, b) = (index(from) + layer, index(to) + layer);
                indices.extend_from_slice(&[a - 1, b - 1, b, a - 1, b, a]);
            }
        }
    }

    fn use_texture(&mut self, texture: TextureId) {
        if self.mesh.texture_id != texture {
            self.flush();
            self.mesh.texture_id = texture;
        }
    }

    fn flush(&mut self) {
        if !self.mesh.is_empty() {
            self.done.push(std::mem::take(&mut self.mesh));
        }
    }
}
