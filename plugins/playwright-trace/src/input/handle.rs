//! The host's files, as the model's sources.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use tabscope_sdk::files::Input;
use trace_model::{Folder, Source};

/// A file or folder that a cached trace keeps reading from. The host's handle lasts for one call, so each lends it anew.
#[derive(Default)]
pub struct Handle(RefCell<Option<Input>>);

/// Takes the host's handle back when the call is over.
pub struct Loan(Rc<Handle>);

impl Handle {
    pub fn lend(self: &Rc<Self>, input: Input) -> Loan {
        self.0.replace(Some(input));
        Loan(self.clone())
    }

    fn with<T>(&self, act: impl FnOnce(&Input) -> tabscope_sdk::Result<T>) -> io::Result<T> {
        act(self.0.borrow().as_ref().ok_or(io::ErrorKind::NotConnected)?).map_err(io::Error::other)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.0.0.take();
    }
}

impl Source for Handle {
    fn size(&self) -> u64 {
        self.with(|input| Ok(input.info().size)).unwrap_or_default()
    }

    fn read_at(&self, offset: u64, length: u32) -> io::Result<Vec<u8>> {
        self.with(|input| input.read_at(offset, length))
    }
}

impl Folder for Handle {
    fn open(&self, path: &str) -> io::Result<Rc<dyn Source>> {
        Ok(Rc::new(Self(RefCell::new(Some(self.with(|folder| folder.child(path))?)))))
    }
}
