//! From entries to a [`Trace`]. Every difference between formats ends here.

mod events;
mod har;
mod join;
mod lines;

use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::Value;

use self::events::EventFile;
pub(crate) use self::events::TestError;
use self::har::HarReader;
pub use self::lines::for_each_line;
use crate::page::Snapshots;
use crate::sort_by_number;
use crate::{Archive, Error, Request, Result, StackFrame, Trace, Verdict, failure, limits};

const OLDEST_FORMAT: u32 = 4;
pub const NEWEST_FORMAT: u32 = 10;
/// Files whose clocks seem to differ by less than this were written by one process.
const SAME_CLOCK_MS: f64 = 25.0;

/// Texts that recur, each held once.
#[derive(Default)]
struct Names(FxHashSet<Rc<str>>);

impl Names {
    fn share(&mut self, text: &str) -> Rc<str> {
        self.0.get(text).cloned().unwrap_or_else(|| {
            let shared: Rc<str> = text.into();
            self.0.insert(shared.clone());
            shared
        })
    }
}

/// From format 9 an event names its entry in full; before that, within `resources/`.
fn entry_name(file: Option<&str>, sha1: Option<&str>) -> Option<String> {
    file.map(str::to_owned).or_else(|| sha1.map(|name| format!("resources/{name}")))
}

struct Loader<'a> {
    archive: &'a Archive,
    names: Names,
    har: HarReader,
    inflated: u64,
    unreadable_lines: usize,
    warnings: Vec<String>,
}

