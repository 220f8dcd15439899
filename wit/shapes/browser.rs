//! Tabs, frames, commands, events, and the checked operations that reach past a tab or a call.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Which tab a call means.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct TabChoice {
    /// The start of a tab's id. With none: this client's current tab, else the only tab.
    pub target: Option<String>,
    /// If that tab is gone and exactly one other has its URL and title, take that one.
    pub follow_url: bool,
    /// Bring the tab to the front when its picture is taken.
    pub foreground: bool,
}

/// A tab as the browser lists it, known without touching the tab.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct TabSummary {
    /// The start of the browser's id for it, long enough to be unique.
    pub id: String,
    /// Its address. Empty until a new tab has a document.
    pub url: String,
    /// Its title.
    pub title: String,
    /// Whether it is this client's current tab.
    pub current: bool,
    /// The id of the tab that opened it.
    pub opener: Option<String>,
    /// Why policy keeps the caller out of it. Only its origin is then given.
    pub withheld: Option<String>,
}

/// An attached tab.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct TabInfo {
    /// As in [`TabSummary`].
    pub id: String,
    /// The main frame first, and each parent before its children.
    pub frames: Vec<FrameInfo>,
    /// The mark of the newest event.
    pub mark: u64,
    /// The mark at which the main frame's document began.
    pub document_mark: u64,
    /// Remote objects in this group are released when the call ends.
    pub object_group: String,
    /// A word that the page cannot guess, new for each call, for fences around untrusted content.
    pub nonce: String,
    /// A native dialog that is open. The page answers no command until it is closed.
    pub dialog: Option<Dialog>,
}

/// A frame of a tab.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct FrameInfo {
    /// The browser's id for it.
    pub id: String,
    /// The frame that holds it.
    pub parent: Option<String>,
    /// Its document's address.
    pub url: String,
    /// Its `name` attribute.
    pub name: String,
    /// The nearest frame, itself included, that starts a process. Node ids, `DOMSnapshot` and
    /// box coordinates are relative to that frame.
    pub process_root: String,
    /// Whether it is from another site than the main frame.
    pub cross_site: bool,
    /// Why policy keeps the caller out of it.
    pub withheld: Option<String>,
}

/// An `alert`, `confirm`, `prompt` or `beforeunload` dialog.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Dialog {
    /// Which of the four.
    #[serde(rename = "type")]
    pub kind: String,
    /// What it says.
    pub message: String,
}

/// How native dialogs are answered.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct DialogAnswer {
    /// Accept, or else dismiss.
    pub accept: bool,
    /// What to enter into a prompt, in place of its default.
    pub text: Option<String>,
}

/// Where a script runs.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum World {
    /// With the page's own scripts, seeing their variables and their changes to built-ins.
    Page,
    /// Beside them, sharing only the DOM. Each pack has its own.
    Isolated,
}

/// A global function of each isolated world. Calling it with a string makes a `Runtime.bindingCalled` event,
/// so that a pack can wait for the page and for the browser at once.
pub const SIGNAL_FUNCTION: &str = "tabscopeSignal";

/// A DevTools Protocol command.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Command {
    /// Such as `DOM.getBoxModel`. Only listed methods are let through.
    pub method: String,
    /// An object.
    pub params: Value,
    /// The frame that it is for, if not the main frame.
    #[serde(default)]
    pub frame: Option<String>,
    /// For methods that take an execution context: the host fills in that frame's context in this world.
    #[serde(default)]
    pub world: Option<World>,
}

/// Commands that are sent together and in order, without waiting for each other's replies.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Batch {
    /// The commands.
    pub commands: Vec<Command>,
    /// How long to wait for the replies, in place of the host's default.
    #[serde(default)]
    pub timeout_ms: Option<u64>,
}

/// Which buffered events to give.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct EventQuery {
    /// Only events with a higher mark.
    pub after: u64,
    /// Event names, or their beginnings, such as `Network.`.
    pub methods: Vec<String>,
    /// If there is none yet, wait this long for one.
    pub wait_ms: u64,
}

/// A DevTools Protocol event, or one of the host's own:
///
/// - `Tabscope.dialogAnswered {type, message, accepted}`
/// - `Tabscope.tabOpened {id, new}`, for a tab that this one opened, and again when its URL changes
/// - `Tabscope.requestBlocked {origin, reason, subframe}`, for a document outside the allowed origins
/// - `Tabscope.downloadBegan {name}`, for an expected download
/// - `Tabscope.mockHit {rule, url}`
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Event {
    /// Its place in the tab's order of events, from 1.
    pub mark: u64,
    /// When it arrived, in Unix milliseconds.
    pub time: f64,
    /// The process root that sent it.
    pub frame: String,
    /// Its name.
    pub method: String,
    /// Its parameters.
    pub params: Value,
}

