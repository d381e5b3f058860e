//! A list that its copies share, for as long as they do not change it.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::arena::Slots;

const PAGE: usize = 32;

/// Changing an item first copies its page, if that is shared. The last page is filled up with defaults.
#[derive(Debug, Default)]
pub(crate) struct Pages<T> {
    pages: Vec<Arc<[T; PAGE]>>,
    len: usize,
}

impl<T> Clone for Pages<T> {
    fn clone(&self) -> Self {
        Self { pages: self.pages.clone(), len: self.len }
    }

    fn clone_from(&mut self, source: &Self) {
        self.pages.truncate(source.pages.len());
        let (known, new) = source.pages.split_at(self.pages.len());
        for (own, page) in self.pages.iter_mut().zip(known).filter(|(own, page)| !Arc::ptr_eq(own, page)) {
            *own = Arc::clone(page);
        }
        self.pages.extend_from_slice(new);
        self.len = source.len;
    }
}

impl<T> Index<usize> for Pages<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.pages[index / PAGE][index % PAGE]
    }
}

impl<T: Clone> IndexMut<usize> for Pages<T> {
    #[inline(never)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut Arc::make_mut(&mut self.pages[index / PAGE])[index % PAGE]
    }
}

impl<T: Clone + Default> Slots<T> for Pages<T> {
    fn append(&mut self, value: T) {
        let index = self.len;
        if index.is_multiple_of(PAGE) {
            self.pages.push(Arc::new(std::array::from_fn(|_| T::default())));
        }
        (self[index], self.len) = (value, index + 1);
    }
}
