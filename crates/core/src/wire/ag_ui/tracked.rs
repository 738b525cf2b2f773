//! A list that knows how much of it need not be stored again.

use std::ops::Deref;

pub(super) struct Tracked<T> {
    items: Vec<T>,
    unchanged: usize,
}

impl<T> Tracked<T> {
    /// How many items, from the first on, are as they were at the last call.
    pub fn checkpoint(&mut self) -> usize {
        std::mem::replace(&mut self.unchanged, self.items.len())
    }

    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.unchanged = self.unchanged.min(index);
        self.items.get_mut(index)
    }

    pub fn last_mut(&mut self) -> Option<&mut T> {
        self.get_mut(self.items.len().checked_sub(1)?)
    }

    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    pub fn pop(&mut self) -> Option<T> {
        self.last_mut()?;
        self.items.pop()
    }

    pub fn take(&mut self) -> Vec<T> {
        std::mem::take(self).items
    }
}

impl<T> From<Vec<T>> for Tracked<T> {
    fn from(items: Vec<T>) -> Self {
        Self {
            items,
            unchanged: 0,
        }
    }
}

impl<T> Default for Tracked<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> Deref for Tracked<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}
