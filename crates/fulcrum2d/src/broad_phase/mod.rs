//! The broad phase finds colliders that may meet.
//!
//! Each collider has a *proxy*: padded bounds around its predicted path for the coming step. Proxies
//! live in the leaves of trees that branch eight ways, so one comparison tests a whole node. They
//! change only when the collider leaves them, and only leaves that changed look for pairs.

mod bounds;
mod boxes;
mod build;
mod pairs;
mod search;
mod tree;

use boxes::BoxBlock;
use glam::Vec2;
pub(crate) use pairs::Candidates;
pub(crate) use tree::Proxy;
use tree::{Spot, Tree};

use crate::base::arena::Table;
use crate::base::math::Aabb;
use crate::base::saved::{carry, stored};
use crate::base::wide::Block;

/// The trees. Keeping them apart means that what rests is never refitted or rebuilt for what moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    Static,
    /// Kinematic bodies, and static ones that have been turned.
    Driven,
    Asleep,
    Awake,
}

stored!(enum Layer { 0 => Static, 1 => Driven, 2 => Asleep, 3 => Awake });

impl Layer {
    pub const ALL: &[Self] = &[Self::Static, Self::Driven, Self::Asleep, Self::Awake];
    pub const UNYIELDING: &[Self] = &[Self::Static, Self::Driven];
}

#[derive(Default)]
pub(crate) struct BroadPhase {
    trees: [Tree; 4],
    /// For each collider.
    layers: Table<Layer>,
    spots: Table<Spot>,

    items: Vec<build::Item>,
    proxies: Vec<Proxy>,
}

carry!(BroadPhase { rebuilt: [trees, layers, spots], scratch: [items, proxies] });

impl BroadPhase {
    pub fn insert(&mut self, layer: Layer, proxy: Proxy) {
        self.layers.put(proxy.collider, layer);
        self.trees[layer as usize].insert(proxy, &mut self.spots);
    }

    fn take(&mut self, collider: u32) -> Proxy {
        self.trees[self.layers[collider] as usize].remove(self.spots[collider], &mut self.spots)
    }

    pub fn remove(&mut self, collider: u32) {
        self.take(collider);
    }

    pub fn move_to(&mut self, collider: u32, layer: Layer) {
        let proxy = self.take(collider);
        self.insert(layer, proxy);
    }

    pub fn layer(&self, collider: u32) -> Layer {
        self.layers[collider]
    }

    #[inline(always)]
    pub fn proxy(&self, collider: u32) -> Proxy {
        let spot = self.spots[collider];
        self.trees[self.layers[collider] as usize].leaves[spot.leaf as usize].get(spot.lane as usize)
    }

    #[inline]
    pub fn bounds(&self, collider: u32) -> Aabb {
        self.proxy(collider).bounds
    }

    /// Makes the next search offer all of a collider's neighbors again, as after a change of filter.
    pub fn unsettle(&mut self, collider: u32) {
        self.trees[self.layers[collider] as usize].unsettle(self.spots[collider]);
    }

    pub fn release_scratch(&mut self) {
        (self.items, self.proxies) = Default::default();
        self.trees.iter_mut().for_each(|tree| tree.leaves.shrink_to_fit());
    }

    pub fn shift(&mut self, origin: Vec2) {
        self.trees.iter_mut().for_each(|tree| tree.shift(origin));
    }
}
