//! The events of one `.trace` file, on that file's own clock.

use std::rc::Rc;

use memchr::memmem;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Names, entry_name};
use crate::page::{Content, Phase, SheetOverride, Snapshot};
use crate::text::{error_text, strip_colours};
use crate::{Action, Attachment, Context, Kind, Level, LogLine, Message, Picture, StackFrame, Viewport, json};

/// A step or a call, with what it takes to join the two.
#[derive(Default)]
pub(super) struct Record {
    pub action: Action,
    pub id: String,
    pub parent_id: Option<String>,
    pub step_id: Option<String>,
    pub wall_time: Option<f64>,
}

/// An `error` event of the runner.
pub(crate) struct TestError {
    pub message: String,
    pub stack: Vec<StackFrame>,
}

#[derive(Default)]
pub(super) struct EventFile {
    pub context: Context,
    pub records: Vec<Record>,
    pub errors: Vec<TestError>,
    pub messages: Vec<Message>,
    pub pictures: Vec<Picture>,
    pub snapshots: Vec<Snapshot>,
    pub attachments: Vec<Attachment>,
    pub by_id: FxHashMap<String, usize>,
    /// Whether every line was read, to the end.
    pub is_whole: bool,
    /// Format 4 describes a console message first, and logs it later.
    console_objects: FxHashMap<String, Value>,
}

/// The fields of all kinds of event.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event<'a> {
    r#type: &'a str,
    call_id: String,
    parent_id: Option<String>,
    step_id: Option<String>,
    page_id: Option<&'a str>,
    #[serde(alias = "startTime", alias = "endTime", alias = "timestamp")]
    time: Option<f64>,
    wall_time: Option<f64>,
    class: String,
    method: String,
    api_name: Option<String>,
    title: Option<String>,
    params: Value,
    result: Value,
    error: Value,
    #[serde(borrow)]
    stack: Option<&'a RawValue>,
    log: Vec<String>,
    message: String,
    message_type: &'a str,
    text: String,
    location: Value,
    attachments: Vec<Value>,
    file: Option<&'a str>,
    sha1: Option<&'a str>,
    phase: &'a str,
    guid: String,
    initializer: Value,
    #[serde(borrow)]
    snapshot: Option<FrameSnapshot<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FrameSnapshot<'a> {
    call_id: String,
    #[serde(alias = "snapshotName")]
    phase: &'a str,
    page_id: &'a str,
    frame_id: &'a str,
    frame_url: String,
    #[serde(borrow)]
    html: Option<&'a RawValue>,
    viewport: Option<Viewport>,
    timestamp: f64,
    resource_overrides: Vec<Value>,
    is_main_frame: bool,
}

impl EventFile {
    /// Takes one line, and says whether it was an event.
    pub fn read(&mut self, line: &str, names: &mut Names) -> bool {
        let split = split_snapshot(line);
        let (event, html) = split.as_ref().map_or((line, None), |(rest, html)| (rest, Some(*html)));
        self.read_event(&json::mend_surrogates(event), html, names).is_some()
    }

    fn read_event(&mut self, line: &str, html: Option<&str>, names: &mut Names) -> Option<()> {
        let event: Event = serde_json::from_str(line).ok()?;
        let page = event.page_id.map(|id| names.share(id));
        let time = event.time.unwrap_or_default();
        match event.r#type {
            "context-options" => {
                self.context = serde_json::from_str(line).ok()?;
                self.context.is_runner = self.context.origin == "testRunner";
            }
            "before" => self.begin(event, page),
            "after" => self.end(event),
            "log" => self.action(&event.call_id)?.log.push(log_line(event.time, event.message)),
            "error" => self.errors.push(TestError { message: error_text(event.message), stack: lenient(event.stack) }),
            "console" => self.messages.push(console(event.message_type, event.text, &event.location, time, page)),
            "stdout" | "stderr" => {
                self.messages
                    .push(Message { level: Level::Output, ..console("", event.text, &Value::Null, time, None) });
            }
            "object" if event.class == "ConsoleMessage" => {
                self.console_objects.insert(event.guid, event.initializer);
            }
            "event" => self.browser_event(&event, page),
            "screencast-frame" | "screenshot" => {
                self.pictures.push(Picture { time, page, entry: entry_name(event.file, event.sha1)? });
            }
            "frame-snapshot" => self.snapshots.push(dom_snapshot(event.snapshot?, html, names)?),
            "aria-snapshot" => {
                let entry = entry_name(event.file, event.sha1)?;
                self.snapshots.push(Snapshot::of_outline(event.call_id, Phase::named(event.phase), page?, time, entry));
            }
            "" => return None,
            _ => {}
        }
        Some(())
    }

    fn action(&mut self, id: &str) -> Option<&mut Action> {
        self.by_id.get(id).map(|at| &mut self.records[*at].action)
    }

    fn begin(&mut self, event: Event, page: Option<Rc<str>>) {
        let mut action = Action {
            title: strip_colours(event.title.or(event.api_name).unwrap_or_default()),
            start: event.time.unwrap_or_default(),
            stack: lenient(event.stack),
            page,
            ..Action::default()
        };
        if event.class == "Test" {
            self.context.is_runner = true;
            // Before format 8 a step's kind is in its id.
            let kind = if event.method == "step" { event.call_id.split('@').next() } else { Some(&*event.method) };
            action.kind = match kind {
                Some("hook" | "fixture") => Kind::Setup,
                Some("pw:api") => Kind::Call,
                Some("expect") => Kind::Expect,
                Some("attach" | "test.attach") => Kind::Attach,
                _ => Kind::Step,
            };
            action.step_locator = event.params["locator"].as_str().map(str::to_owned);
        } else {
            action.kind = match event.method.as_str() {
                "expect" | "expectScreenshot" => Kind::Expect,
                "tracingGroup" => Kind::Step,
                _ => Kind::Call,
            };
            action.call_id = Some(event.call_id.clone());
            (action.class, action.method) = (event.class, event.method);
        }
        action.params = event.params;
        self.by_id.insert(event.call_id.clone(), self.records.len());
        let Event { call_id: id, parent_id, step_id, wall_time, .. } = event;
        self.records.push(Record { action, id, parent_id, step_id, wall_time });
    }

    fn end(&mut self, event: Event) {
        self.attachments.extend(event.attachments.iter().map(|attachment| Attachment {
            name: text(&attachment["name"]),
            content_type: text(&attachment["contentType"]),
            entry: entry_name(attachment["file"].as_str(), attachment["sha1"].as_str()),
        }));
        let Some(action) = self.action(&event.call_id) else { return };
        action.end = event.time.filter(|end| *end >= action.start);
        action.log.extend(event.log.into_iter().map(|line| log_line(None, line)));
        if action.log.is_empty() {
            let lines = event.result["log"].as_array().into_iter().flatten();
            action.log.extend(lines.map(|line| log_line(None, text(line))));
        }
        let error = event.error.get("error").unwrap_or(&event.error);
        if !error.is_null() {
            action.error = Some(error_text(text(error.get("message").or(error.get("value")).unwrap_or(error))));
        } else if event.result["matches"].as_bool() == Some(action.params["isNot"] == true) {
            // In format 6 this is the only sign that an assertion failed.
            action.error = Some("Expect failed".into());
        }
        action.result = event.result;
    }

    fn browser_event(&mut self, event: &Event, page: Option<Rc<str>>) {
        let time = event.time.unwrap_or_default();
        match event.method.as_str() {
            "pageError" => self.messages.push(exception(&event.params, time, page)),
            "__create__" if event.params["type"] == "ConsoleMessage" => {
                self.console_objects.insert(text(&event.params["guid"]), event.params["initializer"].clone());
            }
            "console" => {
                if let Some(object) = self.console_objects.remove(&text(&event.params["message"]["guid"])) {
                    let level = text(&object["type"]);
                    self.messages.push(console(&level, text(&object["text"]), &object["location"], time, page));
                }
            }
            _ => {}
        }
    }
}