/// The answer to an [`EventQuery`].
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Events {
    /// Oldest first.
    pub events: Vec<Event>,
    /// The mark to pass as `after` next time.
    pub mark: u64,
    /// Whether a full buffer has dropped events that the query may have matched.
    pub overflowed: bool,
}

/// The node behind a ref.
#[derive(Clone, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub struct RefNode {
    /// The frame that it is in.
    pub frame: String,
    /// Its `backendNodeId`.
    pub node: i64,
    /// What it stood for when it was shown, in the words of the pack that showed it. A node keeps its
    /// ref while this stays the same; with another meaning it gets another ref. Empty takes any.
    pub meaning: String,
}

/// A rule by which the host answers a tab's requests.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct MockRule {
    /// The URL, where `*` stands for any text.
    pub url: String,
    /// `url` is only what follows the origin, and holds for every origin.
    pub any_origin: bool,
    /// Only requests with this method.
    pub method: Option<String>,
    /// Only requests of these `Network.ResourceType`s, if any are given.
    pub resource_types: Vec<String>,
    /// Only requests with this body, where `*` stands for any text.
    pub request_body: Option<String>,
    /// Never answer.
    pub hang: bool,
    /// Wait this long first.
    pub delay_ms: u64,
    /// Fail with this `Network.ErrorReason`.
    pub fail: Option<String>,
    /// Answer with this status. With neither this nor `fail`, the request goes on.
    pub status: Option<u16>,
    /// The answer's headers.
    pub headers: Vec<(String, String)>,
    /// The answer's body.
    pub body: String,
    /// The body is in base64.
    pub base64: bool,
    /// How many more requests it answers, if not all.
    pub times: Option<u32>,
    /// How many it has answered.
    pub hits: u32,
}

/// A [`MockRule`] of an isolated context, with its place among the others and among the caller's stages.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct TimedRule {
    /// What it matches, and how it answers.
    pub rule: MockRule,
    /// Of the rules that match a request, those of the latest stage that has been reached come first.
    pub stage: u32,
    /// Its answer waits for this stage, but not for more than 3 s.
    pub held_until: u32,
    /// Its answer comes that many milliseconds after the rule of that index has answered, with the same limit.
    pub after: Option<(usize, u64)>,
    /// With its `times` used up, it still answers where no other rule of its stage does. Without this, it
    /// does so only until its first answer has gone out.
    pub repeats: bool,
}

/// How a fresh browser context is set up. All of it holds for the tabs that its pages open, too.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Isolation {
    /// The URL that its first tab is meant for, so that a forbidden one opens nothing.
    pub url: String,
    /// `Emulation.set…` commands for each of its tabs.
    pub overrides: Vec<Command>,
    /// The `Network.ResourceType`s that are put to `rules` and `origins`, besides documents.
    pub resource_types: Vec<String>,
    /// What answers its requests.
    pub rules: Vec<TimedRule>,
    /// If given, a request that no rule answers goes through only to these origins.
    pub origins: Option<Vec<String>>,
}

/// A change to an isolated context.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ContextChange {
    /// Moves on to that stage of its rules.
    Stage(u32),
    /// Sets these `Network.CookieParam`s.
    AddCookies(Vec<Value>),
    /// Removes every cookie.
    ClearCookies,
    /// Runs this script before each later document's own.
    InitScript(String),
    /// Opens another blank tab.
    NewTab,
}

/// How an isolated context stands.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct ContextReport {
    /// The ids of its open tabs, oldest first.
    pub tabs: Vec<String>,
    /// For each rule, how many requests it has taken, and whether it has answered one.
    pub rules: Vec<(u32, bool)>,
    /// How many answers are past their delay, and wait for a stage or for another answer.
    pub held: u32,
    /// The first requests that no rule answered, without repeats.
    pub misses: Vec<Miss>,
}

/// A request that no rule answered.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Miss {
    /// Its method.
    pub method: String,
    /// Its address.
    pub url: String,
    /// Its `Network.ResourceType`.
    pub resource_type: String,
    /// Whether it was kept from going through.
    pub blocked: bool,
}

/// A place in a script.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct SourcePosition {
    /// The script's URL; once mapped, the original file's path: absolute, or else within its project.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1.
    pub column: u32,
}

