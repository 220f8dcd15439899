//! The things that a pack holds during a call.

use std::collections::BTreeMap;

use wasmtime::component::Resource;

use crate::failure::{Failure, Result};

pub const MAX_OPEN: usize = 10_000;

/// Numbers are not reused, so a handle kept from an earlier call can never stand for something of this one.
pub struct Handles<T> {
    open: BTreeMap<u32, T>,
    last: u32,
}

impl<T> Default for Handles<T> {
    fn default() -> Self {
        Self { open: BTreeMap::new(), last: 0 }
    }
}

impl<T: 'static> Handles<T> {
    pub fn add(&mut self, value: T) -> Result<Resource<T>> {
        if self.open.len() >= MAX_OPEN {
            return Err(Failure::new("too-large", format!("a call can hold at most {MAX_OPEN} handles")));
        }
        self.last = self.last.wrapping_add(1);
        self.open.insert(self.last, value);
        Ok(Resource::new_own(self.last))
    }

    pub fn get(&self, handle: &Resource<T>) -> Result<&T> {
        self.open.get(&handle.rep()).ok_or_else(closed)
    }

    pub fn get_mut(&mut self, handle: &Resource<T>) -> Result<&mut T> {
        self.open.get_mut(&handle.rep()).ok_or_else(closed)
    }

    pub fn remove(&mut self, handle: &Resource<T>) -> Result<T> {
        self.open.remove(&handle.rep()).ok_or_else(closed)
    }

    pub fn clear(&mut self) {
        self.open.clear();
    }
}

fn closed() -> Failure {
    Failure::policy("the pack used a handle that is closed, or left from an earlier call")
}
