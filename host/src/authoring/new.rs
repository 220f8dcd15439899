//! `tabscope pack new`: a working crate, with a copy of the SDK that fits this binary.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// The files of host/template. Those that end in `.in` have blanks to fill.
static TEMPLATE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/template.rs"));
/// Leaves room for the names of its tools, which start with it.
const MAX_NAME_BYTES: usize = 32;

pub fn create(folder: &Path) -> Result<()> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy().replace('_', "-");
    ensure!(
        is_pack_name(&name),
        "{name:?} is no name for a pack: use up to {MAX_NAME_BYTES} lower-case letters, digits and hyphens, \
         starting with a letter"
    );
    let is_free = !folder.exists() || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_free, "{} exists already", folder.display());

    let blanks = [("{{name}}", &*name), ("{{prefix}}", &prefix(&name)), ("{{version}}", env!("CARGO_PKG_VERSION"))];
    for &(path, contents) in TEMPLATE {
        let mut text = str::from_utf8(contents)?.to_owned();
        if path.ends_with(".in") {
            text = blanks.iter().fold(text, |text, (blank, value)| text.replace(blank, value));
        }
        let path = folder.join(path.trim_end_matches(".in"));
        let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, text));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

pub fn is_pack_name(name: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
    name.len() <= MAX_NAME_BYTES && name.starts_with(char::is_alphabetic) && name.split('-').all(is_word)
}

/// A pack's name as it stands at the start of its tools' names.
pub fn prefix(name: &str) -> String {
    name.replace('-', "_")
}
