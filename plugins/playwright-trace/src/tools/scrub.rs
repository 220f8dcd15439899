//! A copy of a trace that is safe to share.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime::progress;
use tabscope_sdk::secrets::{mask, mask_all};
use tabscope_sdk::text::quote;
use trace_model::text::strip_colours;
use trace_model::{Trace, json as scan, url};

use super::copy::{CopyArgs, Writer, edit_events, entries, holds_events, pictured_entry};
use crate::secrets::names::is_secret;
use crate::secrets::{MASK, Secrets};
use crate::show::{self, answer};

/// Playwright joins events by these, so a password such as `after` must leave them alone.
const STRUCTURE: &[&str] = &[
    "_frameref",
    "afterSnapshot",
    "beforeSnapshot",
    "callId",
    "class",
    "files",
    "frameId",
    "inputSnapshot",
    "messageType",
    "method",
    "origin",
    "pageId",
    "pageref",
    "parentId",
    "phase",
    "snapshotName",
    "stacks",
    "stepId",
    "type",
];
const ENTRY_NAMES: &[&str] = &["_file", "_sha1", "file", "sha1"];
const PICTURES: &[&[u8]] = &[b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"\x1a\x45\xdf\xa3", b"\0\0\x01\0"];
const FONTS: &[&[u8]] = &[b"wOFF", b"wOF2", b"OTTO", b"\0\x01\0\0"];

#[derive(Args)]
pub struct ScrubArgs {
    #[arg(flatten)]
    copy: CopyArgs,
    /// Keep screenshots and images, which may show secrets.
    keep_pictures: bool,
}

/// Write a copy of a trace without its passwords, cookies and tokens. Pictures are dropped unless kept.
#[tool(write)]
pub fn scrub_trace(args: ScrubArgs) -> Result<Reply> {
    let trace = args.copy.trace.open()?;
    let secrets = Secrets::exhaustive(&trace);
    secrets.register()?;

    let mut scrubber = Scrubber {
        trace: &trace,
        secrets: &secrets,
        keep_pictures: args.keep_pictures,
        renamed: HashMap::new(),
        written: HashSet::new(),
        changed: 0,
        pictures: 0,
        opaque: Vec::new(),
    };
    let (path, size) = args.copy.write(&trace, "scrubbed", &mut |writer| scrubber.copy(writer))?;
    let note = match args.keep_pictures {
        true => "Pictures were kept as they are, and may show secrets.",
        false => "Pictures were dropped, since they may show secrets. Pass keep_pictures to keep them.",
    };
    let facts = object! {
        "scrubbed_trace_path": path,
        "size_bytes": size,
        "secrets_found": secrets.len(),
        "entries_changed": scrubber.changed,
        "pictures_dropped": scrubber.pictures,
        "binary_entries_dropped": scrubber.opaque.len(),
        "binary_entries": show::fitting(scrubber.opaque.iter().map(|name| show::line(name, 100).into()), 2000),
        "note": note,
    };
    Ok(answer(&trace, facts))
}

struct Scrubber<'a> {
    trace: &'a Trace,
    secrets: &'a Secrets,
    keep_pictures: bool,
    /// Old hashes and new. An entry is named by the hash of its content, against which a password could be guessed.
    renamed: HashMap<String, String>,
    written: HashSet<String>,
    changed: usize,
    pictures: usize,
    /// Entries that were dropped because they cannot be looked into.
    opaque: Vec<String>,
}