/// Cuts the tree out of a snapshot as Playwright lays it out, so that nearly all of a trace's bytes go unparsed.
fn split_snapshot(line: &str) -> Option<(String, &str)> {
    line.strip_prefix(r#"{"type":"frame-snapshot""#)?;
    let start = memmem::find(line.as_bytes(), br#""html":["#)? + r#""html":"#.len();
    let end = start + memmem::rfind(&line.as_bytes()[start..], br#"],"viewport":{"#)? + 1;
    Some(([&line[..start], &line[end..]].join("0"), &line[start..end]))
}

fn dom_snapshot(snapshot: FrameSnapshot, html: Option<&str>, names: &mut Names) -> Option<Snapshot> {
    let sheet_override = |sheet: &Value| SheetOverride {
        url: text(&sheet["url"]),
        entry: entry_name(sheet["file"].as_str(), sheet["sha1"].as_str()),
    };
    Some(Snapshot {
        call_id: snapshot.call_id,
        phase: Phase::named(snapshot.phase),
        page: names.share(snapshot.page_id),
        frame: names.share(snapshot.frame_id),
        is_main_frame: snapshot.is_main_frame,
        url: Some(snapshot.frame_url),
        time: snapshot.timestamp,
        viewport: snapshot.viewport,
        sheet_overrides: snapshot.resource_overrides.iter().map(sheet_override).collect(),
        content: Content::dom(html.or(snapshot.html.map(RawValue::get))?),
    })
}

fn console(level: &str, text: String, location: &Value, time: f64, page: Option<Rc<str>>) -> Message {
    Message {
        level: match level {
            "error" | "assert" => Level::Error,
            "warning" => Level::Warning,
            _ => Level::Log,
        },
        time,
        text: strip_colours(text),
        stack: None,
        url: location["url"].as_str().filter(|url| !url.is_empty()).map(str::to_owned),
        line: location.get("lineNumber").or(location.get("line")).and_then(Value::as_u64).map(|line| line + 1),
        page,
    }
}

fn exception(params: &Value, time: f64, page: Option<Rc<str>>) -> Message {
    let error = &params["error"]["error"];
    let description = match (error["name"].as_str(), error["message"].as_str()) {
        (Some(name), Some(message)) if !name.is_empty() => format!("{name}: {message}"),
        (_, Some(message)) => message.to_owned(),
        _ => text(params["error"]["value"].get("s").unwrap_or(&params["error"]["value"])),
    };
    let lines = error["stack"].as_str().unwrap_or_default().lines().map(str::trim);
    let frames: Vec<_> = lines.filter(|line| line.starts_with("at ")).collect();
    Message {
        level: Level::Exception,
        stack: (!frames.is_empty()).then(|| frames.join("\n")),
        ..console("", description, &params["location"], time, page)
    }
}

fn log_line(time: Option<f64>, text: String) -> LogLine {
    LogLine { time, text: strip_colours(text).trim_start_matches([' ', '-']).to_owned() }
}

fn lenient<T: Default + DeserializeOwned>(json: Option<&RawValue>) -> T {
    json.and_then(|json| serde_json::from_str(json.get()).ok()).unwrap_or_default()
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
