//! What trimming and scrubbing share: writing a changed copy of a trace.

use std::io::{self, BufWriter, Write};

use serde::de::IgnoredAny;
use tabscope_sdk::files::Output;
use tabscope_sdk::prelude::*;
use trace_model::{ArchiveWriter, Trace, for_each_line, url};

use crate::input::{Opened, TracePath};

const BUFFER_BYTES: usize = 256 * 1024;

#[derive(Args)]
pub struct CopyArgs {
    #[arg(flatten)]
    pub trace: TracePath,
    /// Where to write. Default: beside the trace.
    #[arg(short = 'o')]
    output: Option<OutputPath>,
}

/// The new file, and how much has gone into it.
pub struct Counted(Output, u64);

pub type Writer = ArchiveWriter<BufWriter<Counted>>;

impl Write for Counted {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1 += bytes.len() as u64;
        self.0.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl CopyArgs {
    /// Writes `NAME.{suffix}.zip` or the named output, and gives its path and size.
    pub fn write(
        &self,
        trace: &Opened,
        suffix: &str,
        fill: &mut dyn FnMut(&mut Writer) -> trace_model::Result<()>,
    ) -> Result<(String, u64)> {
        let address = if url::origin(&trace.path).is_empty() { &trace.path } else { url::path(&trace.path) };
        let stem =
            Some(url::file_name(address).trim_end_matches(".zip")).filter(|stem| !stem.is_empty()).unwrap_or("trace");
        let output = match &self.output {
            Some(path) => path.create()?,
            None => self.trace.trace_path.create_beside(&format!("{stem}.{suffix}.zip"))?,
        };
        let mut writer = ArchiveWriter::new(BufWriter::with_capacity(BUFFER_BYTES, Counted(output, 0)));
        trace.check(fill(&mut writer))?;
        let Counted(output, size) =
            trace.check(writer.finish())?.into_inner().map_err(io::IntoInnerError::into_error)?;
        Ok((output.commit()?, size))
    }
}

/// The trace's entries, each by its name in the archive and its name in the trace. Other files of a folder stay out.
pub fn entries(trace: &Trace) -> impl Iterator<Item = (&str, &str)> {
    const FOLDERS: &[&str] = &["aria", "attachments", "resources", "screencast", "screenshots", "src"];
    let all = trace.archive().names(trace.root()).map(|name| (name, &name[trace.root().len()..]));
    all.filter(|(full, name)| match name.split_once('/') {
        Some((folder, _)) => FOLDERS.contains(&folder) && trace.archive().has_whole(full),
        None => holds_events(name),
    })
}

/// Whether an entry is JSON, an event to a line.
pub fn holds_events(name: &str) -> bool {
    !name.contains('/') && [".trace", ".network", ".stacks"].iter().any(|extension| name.ends_with(extension))
}

/// Copies an entry of events, giving `edit` each line and the copy to write it to.
pub fn edit_events(
    trace: &Trace,
    (full, name): (&str, &str),
    writer: &mut Writer,
    edit: &mut dyn FnMut(&str, &mut dyn Write) -> io::Result<()>,
) -> trace_model::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, writer.entry(name)?);
    trace.archive().stream(full, &mut |reader, size| {
        for_each_line(reader, size, &mut |line| {
            // The last line of a recording that was cut short would stop Playwright from loading the copy.
            let is_event = trace.warnings.is_empty() || serde_json::from_str::<IgnoredAny>(line).is_ok();
            if is_event { Ok(edit(line, &mut out)?) } else { Ok(()) }
        })
    })?;
    Ok(out.flush()?)
}

/// The entry that an event shows, if it is a screencast frame or a screenshot.
pub fn pictured_entry(line: &str) -> Option<String> {
    let mut values = trace_model::json::string_values(line);
    values
        .next()
        .filter(|first| first.key == "type" && matches!(first.literal, "\"screencast-frame\"" | "\"screenshot\""))?;
    let name = values.find(|value| matches!(value.key, "file" | "sha1"))?;
    Some(format!("{}{}", if name.key == "sha1" { "resources/" } else { "" }, trace_model::json::unquote(name.literal)))
}
