//! Shapes of many hulls.

use std::sync::{Arc, OnceLock};

use glam::Vec2;

use super::hull::{corners_of, heading};
use super::mesh::Boundary;
use super::page::{PAGE, Page};
use super::tree::{PartTree, Trees};
use super::{Corner, Depth, Moments, Rim, Shape};
use crate::base::each::Each;
use crate::base::math::{Pose, nearest_on_segment};
use crate::base::wide::Real;

/// The most corners in a piece of an outline.
pub(crate) const PIECE_CORNERS: usize = 8;

/// What a compound's parts make up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Form {
    /// A solid, whose parts share whole edges. See [`mesh`](super::mesh).
    #[default]
    Solid,
    /// A polyline. Each part is one of its segments.
    Line { one_sided: bool },
}

/// All but the pages and the thickness follows from those, so a compound that was cut goes on as its saved copy would.
#[derive(Debug, Default)]
pub(crate) struct Compound {
    pub(super) pages: Vec<Arc<Page>>,
    /// Over the pages' trees, for each [`Depth`]. They are empty if there is only one page.
    tops: [PartTree; 2],
    pub form: Form,
    pub thickness: f32,
    /// Of the cores, at unit density.
    pub(super) moments: Moments,
    /// It is traced when it is first asked for, since that visits every part.
    pub(super) boundary: OnceLock<Boundary>,
}

impl Compound {
    /// One that is yet to be [finished](Compound::finish). `part` is called with each number from zero up to `count`.
    pub(super) fn of(form: Form, count: usize, part: &mut dyn FnMut(usize, &mut Page)) -> Self {
        let page = |first: usize| {
            let mut page = Page::new(0);
            (first..count.min(first + PAGE as usize)).for_each(|index| part(index, &mut page));
            page.corners.shrink_to_fit();
            page.rims.shrink_to_fit();
            page.twins.shrink_to_fit();
            Arc::new(page)
        };
        Self { pages: (0..count).step_by(PAGE as usize).map(page).collect(), form, ..Self::default() }
    }

    /// Indexes the pages that have changed, and makes a shape of it. The thickness is worked out unless it is given.
    pub(super) fn finish(mut self, changed: &dyn Fn(u32) -> bool, thickness: Option<f32>) -> Shape {
        let mut perimeter = 0.0;
        for (page, index) in self.pages.iter_mut().zip(0..) {
            if changed(index) {
                Arc::make_mut(page).index_parts(index * PAGE);
            }
            (self.moments, perimeter) = (self.moments + page.moments, perimeter + page.perimeter);
        }
        if self.pages.len() > 1 {
            self.tops = [Depth::Solid, Depth::Skin]
                .each(|depth| PartTree::of_pages(&mut self.pages.iter().map(|page| page.tree_for(depth))));
        }
        // Area over perimeter is half the width of a strip, whatever the strip's course.
        self.thickness = thickness.unwrap_or(((self.moments.area() / perimeter) as f32).floored(0.0));
        Shape { corners: Arc::default(), radius: 0.0, compound: Some(Arc::new(self)) }
    }

    #[inline(always)]
    pub(super) fn page(&self, part: u32) -> &Page {
        &self.pages[(part / PAGE) as usize]
    }

    #[inline(always)]
    pub fn corners(&self, part: u32) -> &[Corner] {
        let page = self.page(part);
        &page.corners[page.range(part)]
    }

    /// What is exposed of each corner of a part.
    #[inline(always)]
    pub fn rims(&self, part: u32) -> &[Rim] {
        let page = self.page(part);
        &page.rims[page.range(part)]
    }

    /// One more than the highest number that a part may have. A cut leaves some of the numbers vacant.
    pub fn slots(&self) -> u32 {
        self.pages.last().map_or(0, |last| (self.pages.len() as u32 - 1) * PAGE + u32::from(last.len))
    }

