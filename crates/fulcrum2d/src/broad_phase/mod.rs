//! The broad phase finds colliders that may meet.
//!
//! Each collider has a *proxy*: padded bounds around its predicted path for the coming step. Proxies
//! live in the leaves of trees that branch eight ways, so one comparison tests a whole node. They
//! change only when the collider leaves them, and only leaves that changed look for pairs.

mod bounds;
mod boxes;
mod build;
mod cast;
mod pairs;
mod register;
mod search;
mod tree;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use boxes::BoxBlock;
use glam::Vec2;
pub(crate) use pairs::Candidates;
use register::Register;
pub(crate) use tree::Proxy;
use tree::Tree;

use crate::base::math::Aabb;
use crate::base::saved::{carry, stored};
use crate::base::wide::{Block, prefetch_all};

/// The trees. Keeping them apart means that what rests is never refitted or rebuilt for what moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// A tree for each layer.
#[derive(Default)]
struct Trees {
    /// Snapshots share it until it changes.
    fixed: Arc<Tree>,
    others: [Tree; 3],
}

carry!(Trees { rebuilt: [fixed, others] });

impl Index<Layer> for Trees {
    type Output = Tree;

    #[inline(always)]
    fn index(&self, layer: Layer) -> &Tree {
        self.others.get((layer as usize).wrapping_sub(1)).unwrap_or(&self.fixed)
    }
}

impl IndexMut<Layer> for Trees {
    #[inline]
    fn index_mut(&mut self, layer: Layer) -> &mut Tree {
        self.others.get_mut((layer as usize).wrapping_sub(1)).unwrap_or_else(|| Arc::make_mut(&mut self.fixed))
    }
}

#[derive(Default)]
pub(crate) struct BroadPhase {
    trees: Trees,
    register: Register,

    items: Vec<build::Item>,
    proxies: Vec<Proxy>,
}

carry!(BroadPhase { rebuilt: [trees, register], scratch: [items, proxies] });

impl BroadPhase {
    pub fn insert(&mut self, layer: Layer, proxy: Proxy) {
        self.register.set_layer(proxy.collider, layer);
        self.trees[layer].insert(proxy, &mut self.register);
    }

    fn take(&mut self, collider: u32) -> Proxy {
        self.trees[self.register.layer(collider)].remove(self.register.spot(collider), &mut self.register)
    }

    pub fn remove(&mut self, collider: u32) {
        self.take(collider);
    }

    pub fn move_to(&mut self, collider: u32, layer: Layer) {
        let proxy = self.take(collider);
        self.insert(layer, proxy);
    }

    pub fn layer(&self, collider: u32) -> Layer {
        self.register.layer(collider)
    }

    /// How many proxies there are.
    pub fn len(&self) -> usize {
        Layer::ALL.iter().map(|&layer| self.trees[layer].len).sum()
    }

    /// How many proxies are in a collider's layer.
    pub fn layer_len(&self, collider: u32) -> usize {
        self.trees[self.register.layer(collider)].len
    }

    #[inline(always)]
    pub fn proxy(&self, collider: u32) -> Proxy {
        let spot = self.register.spot(collider);
        self.trees[self.register.layer(collider)].leaves[spot.leaf as usize].get(spot.lane as usize)
    }

    #[inline]
    pub fn bounds(&self, collider: u32) -> Aabb {
        self.proxy(collider).bounds
    }

    /// Makes the next search offer all of a collider's neighbors again, as after a change of filter.
    pub fn unsettle(&mut self, collider: u32) {
        self.trees[self.register.layer(collider)].unsettle(self.register.spot(collider));
    }

    /// Starts to fetch what every step reads.
    pub fn prefetch(&self) {
        let Tree { leaves, links, nodes, .. } = &self.trees[Layer::Awake];
        prefetch_all(links);
        prefetch_all(nodes);
        prefetch_all(leaves);
    }

    pub fn release_scratch(&mut self) {
        (self.items, self.proxies) = Default::default();
        Layer::ALL.iter().for_each(|&layer| self.trees[layer].leaves.shrink_to_fit());
    }

    pub fn shift(&mut self, origin: Vec2) {
        Layer::ALL.iter().for_each(|&layer| self.trees[layer].shift(origin));
    }
}
