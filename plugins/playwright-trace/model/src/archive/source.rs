//! Where bytes come from.

use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::rc::Rc;

/// A file that can be read in ranges.
pub trait Source {
    fn size(&self) -> u64;
    /// Fewer bytes than asked for means the end of the file.
    fn read_at(&self, offset: u64, length: u32) -> io::Result<Vec<u8>>;
}

/// A folder whose files can be opened by relative path.
pub trait Folder {
    fn open(&self, path: &str) -> io::Result<Rc<dyn Source>>;
}

impl Source for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, length: u32) -> io::Result<Vec<u8>> {
        let rest = &self[offset.min(self.size()) as usize..];
        Ok(rest[..rest.len().min(length as usize)].to_vec())
    }
}

const BLOCK: u64 = 128 * 1024;

/// Reads a source in aligned blocks, which stay useful across the seeks of a zip reader.
pub(super) struct Cursor {
    source: Rc<dyn Source>,
    position: u64,
    block_start: Option<u64>,
    block: Vec<u8>,
}

impl Cursor {
    pub fn new(source: Rc<dyn Source>, position: u64) -> Self {
        Self { source, position, block_start: None, block: Vec::new() }
    }

    pub fn position(&self) -> u64 {
        self.position
    }
}

impl BufRead for Cursor {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let start = self.position - self.position % BLOCK;
        if self.block_start != Some(start) {
            self.block = self.source.read_at(start, BLOCK as u32)?;
            self.block_start = Some(start);
        }
        Ok(self.block.get((self.position - start) as usize..).unwrap_or_default())
    }

    fn consume(&mut self, amount: usize) {
        self.position += amount as u64;
    }
}

impl Read for Cursor {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(out)?;
        self.consume(amount);
        Ok(amount)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.source.size().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
