//! Where each collider's proxy is.

use super::Layer;
use crate::base::arena::Table;
use crate::base::editions::{Editions, clone_by_editions};

/// Where a proxy is in its tree.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spot {
    pub leaf: u32,
    pub lane: u32,
}

/// By collider. Snapshots skip the runs of static ones that have stayed where they were.
#[derive(Default)]
pub(super) struct Register {
    layers: Table<Layer>,
    spots: Table<Spot>,
    editions: Editions,
}

clone_by_editions!(Register, [layers, spots], []);

impl Register {
    #[inline(always)]
    pub fn layer(&self, collider: u32) -> Layer {
        self.layers[collider]
    }

    #[inline(always)]
    pub fn spot(&self, collider: u32) -> Spot {
        self.spots[collider]
    }

    pub fn set_layer(&mut self, collider: u32, layer: Layer) {
        self.editions.revise(collider);
        self.layers.put(collider, layer);
        // Their trees are rebuilt often, and a new edition for each proxy would cost more than the copy.
        if layer != Layer::Static {
            self.editions.unfix(collider);
        }
    }

    #[inline]
    pub fn set_spot(&mut self, collider: u32, spot: Spot) {
        self.editions.revise(collider);
        self.spots.put(collider, spot);
    }
}
