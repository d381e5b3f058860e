//! A table that is cheap to copy, because copies share what neither has changed.

use std::sync::Arc;

const PAGE: usize = 16;

/// Optional values at small indices. A clone costs one pointer for each page, and the first write
/// to a page that is shared copies that page alone.
#[derive(Clone, Debug)]
pub(crate) struct Paged<T> {
    pages: Vec<Arc<[Option<T>; PAGE]>>,
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self { pages: Vec::new() }
    }
}

impl<T: Clone> Paged<T> {
    pub fn get(&self, index: usize) -> Option<&T> {
        self.pages.get(index / PAGE)?[index % PAGE].as_ref()
    }

    pub fn slot(&mut self, index: usize) -> &mut Option<T> {
        if self.pages.len() <= index / PAGE {
            self.pages.resize(index / PAGE + 1, Arc::default());
        }
        &mut Arc::make_mut(&mut self.pages[index / PAGE])[index % PAGE]
    }

    /// The bytes that a clone taken now will keep alive and no earlier clone does, without
    /// anything that the values point to.
    pub fn unshared_bytes(&self) -> usize {
        let own = self.pages.iter().filter(|page| Arc::strong_count(page) == 1).count();
        size_of_val(&self.pages[..]) + own * size_of::<[Option<T>; PAGE]>()
    }
}
