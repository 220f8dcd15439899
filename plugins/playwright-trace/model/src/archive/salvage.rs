//! Finding the entries of a zip that lost its central directory.

use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::rc::Rc;

use flate2::bufread::DeflateDecoder;

use super::source::{Cursor, Source};
use crate::{Error, Result, limits};

pub(super) const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const HAS_DESCRIPTOR: u16 = 1 << 3;
const DEFLATE: u16 = 8;
/// A data descriptor with its signature and 64-bit sizes.
const LONGEST_DESCRIPTOR: u64 = 24;

/// Where an entry's data lies.
#[derive(Clone, Copy)]
pub(super) struct Span {
    start: u64,
    deflated: bool,
    /// Inflated bytes.
    pub size: u64,
    /// Whether the entry ends as it should.
    pub whole: bool,
}

impl Span {
    pub fn reader(self, source: Rc<dyn Source>) -> Box<dyn Read> {
        let cursor = Cursor::new(source, self.start);
        if self.deflated { Box::new(DeflateDecoder::new(cursor)) } else { Box::new(cursor) }
    }
}

/// Walks the local headers for as long as they can be followed.
pub(super) fn entries(source: &Rc<dyn Source>) -> Result<Vec<(String, Span)>> {
    let mut cursor = Cursor::new(source.clone(), 0);
    let mut found = Vec::new();
    let mut inflated = 0;
    while let Some((name, span)) = next_entry(&mut cursor, limits::INFLATED_BYTES - inflated + 1)? {
        // Pictures hardly deflate and cost nothing to pass, so only growth counts against the limit.
        inflated += span.size.saturating_sub(cursor.position() - span.start);
        if inflated > limits::INFLATED_BYTES || span.size > limits::INFLATED_BYTES - inflated {
            return Err(Error::over_bytes("contents", limits::INFLATED_BYTES));
        }
        if found.len() == limits::ENTRIES {
            return Err(Error::too_many_entries());
        }
        found.push((name, span));
        if !span.whole {
            break;
        }
    }
    Ok(found)
}

fn next_entry(cursor: &mut Cursor, most: u64) -> io::Result<Option<(String, Span)>> {
    let from = cursor.position();
    let ahead = read_up_to(cursor, LONGEST_DESCRIPTOR + LOCAL_HEADER.len() as u64)?;
    let Some(gap) = memchr::memmem::find(&ahead, LOCAL_HEADER) else { return Ok(None) };
    cursor.seek(SeekFrom::Start(from + gap as u64))?;

    let Ok(header) = <[u8; 30]>::try_from(read_up_to(cursor, 30)?) else { return Ok(None) };
    let short = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
    let name = String::from_utf8_lossy(&read_up_to(cursor, short(26).into())?).into_owned();
    let start = cursor.seek(SeekFrom::Current(short(28).into()))?;

    let deflated = short(8) == DEFLATE;
    let (size, whole) = if deflated {
        let mut decoder = DeflateDecoder::new(&mut *cursor);
        let ended = io::copy(&mut (&mut decoder).take(most), &mut io::sink()).is_ok();
        (decoder.total_out(), ended)
    } else if short(6) & HAS_DESCRIPTOR == 0 {
        let declared = u64::from(short(18)) | u64::from(short(20)) << 16;
        let size = io::copy(&mut cursor.take(declared), &mut io::sink())?;
        (size, size == declared)
    } else {
        stored_size(cursor, start)?
    };
    Ok(Some((name, Span { start, deflated, size, whole })))
}

/// A stored entry of undeclared size ends at the descriptor that gives its own distance from the start.
fn stored_size(cursor: &mut Cursor, start: u64) -> io::Result<(u64, bool)> {
    while cursor.skip_until(b'P')? > 0 {
        let after = cursor.position();
        let size = after - 1 - start;
        let rest = read_up_to(cursor, 11)?;
        if rest.starts_with(b"K\x07\x08") && rest.ends_with(&(size as u32).to_le_bytes()) {
            return Ok((size, true));
        }
        cursor.seek(SeekFrom::Start(after))?;
    }
    Ok((cursor.position() - start, false))
}

fn read_up_to(cursor: &mut Cursor, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    cursor.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
