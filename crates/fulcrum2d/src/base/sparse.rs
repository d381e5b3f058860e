//! A map for what few objects have.

/// Values in the order of their keys. Unlike the standard maps it is cloned into the room that it has, as snapshots need.
#[derive(Debug)]
pub(crate) struct Sparse<K, V = ()>(Vec<(K, V)>);

impl<K, V> Default for Sparse<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Copy, V: Copy> Clone for Sparse<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<K: Copy + Ord, V: Copy> Sparse<K, V> {
    pub fn entries(&self) -> &[(K, V)] {
        &self.0
    }

    /// The entries from a key on.
    #[inline]
    pub fn onward(&self, key: K) -> &[(K, V)] {
        &self.0[self.0.partition_point(|entry| entry.0 < key)..]
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<V> {
        self.onward(key).first().filter(|entry| entry.0 == key).map(|entry| entry.1)
    }

    /// Gives a key a value, or with `None` takes it out.
    pub fn set(&mut self, key: K, value: Option<V>) {
        match (self.0.binary_search_by_key(&key, |entry| entry.0), value) {
            (Ok(at), Some(value)) => self.0[at].1 = value,
            (Ok(at), None) => drop(self.0.remove(at)),
            (Err(at), Some(value)) => self.0.insert(at, (key, value)),
            (Err(_), None) => {}
        }
    }
}

/// A set of items for each owner, where few have any.
#[derive(Debug, Default)]
pub(crate) struct Holdings<Owner = u32>(Sparse<(Owner, u32)>);

impl<Owner: Copy> Clone for Holdings<Owner> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<Owner: Copy + Ord> Holdings<Owner> {
    pub fn is_empty(&self) -> bool {
        self.0.entries().is_empty()
    }

    /// In rising order.
    pub fn of(&self, owner: Owner) -> impl Iterator<Item = u32> + '_ {
        self.0.onward((owner, 0)).iter().map_while(move |&((own, item), ())| (own == owner).then_some(item))
    }

    pub fn first(&self, owner: Owner) -> Option<u32> {
        self.of(owner).next()
    }

    pub fn set(&mut self, owner: Owner, item: u32, holds: bool) {
        self.0.set((owner, item), holds.then_some(()));
    }
}