impl Trace {
    /// Reads the trace that lies in `root`, one of the archive's [trace roots](Archive::trace_roots).
    pub fn load(archive: Rc<Archive>, root: &str) -> Result<Self> {
        let mut loader = Loader {
            archive: &archive,
            names: Names::default(),
            har: HarReader::default(),
            inflated: 0,
            unreadable_lines: 0,
            warnings: Vec::new(),
        };
        let stems = archive.names(root).filter_map(|name| name.strip_suffix(".trace"));
        let stems = stems.filter(|stem| !stem[root.len()..].contains('/'));
        let mut files = stems.map(|stem| loader.read_events(stem)).collect::<Result<Vec<_>>>()?;
        files.retain(|file| file.context.version.is_some() || !file.records.is_empty());
        check_formats(&files, &mut loader)?;

        let offsets = clock_offsets(&files);
        let starts = files.iter().zip(&offsets).filter_map(|(file, offset)| {
            Some(file.context.monotonic_time.or(file.records.first().map(|first| first.action.start))? + offset)
        });
        let wall_time = starts.min_by(f64::total_cmp).or(files[0].context.wall_time).unwrap_or_default();
        let mut trace = Self {
            archive: archive.clone(),
            root: root.to_owned(),
            contexts: Vec::new(),
            wall_time,
            duration: 0.0,
            actions: Vec::new(),
            requests: Vec::new(),
            messages: Vec::new(),
            pictures: Vec::new(),
            snapshots: Snapshots::default(),
            attachments: Vec::new(),
            verdict: Verdict::default(),
            warnings: Vec::new(),
            header_lists: Vec::new(),
        };

        let (mut steps, mut calls, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        let mut runner_is_whole = false;
        for (mut file, offset) in files.into_iter().zip(offsets) {
            let mut requests = loader.read_requests(&file, offset)?;
            shift(&mut file, &mut requests, offset - wall_time);
            if file.context.is_runner {
                runner_is_whole = archive.has_whole(&file.context.file) && file.is_whole;
                steps.append(&mut file.records);
            }
            for call in &mut file.records {
                call.action.context = Some(trace.contexts.len());
            }
            calls.append(&mut file.records);
            errors.append(&mut file.errors);
            trace.contexts.push(file.context);
            trace.requests.append(&mut requests);
            trace.messages.append(&mut file.messages);
            trace.pictures.append(&mut file.pictures);
            trace.attachments.append(&mut file.attachments);
            trace.snapshots.extend(file.snapshots);
        }
        trace.actions = join::join(steps, calls);
        trace.settle();
        trace.verdict = failure::judge(&trace, errors, runner_is_whole);
        trace.adopt_attached_outline();
        trace.header_lists = std::mem::take(&mut loader.har.header_lists.0).into_iter().collect();
        trace.warnings = loader.into_warnings();
        Ok(trace)
    }

    /// Orders the lists, and fills in what one of them knows about another.
    fn settle(&mut self) {
        sort_by_number(&mut self.requests, |request| request.start);
        sort_by_number(&mut self.messages, |message| message.time);
        self.pictures.retain(|picture| self.archive.has_whole(&format!("{}{}", self.root, picture.entry)));
        sort_by_number(&mut self.pictures, |picture| picture.time);
        for action in self.actions.iter_mut().filter(|action| action.page.is_none()) {
            let mut snapshots = action.call_id.iter().flat_map(|id| self.snapshots.of_call(id));
            action.page = snapshots.next().map(|(_, snapshot)| snapshot.page.clone());
        }
        let ends = self.actions.iter().flat_map(|action| {
            [action.end.unwrap_or(action.start)].into_iter().chain(action.log.last().and_then(|line| line.time))
        });
        let others = [self.messages.last().map(|it| it.time), self.pictures.last().map(|it| it.time)];
        self.duration = ends.chain(others.into_iter().flatten()).fold(0.0, f64::max);
    }
}

impl Loader<'_> {
    /// Reads an entry's lines, and says whether it reached the end. What comes before damage is kept.
    fn read_lines(
        &mut self,
        name: &str,
        mut read: impl FnMut(&str, &mut Names, &mut HarReader) -> bool,
    ) -> Result<bool> {
        let outcome = self.archive.stream(name, &mut |reader, size| {
            self.inflated = self.inflated.saturating_add(size);
            if self.inflated > limits::INFLATED_BYTES {
                return Err(Error::over_bytes("events", limits::INFLATED_BYTES));
            }
            for_each_line(reader, size, &mut |line| {
                self.unreadable_lines += usize::from(!read(line, &mut self.names, &mut self.har));
                if self.unreadable_lines > limits::UNREADABLE_LINES {
                    return Err(Error::NotATrace(format!("has an entry ({name}) that holds no Playwright events")));
                }
                Ok(())
            })
        });
        match outcome {
            Err(Error::Damaged(damage)) => {
                self.warnings.push(format!("{name} {damage}. What came before the damage was read."));
                Ok(false)
            }
            outcome => outcome.map(|()| true),
        }
    }

    fn read_events(&mut self, stem: &str) -> Result<EventFile> {
        let name = format!("{stem}.trace");
        let mut file = EventFile::default();
        let unreadable_before = self.unreadable_lines;
        let reached_end = self.read_lines(&name, |line, names, _| file.read(line, names))?;
        file.is_whole = reached_end && self.unreadable_lines == unreadable_before;
        file.context.file = name;
        if !file.records.is_empty() {
            self.read_stacks(stem, &mut file);
        }
        Ok(file)
    }

    fn read_stacks(&self, stem: &str, file: &mut EventFile) -> Option<()> {
        type Frame = (usize, u32, u32, Option<String>);
        #[derive(Deserialize)]
        struct Stacks {
            files: Vec<String>,
            stacks: Vec<(Value, Vec<Frame>)>,
        }
        let bytes = self.archive.read(&format!("{stem}.stacks"), limits::ITEM_BYTES).ok()?;
        let Stacks { files, stacks } = serde_json::from_str(&String::from_utf8_lossy(&bytes)).ok()?;
        let frame = |(path, line, column, function): Frame| {
            let function = function.filter(|name| !name.is_empty());
            Some(StackFrame { file: files.get(path)?.clone(), line, column, function })
        };
        for (id, frames) in stacks {
            let id = id.as_str().map_or_else(|| format!("call@{id}"), str::to_owned);
            if let Some(at) = file.by_id.get(&id) {
                file.records[*at].action.stack = frames.into_iter().filter_map(frame).collect();
            }
        }
        Some(())
    }

