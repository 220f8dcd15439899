//! Named entries, whether they lie in a zip, in what is left of one, or in a folder.

mod identify;
mod salvage;
mod source;
mod writer;

use std::cell::RefCell;
use std::io::Read;
use std::rc::Rc;

use memchr::memmem;
use zip::ZipArchive;

use self::source::Cursor;
pub use self::source::{Folder, Source};
pub use self::writer::ArchiveWriter;
use crate::{Error, Result, limits};

const END_RECORD: &[u8] = b"PK\x05\x06";
const END_RECORD_64: &[u8] = b"PK\x06\x06";
/// The end records, and the longest comment that can follow them.
const TAIL_BYTES: u32 = 66_000;

pub struct Archive {
    store: Store,
    /// Sorted by name.
    entries: Vec<(String, Location)>,
}

enum Store {
    Zip(RefCell<ZipArchive<Cursor>>),
    Salvaged(Rc<dyn Source>),
    Folder(Rc<dyn Folder>),
}

enum Location {
    Index(usize),
    Span(salvage::Span),
    Path,
}

impl Archive {
    /// Opens a zip, even one that was cut short.
    pub fn from_zip(source: Rc<dyn Source>) -> Result<Self> {
        let head = source.read_at(0, 1024)?;
        if !head.starts_with(b"PK") {
            return Err(Error::NotATrace(format!("is not a zip but {}", identify::identify(&head))));
        }
        if let Some(zip) = read_directory(&source)? {
            let entries = zip.file_names().enumerate().map(|(at, name)| (name.to_owned(), Location::Index(at)));
            let entries = entries.collect();
            return Ok(Self::new(Store::Zip(RefCell::new(zip)), entries));
        }
        let entries = salvage::entries(&source)?.into_iter().map(|(name, span)| (name, Location::Span(span)));
        Ok(Self::new(Store::Salvaged(source), entries.collect()))
    }

    /// Opens a folder, given the relative paths of its files.
    pub fn from_folder(folder: Rc<dyn Folder>, paths: Vec<String>) -> Result<Self> {
        if paths.len() > limits::ENTRIES {
            return Err(Error::too_many_entries());
        }
        Ok(Self::new(Store::Folder(folder), paths.into_iter().map(|path| (path, Location::Path)).collect()))
    }

    fn new(store: Store, mut entries: Vec<(String, Location)>) -> Self {
        for (name, location) in &mut entries {
            // Some Windows archivers write backslashes.
            if name.contains('\\') && !matches!(location, Location::Path) {
                *name = name.replace('\\', "/");
            }
        }
        entries.retain(|(name, _)| {
            !name.ends_with('/') && !name.starts_with("__MACOSX/") && !crate::url::file_name(name).starts_with("._")
        });
        entries.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
        entries.dedup_by(|(one, _), (other, _)| one == other);
        Self { store, entries }
    }

    /// Whether the zip had lost its directory, so that entries may be missing.
    pub fn is_cut_short(&self) -> bool {
        matches!(self.store, Store::Salvaged(_))
    }

    /// The names that begin with a prefix, in order.
    pub fn names<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let first = self.entries.partition_point(|(name, _)| name.as_str() < prefix);
        self.entries[first..].iter().map(|(name, _)| name.as_str()).take_while(move |name| name.starts_with(prefix))
    }

    /// Whether the entry is there, and did not lose its end.
    pub fn has_whole(&self, name: &str) -> bool {
        self.locate(name).is_some_and(|location| !matches!(location, Location::Span(span) if !span.whole))
    }

    /// The folders that hold a trace's event files, each empty or ending in a slash.
    pub fn trace_roots(&self) -> Vec<&str> {
        let mut roots: Vec<_> = (self.names("").filter(|name| name.ends_with(".trace")))
            .map(|name| &name[..name.rfind('/').map_or(0, |slash| slash + 1)])
            .filter(|root| !root.ends_with("resources/") && !root.ends_with("attachments/"))
            .collect();
        roots.sort_unstable();
        roots.dedup();
        roots
    }

    /// Opens a zip that is an entry of this archive.
    pub fn open_inner(&self, name: &str) -> Result<Self> {
        match &self.store {
            Store::Folder(folder) => Self::from_zip(folder.open(name)?),
            _ => Self::from_zip(Rc::new(self.read(name, limits::INFLATED_BYTES)?)),
        }
    }

    /// A whole entry of at most `limit` bytes.
    pub fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.stream(name, &mut |reader, size| {
            if size > limit {
                return Err(Error::over_bytes(&format!("an entry ({name})"), limit));
            }
            bytes.reserve_exact(size as usize);
            Ok(reader.read_to_end(&mut bytes).map(drop)?)
        })?;
        Ok(bytes)
    }

    /// Gives `consume` an entry's reader and its declared size, past which the reader fails.
    pub fn stream(&self, name: &str, consume: &mut dyn FnMut(&mut dyn Read, u64) -> Result<()>) -> Result<()> {
        match (&self.store, self.locate(name)) {
            (Store::Zip(zip), Some(Location::Index(index))) => {
                let mut zip = zip.borrow_mut();
                let entry = zip.by_index(*index)?;
                let size = entry.size();
                consume(&mut Declared { inner: entry, left: size }, size)
            }
            (Store::Salvaged(source), Some(Location::Span(span))) => {
                consume(&mut span.reader(source.clone()).take(span.size), span.size)
            }
            (Store::Folder(folder), Some(Location::Path)) => {
                let file = folder.open(name)?;
                let size = file.size();
                consume(&mut Cursor::new(file, 0).take(size), size)
            }
            _ => Err(Error::Damaged(format!("lacks its entry {name}"))),
        }
    }

    fn locate(&self, name: &str) -> Option<&Location> {
        let found = self.entries.binary_search_by(|(entry, _)| entry.as_str().cmp(name));
        found.ok().map(|at| &self.entries[at].1)
    }
}

/// The zip's own directory, if it has one. Its count is checked first, because reading it is what takes time.
fn read_directory(source: &Rc<dyn Source>) -> Result<Option<ZipArchive<Cursor>>> {
    let tail = source.read_at(source.size().saturating_sub(TAIL_BYTES.into()), TAIL_BYTES)?;
    let Some(end) = memmem::rfind(&tail, END_RECORD) else { return Ok(None) };
    let before_end = &tail[end.saturating_sub(76)..end];
    if let Some(count) = before_end.strip_prefix(END_RECORD_64).and_then(|record| record.get(28..)?.first_chunk())
        && u64::from_le_bytes(*count) > limits::ENTRIES as u64
    {
        return Err(Error::too_many_entries());
    }
    // A directory that does not describe the file from its start is that of a zip stored inside it.
    let zip = ZipArchive::new(Cursor::new(source.clone(), 0)).ok().filter(|zip| zip.offset() == 0);
    match zip {
        Some(zip) if zip.len() > limits::ENTRIES => Err(Error::too_many_entries()),
        zip => Ok(zip),
    }
}

/// Fails if an entry inflates past its declared size. Unlike `take`, it lets the entry check its CRC at the end.
struct Declared<R> {
    inner: R,
    left: u64,
}

impl<R: Read> Read for Declared<R> {
    fn read(&mut self, out: &mut [u8]) -> std::io::Result<usize> {
        let amount = self.inner.read(out)?;
        let too_long = || std::io::Error::new(std::io::ErrorKind::InvalidData, "an entry is longer than it declares");
        self.left = self.left.checked_sub(amount as u64).ok_or_else(too_long)?;
        Ok(amount)
    }
}
