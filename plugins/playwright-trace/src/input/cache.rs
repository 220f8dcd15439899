//! Parsed traces, kept between calls.

use std::cell::RefCell;
use std::rc::Rc;

use tabscope_sdk::files::{FileInfo, FolderEntry};

use super::Loaded;
use super::handle::Handle;

/// Past this, the traces that were used longest ago are dropped. The latest always stays.
const CACHE_BYTES: usize = 256 << 20;

/// Path, size and time of change; for a folder, also those of its files.
pub type Key = (FileInfo, Vec<FolderEntry>);

type Cached = (Key, Rc<Handle>, Rc<Loaded>);

thread_local! {
    /// Most lately used last.
    static CACHE: RefCell<Vec<Cached>> = const { RefCell::new(Vec::new()) };
}

/// Removes the trace at that path, and gives it if the file is unchanged.
pub fn take(key: &Key) -> Option<(Rc<Handle>, Rc<Loaded>)> {
    let (own, handle, loaded) = CACHE.with_borrow_mut(|cache| {
        cache.iter().position(|(own, ..)| own.0.path == key.0.path).map(|at| cache.remove(at))
    })?;
    (own == *key).then_some((handle, loaded))
}

pub fn put(key: Key, handle: Rc<Handle>, loaded: Rc<Loaded>) {
    CACHE.with_borrow_mut(|cache| {
        cache.push((key, handle, loaded));
        while cache.len() > 1 && cache.iter().map(|(.., loaded)| loaded.weight()).sum::<usize>() > CACHE_BYTES {
            cache.remove(0);
        }
    });
}