    #[inline(always)]
    pub(crate) fn trees(&self, depth: Depth) -> Trees<'_> {
        let top = if let [only] = &self.pages[..] { only.tree_for(depth) } else { &self.tops[depth as usize] };
        top.over(&self.pages, depth)
    }

    /// This compound at a pose.
    pub(super) fn placed(&self, pose: Pose) -> Shape {
        let page = |page: &Arc<Page>| {
            let mut page = Page::clone(page);
            page.corners.iter_mut().for_each(|corner| *corner = corner.placed(pose));
            page.rims.iter_mut().for_each(|rim| *rim = rim.turned(pose.rotation));
            Arc::new(page)
        };
        let boundary = self.boundary.get().map_or_else(OnceLock::new, |boundary| boundary.placed(pose).into());
        Self { pages: self.pages.iter().map(page).collect(), form: self.form, boundary, ..Self::default() }
            .finish(&|_| true, Some(self.thickness))
    }
}

/// A compound as it was saved: the sizes of its parts, their corners and rims end to end, and a solid's rings.
pub(crate) fn assemble(
    form: Form,
    sizes: &[u8],
    (mut corners, mut rims): (&[Corner], &[Rim]),
    rings: &[Vec<Vec2>],
    thickness: f32,
) -> Shape {
    let mut compound = Compound::of(form, sizes.len(), &mut |part, page| {
        let size = ..usize::from(sizes[part]);
        page.push(corners.split_off(size).unwrap_or_default(), rims.split_off(size).unwrap_or_default(), &[]);
    });
    if form == Form::Solid {
        compound.link_hidden_edges();
        compound.trace_as(rings);
    }
    compound.finish(&|_| true, Some(thickness))
}

/// A polyline through distinct points.
pub(super) fn line(points: Vec<Vec2>, closed: bool, one_sided: bool) -> Shape {
    let n = points.len();
    let point = |i: usize| (closed || (n..2 * n).contains(&i)).then(|| points[i % n]);
    let rim = |here: Vec2, other: Vec2, beyond: Option<Vec2>| {
        let mut rim = Rim { open: Rim::WHOLE_EDGE, wedge: Some([heading(here, other); 2]) };
        beyond.into_iter().for_each(|beyond| rim.cover(heading(here, beyond)));
        rim
    };
    let mut segment = |i: usize, page: &mut Page| {
        let (start, end) = (points[i], points[(i + 1) % n]);
        let rims = [rim(start, end, point(n + i - 1)), rim(end, start, point(n + i + 2))];
        page.push(&corners_of(&[start, end]).collect::<arrayvec::ArrayVec<_, 2>>(), &rims, &[]);
    };
    Compound::of(Form::Line { one_sided }, n - usize::from(!closed), &mut segment).finish(&|_| true, Some(0.0))
}

impl Shape {
    /// The compound of an outline, or of a polygon large enough to be kept as one.
    pub(crate) fn mesh(&self) -> Option<&Compound> {
        self.compound.as_deref().filter(|compound| compound.form == Form::Solid)
    }

    /// The normal of the side that collides, if the part belongs to a one-sided polyline.
    pub(crate) fn front_of(&self, part: u32) -> Option<Vec2> {
        let one_sided = self.compound.as_ref()?.form == Form::Line { one_sided: true };
        one_sided.then(|| self.part(part).corners[1].normal)
    }

    /// What is exposed of each corner of a part, if it is a compound.
    #[inline(always)]
    pub(crate) fn rims(&self, part: u32) -> Option<&[Rim]> {
        self.compound.as_ref().map(|compound| compound.rims(part))
    }

    /// The point of a compound's core boundary that is nearest to `point`, with its edge's normal.
    pub(crate) fn nearest_boundary(&self, point: Vec2) -> Option<Corner> {
        let compound = self.compound.as_ref()?;
        let (mut best, mut distance) = (None, f32::MAX);
        compound.trees(Depth::Solid).search(
            |bounds| bounds.distance_to(point),
            |part| {
                let hull = self.part(part);
                for (i, rim) in compound.rims(part).iter().enumerate() {
                    let nearest = nearest_on_segment(hull.corners[i].point, hull.edge_end(i), point);
                    if rim.has_open_edge() && nearest.distance(point) < distance {
                        distance = nearest.distance(point);
                        best = Some(Corner { point: nearest, normal: hull.corners[i].normal });
                    }
                }
                distance
            },
        );
        best
    }
}
