//! Reading an entry a line at a time.

use std::io::Read;

use crate::{Error, Result, limits};

const CHUNK: usize = 256 * 1024;

/// Calls `each` with every line that is not blank, holding only one chunk and the line that crosses it.
pub fn for_each_line(reader: &mut dyn Read, size: u64, each: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
    let mut deliver = |line: &[u8]| match line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii() {
        [] => Ok(()),
        line => match std::str::from_utf8(line) {
            Ok(line) => each(line),
            Err(_) => each(&String::from_utf8_lossy(line)),
        },
    };
    let mut buffer = vec![0; size.min(CHUNK as u64) as usize + 1];
    let mut held = 0;
    loop {
        if held == buffer.len() {
            if held as u64 > limits::ITEM_BYTES {
                return Err(Error::over_bytes("a line", limits::ITEM_BYTES));
            }
            buffer.resize((held * 2).min(limits::ITEM_BYTES as usize + 1), 0);
        }
        let filled = held + reader.read(&mut buffer[held..])?;
        if filled == held {
            return deliver(&buffer[..held]);
        }
        let mut start = 0;
        for newline in memchr::memchr_iter(b'\n', &buffer[held..filled]) {
            deliver(&buffer[start..held + newline])?;
            start = held + newline + 1;
        }
        if start > 0 {
            buffer.copy_within(start..filled, 0);
        }
        held = filled - start;
    }
}
