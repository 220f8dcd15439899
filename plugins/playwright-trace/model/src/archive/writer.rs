//! Writing a copy of a trace.

use std::io::Write;

use zip::ZipWriter;
use zip::write::{SimpleFileOptions, StreamWriter};

use super::{Archive, Location, Store};
use crate::Result;

/// Writes a zip front to back.
pub struct ArchiveWriter<W: Write>(ZipWriter<StreamWriter<W>>);

impl<W: Write> ArchiveWriter<W> {
    pub fn new(out: W) -> Self {
        Self(ZipWriter::new_stream(out))
    }

    /// Starts an entry, whose bytes go to the writer that this gives.
    pub fn entry(&mut self, name: &str) -> Result<&mut impl Write> {
        self.0.start_file(name, SimpleFileOptions::default())?;
        Ok(&mut self.0)
    }

    /// Copies an entry under a new name, without inflating it where that can be avoided.
    pub fn copy(&mut self, archive: &Archive, from: &str, name: &str) -> Result<()> {
        if let (Store::Zip(zip), Some(Location::Index(index))) = (&archive.store, archive.locate(from)) {
            return Ok(self.0.raw_copy_file_rename(zip.borrow_mut().by_index_raw(*index)?, name)?);
        }
        let out = self.entry(name)?;
        archive.stream(from, &mut |reader, _| Ok(std::io::copy(reader, out).map(drop)?))
    }

    pub fn finish(self) -> Result<W> {
        Ok(self.0.finish()?.into_inner())
    }
}