    fn read_requests(&mut self, file: &EventFile, offset: f64) -> Result<Vec<Request>> {
        let name = format!("{}network", file.context.file.trim_end_matches("trace"));
        let clock = har::Clock { format: file.context.version.unwrap_or_default(), offset };
        let mut requests = Vec::new();
        if self.archive.names(&name).next() == Some(&name) {
            self.read_lines(&name, |line, names, har| {
                har.read(line, clock, names).map(|it| requests.push(it)).is_some()
            })?;
        }
        sort_by_number(&mut requests, |request| request.start);
        har::estimate_queues(&mut requests);
        Ok(requests)
    }

    fn into_warnings(mut self) -> Vec<String> {
        if self.archive.is_cut_short() {
            self.warnings
                .insert(0, "The archive was cut short. This answer comes from the entries that survive.".into());
        }
        if self.unreadable_lines > 0 {
            self.warnings.push(format!("Lines that are no readable event were skipped: {}.", self.unreadable_lines));
        }
        self.warnings
    }
}

fn check_formats(files: &[EventFile], loader: &mut Loader) -> Result<()> {
    match files.iter().filter_map(|file| file.context.version).max() {
        None if files.is_empty() && (loader.archive.is_cut_short() || !loader.warnings.is_empty()) => {
            return Err(Error::Damaged("is cut short or damaged, and no event survives".into()));
        }
        None if files.is_empty() => {
            return Err(Error::NotATrace("has .trace files, but they hold no Playwright events".into()));
        }
        Some(format @ ..OLDEST_FORMAT) => {
            return Err(Error::NotATrace(format!(
                "has format {format}; the oldest that can be read is {OLDEST_FORMAT}"
            )));
        }
        Some(format) if format > NEWEST_FORMAT => loader.warnings.push(format!(
            "Trace format {format} is newer than {NEWEST_FORMAT}, the newest that is known. Parts may be missed."
        )),
        _ => {}
    }
    Ok(())
}

/// For each file, Unix time less its monotonic time. A remote browser has a clock of its own.
fn clock_offsets(files: &[EventFile]) -> Vec<f64> {
    let offset = |file: &EventFile| {
        let of_header = file.context.wall_time.zip(file.context.monotonic_time).map(|(wall, own)| wall - own);
        // A call starts a little after its wall time was taken, so the largest difference is the truest.
        let of_calls = file.records.iter().filter_map(|record| Some(record.wall_time? - record.action.start));
        of_header.or_else(|| of_calls.max_by(f64::total_cmp))
    };
    let offsets: Vec<_> = files.iter().map(offset).collect();
    let first = offsets.iter().flatten().next().copied().unwrap_or_default();
    offsets.into_iter().map(|own| own.filter(|own| (own - first).abs() > SAME_CLOCK_MS).unwrap_or(first)).collect()
}

fn shift(file: &mut EventFile, requests: &mut [Request], by: f64) {
    let actions = file.records.iter_mut().flat_map(|record| {
        let crate::Action { start, end, log, .. } = &mut record.action;
        [start].into_iter().chain(end).chain(log.iter_mut().flat_map(|line| &mut line.time))
    });
    let requests = requests.iter_mut().flat_map(|request| [&mut request.start].into_iter().chain(&mut request.end));
    let messages = file.messages.iter_mut().map(|message| &mut message.time);
    let pictures = file.pictures.iter_mut().map(|picture| &mut picture.time);
    let snapshots = file.snapshots.iter_mut().map(|snapshot| &mut snapshot.time);
    actions.chain(requests).chain(messages).chain(pictures).chain(snapshots).for_each(|time| *time += by);
}