/// Something done to one tab. Each variant says what it gives, if anything.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TabOperation {
    /// Gives a [`TabInfo`].
    Info,
    /// Gives [`Events`].
    Events(EventQuery),
    /// Waits for this tab's turn and holds it until the outermost call ends; then keys and buttons
    /// still down are released. Meanwhile the page counts as focused and dialogs are answered: in this
    /// way if given, else by the tab's standing answer, else by dismissing. Gives a [`TabInfo`].
    TakeTurn(Option<DialogAnswer>),
    /// Sets or clears the standing answer to dialogs.
    AnswerDialogs(Option<DialogAnswer>),
    /// Gives a ref's number for each node.
    AssignRefs(Vec<RefNode>),
    /// Gives the [`RefNode`] of that number.
    ResolveRef(u64),
    /// Changes what a ref is said to stand for, once the caller has been shown that.
    RedefineRef(u64, String),
    /// Starts loading a URL, and gives the result of `Page.navigate`.
    Navigate(String),
    /// Moves that many entries through the history, and gives that entry's URL.
    Traverse(i32),
    /// Closes the tab.
    Close,
    /// Takes the parameters of `Page.captureScreenshot` and gives its result, also on a background tab.
    Capture(Value),
    /// Sets or, with no source, removes a named script that runs before each later document's own.
    InitScript {
        /// Unique within the pack.
        name: String,
        /// The script.
        source: Option<String>,
    },
    /// Gives the cookies of the tab's frames, as a list of `Network.Cookie`.
    Cookies,
    /// Sets the files of a file input.
    Upload {
        /// The frame of the input.
        frame: String,
        /// Its `backendNodeId`.
        node: i64,
        /// Files in the working directory or a granted folder.
        paths: Vec<String>,
    },
    /// Until the call ends, the browser's downloads are held for `SaveDownload`.
    ExpectDownload,
    /// Waits for the held download, saves it and gives a [`Download`].
    SaveDownload {
        /// The value of an output argument. With none, the output folder.
        folder: Option<String>,
        /// How long to wait.
        wait_ms: u64,
    },
    /// Replaces the tab's mock rules, if given; the first that matches answers. Gives the rules.
    Mocks(Option<Vec<MockRule>>),
    /// Gives for each script its URL, or null if there is no such script.
    ScriptUrls {
        /// A frame of the process that runs them.
        frame: String,
        /// Their `scriptId`s.
        ids: Vec<String>,
    },
    /// Changes the isolated context that the tab is in, and gives a [`ContextReport`].
    Context(Vec<ContextChange>),
    /// Gives for each position its original [`SourcePosition`], or null where no source map tells.
    MapSources(Vec<SourcePosition>),
}

/// A saved download.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Download {
    /// Where it was saved.
    pub path: String,
    /// Its length in bytes.
    pub size: u64,
    /// Its SHA-256, in hex.
    pub sha256: String,
}

/// Something done to the browser. Each variant says what it gives.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BrowserOperation {
    /// Gives a list of [`TabSummary`], without touching any tab.
    Tabs,
    /// Opens a blank tab, makes it the current one and gives its id.
    Open {
        /// The URL that the tab is meant for, so that a forbidden one opens no tab.
        url: String,
        /// Bring it to the front.
        foreground: bool,
    },
    /// As `Open`, in a fresh context that shares no cookies or storage with any other, and saves no
    /// downloads. The context ends with its last tab, or on `Stop`.
    OpenIsolated(Isolation),
    /// Gives a list of [`Link`], from finding a browser to talking with it.
    Status,
    /// Starts a browser for debugging, and gives [`Launched`].
    Launch(Launch),
    /// Undoes overrides, disconnects, closes a throwaway browser that tabscope started, and gives [`Stopped`].
    Stop,
}

/// One link in the chain to a browser.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Link {
    /// What was checked.
    pub name: String,
    /// Whether it holds.
    pub ok: bool,
    /// What was found.
    pub found: String,
    /// What to do if it does not hold.
    pub fix: Option<String>,
}

/// How to start a browser.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Launch {
    /// Show no window. Also so where there is no display.
    pub headless: bool,
    /// Use tabscope's lasting profile, which keeps logins, in place of a throwaway one.
    pub daily_profile: bool,
}

/// A browser that tabscope started.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Launched {
    /// The program.
    pub executable: String,
    /// Its debugging address.
    pub endpoint: String,
    /// Its profile folder.
    pub profile: String,
    /// Whether it shows no window.
    pub headless: bool,
    /// Whether it was running before this call.
    pub was_running: bool,
}

/// What `Stop` ended.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Stopped {
    /// Whether there was a connection.
    pub disconnected: bool,
    /// Whether a browser was closed.
    pub closed_browser: bool,
}
