//! The cracks of a shattered solid: the edges of a Voronoi diagram, whose sites lie thickest at the blow.

use std::f64::consts::TAU;

use glam::Vec2;

use crate::base::each::Each;
use crate::base::math::{Aabb, rotation_of};

/// The sites that are set around a local break. Their cells are what stays whole.
const GUARDS: u32 = 14;

/// How far from the blow the shards' sites may be, the guards are, and the cracks can reach, in radii of the break.
const SITE_RANGE: f32 = 0.85;
const GUARD_RANGE: [f32; 2] = [1.15, 1.3];
pub(crate) const CRACK_RANGE: f32 = 1.4;

/// The draws for each site, after which a solid that fills little of its bounds gets fewer shards.
const MAX_DRAWS: u32 = 256;

/// How a solid is to break.
#[derive(Clone, Copy)]
pub(crate) struct Blow {
    pub point: Vec2,
    /// How far it breaks around the point, unless all of it does.
    pub radius: Option<f32>,
    pub shards: u32,
    pub seed: u64,
    /// The least distance between two sites.
    pub spacing: f32,
}

pub(crate) struct Cracks {
    pub segments: Vec<[Vec2; 2]>,
    /// Those of the shards come first.
    sites: Vec<Vec2>,
    shards: usize,
}

/// A corner of a cell, and the site beyond the edge that leaves it.
type CellCorner = ([f64; 2], usize);

impl Cracks {
    /// For a solid that lies within some bounds, and has the points that `contains` says it has.
    pub fn new(blow: Blow, bounds: Aabb, contains: &dyn Fn(Vec2) -> bool) -> Self {
        let Blow { point, radius, shards, seed, spacing } = blow;
        let (mut rng, range) = (fastrand::Rng::with_seed(seed), radius.map_or(f32::MAX, |radius| SITE_RANGE * radius));
        let (min, max) = (bounds.min.max(point - range), bounds.max.min(point + range));
        let mut sites: Vec<Vec2> = Vec::new();
        for shard in 0..shards {
            let draws = (0..MAX_DRAWS).map(|_| min + (max - min) * Vec2::new(rng.f32(), rng.f32()));
            let is_apart = |site: Vec2| sites.iter().all(|other| other.distance(site) >= spacing);
            let fit = draws.filter(|&site| site.distance(point) <= range && is_apart(site) && contains(site));
            // Every other site is the nearest of four.
            let nearer = |a: Vec2, b: Vec2| if b.distance(point) < a.distance(point) { b } else { a };
            let site = fit.take(if shard % 2 == 0 { 4 } else { 1 }).reduce(nearer);
            sites.extend(site);
        }
        let shards = sites.len();
        for (guard, radius) in (0..GUARDS).filter_map(|guard| Some((guard, radius?))) {
            let way = rotation_of(TAU * (f64::from(guard) + 0.4 * rng.f64()) / f64::from(GUARDS));
            sites.push(point + way * radius * (GUARD_RANGE[0] + (GUARD_RANGE[1] - GUARD_RANGE[0]) * rng.f32()));
        }
        let mut cracks = Self { segments: Vec::new(), sites, shards };
        let frame = Aabb { min, max }.grown(radius.map_or(bounds.girth(), |radius| 4.0 * radius));
        (0..shards).for_each(|site| cracks.add_cell(site, frame));
        cracks
    }

    /// Adds the edges between a site's cell and those of later sites. They are found in `f64`, so that cells agree on
    /// their corners once those are rounded.
    fn add_cell(&mut self, site: usize, Aabb { min, max }: Aabb) {
        let widen = |point: Vec2| point.to_array().each(f64::from);
        let mut cell: Vec<CellCorner> =
            [min, max.with_y(min.y), max, min.with_y(max.y)].each(|it| (widen(it), site)).into();
        let own = widen(self.sites[site]);
        for (other, theirs) in self.sites.iter().map(|&it| widen(it)).enumerate().filter(|it| it.0 != site) {
            let beyond =
                |at: [f64; 2]| (0..2).map(|k| (at[k] - 0.5 * (own[k] + theirs[k])) * (theirs[k] - own[k])).sum::<f64>();
            if cell.iter().all(|corner| beyond(corner.0) <= 0.0) {
                continue;
            }
            let old = std::mem::take(&mut cell);
            for (i, &(from, neighbor)) in old.iter().enumerate() {
                let to = old[(i + 1) % old.len()].0;
                let (a, b) = (beyond(from), beyond(to));
                cell.extend((a <= 0.0).then_some((from, neighbor)));
                if (a <= 0.0) != (b <= 0.0) {
                    let crossing = [0, 1].each(|k| from[k] + (to[k] - from[k]) * (a / (a - b)));
                    cell.push((crossing, if a <= 0.0 { other } else { neighbor }));
                }
            }
        }
        for (i, &(from, _)) in cell.iter().enumerate().filter(|(_, corner)| corner.1 > site) {
            self.segments.push([from, cell[(i + 1) % cell.len()].0].each(|it| Vec2::from(it.each(|x| x as f32))));
        }
    }

    /// Whether a point is in a shard, and not in what stays whole.
    pub fn is_shard_at(&self, point: Vec2) -> bool {
        let nearest =
            |sites: &[Vec2]| sites.iter().map(|site| site.distance_squared(point)).fold(f32::INFINITY, f32::min);
        nearest(&self.sites[..self.shards]) < nearest(&self.sites[self.shards..])
    }
}