impl Scrubber<'_> {
    fn copy(&mut self, writer: &mut Writer) -> trace_model::Result<()> {
        let trace = self.trace;
        // Events come last, when the new names of all that they refer to are known.
        let (events, files): (Vec<_>, Vec<_>) = entries(trace).partition(|(_, name)| holds_events(name));
        let total = events.len() + files.len();
        let frames: HashSet<_> = trace.pictures.iter().map(|picture| &*picture.entry).collect();
        for (done, (full, name)) in files.into_iter().chain(events).enumerate() {
            progress(done, total, "Scrubbing");
            if frames.contains(name) {
                self.picture((full, name), writer)?;
            } else if holds_events(name) {
                let mut changed = false;
                edit_events(trace, (full, name), writer, &mut |line, out| {
                    let Some(scrubbed) = self.event(line) else { return Ok(()) };
                    changed |= scrubbed != line;
                    writeln!(out, "{scrubbed}")
                })?;
                self.changed += usize::from(changed);
            } else {
                self.file((full, name), writer)?;
            }
        }
        Ok(())
    }

    fn picture(&mut self, (full, name): (&str, &str), writer: &mut Writer) -> trace_model::Result<()> {
        self.pictures += usize::from(!self.keep_pictures);
        if self.keep_pictures { writer.copy(self.trace.archive(), full, name) } else { Ok(()) }
    }

    fn file(&mut self, (full, name): (&str, &str), writer: &mut Writer) -> trace_model::Result<()> {
        let bytes = match self.trace.entry(name) {
            Err(trace_model::Error::TooLarge(_) | trace_model::Error::Damaged(_)) => vec![0],
            bytes => bytes?.unwrap_or_default(),
        };
        let starts_like = |signatures: &[&[u8]]| signatures.iter().any(|signature| bytes.starts_with(signature));
        let Some(text) = std::str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0')) else {
            if starts_like(PICTURES) || bytes.get(4..8) == Some(b"ftyp") {
                return self.picture((full, name), writer);
            }
            if starts_like(FONTS) {
                return writer.copy(self.trace.archive(), full, name);
            }
            self.opaque.push(name.to_owned());
            return Ok(());
        };
        let plain = strip_colours(text.to_owned());
        let scrubbed = Some(mask(&plain)).filter(|masked| *masked != plain).unwrap_or_else(|| text.to_owned());
        let mut name = name.to_owned();
        if scrubbed != text {
            self.changed += 1;
            let old = sha1_smol::Sha1::from(text).digest().to_string();
            let new = sha1_smol::Sha1::from(&scrubbed).digest().to_string();
            name = name.replace(&old, &new);
            self.renamed.insert(old, new);
        }
        // Two bodies that differed only in a secret are now one.
        if self.written.insert(name.clone()) {
            writer.entry(&name)?.write_all(scrubbed.as_bytes())?;
        }
        Ok(())
    }

    /// Scrubs an event's strings one by one, which keeps it JSON at any depth. None drops the event.
    fn event(&self, line: &str) -> Option<String> {
        if !self.keep_pictures && pictured_entry(line).is_some() {
            return None;
        }
        let values: Vec<_> = scan::string_values(line).collect();
        let texts: Vec<_> = values.iter().map(|value| scan::unquote(value.literal).into_owned()).collect();
        // A diff's colour codes can stand inside a secret, so a text is judged without them.
        let plain: Vec<_> = texts.iter().cloned().map(strip_colours).collect();
        let masked = mask_all(&plain);
        let mut scrubbed = String::with_capacity(line.len());
        let mut copied = 0;
        for (at, (value, text)) in values.iter().zip(&texts).enumerate() {
            let name = at.checked_sub(1).filter(|before| value.key == "value" && values[*before].key == "name");
            let is_named_secret =
                name.map_or(value.is_member && is_secret(value.key), |name| self.secrets.hides_value_of(&texts[name]));
            let new: Cow<str> = match value.key {
                key if is_structure(key, value.is_member, text) => continue,
                key if ENTRY_NAMES.contains(&key) && value.is_member && !text.contains(['?', ' ']) => {
                    self.entry_name(text)
                }
                _ if is_named_secret && !text.is_empty() => MASK.into(),
                _ if !self.keep_pictures && text.starts_with("data:image/") => "data:,".into(),
                "body" | "postData" | "base64" | "buffer" if let Some(encoded) = encoded_text(text) => encoded.into(),
                _ if masked[at] == plain[at] => continue,
                _ => (&masked[at]).into(),
            };
            if new != *text {
                scrubbed.extend([&line[copied..value.start], &quote(&new)]);
                copied = value.start + value.literal.len();
            }
        }
        Some(scrubbed + &line[copied..])
    }

    fn entry_name<'t>(&self, name: &'t str) -> Cow<'t, str> {
        let hash = url::file_name(name).split('.').next().unwrap_or_default();
        self.renamed.get(hash).map_or(name.into(), |new| name.replace(hash, new).into())
    }
}

/// In a snapshot, a text that follows an attribute has that attribute's key, but is no member.
fn is_structure(key: &str, is_member: bool, text: &str) -> bool {
    let is_list = matches!(key, "files" | "stacks");
    STRUCTURE.contains(&key) && is_member != is_list && text.len() < 300 && (is_list || !text.contains([' ', '?']))
}

/// Scrubs a body that an event holds in base64, if that is what it is.
fn encoded_text(text: &str) -> Option<String> {
    let decoded = STANDARD.decode(text).ok().filter(|_| text.len() >= 16)?;
    Some(STANDARD.encode(mask(&String::from_utf8(decoded).ok()?)))
}
