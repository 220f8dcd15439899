//! The traces of a whole test run: which tests are broken or flaky, and which fail alike.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tabscope_sdk::Value;
use tabscope_sdk::runtime::progress;
use trace_model::sort_by_number;
use trace_model::{Action, Archive, Status, Trace, limits, url};

use super::signature::{essence, signature};
use crate::input::{Content, Place};

/// One trace.
pub struct Attempt {
    /// Where to read it again.
    pub place: Place,
    pub title: Option<String>,
    /// Whether the test went on to pass.
    pub flaky: bool,
    status: Status,
    /// Whether it passed, as far as a format without a verdict can tell.
    ended_well: bool,
    signature: Option<String>,
    wall_time: f64,
    /// What the attempts of one test share.
    test: String,
    is_retry: bool,
    in_report: bool,
}

/// Failures that have one signature.
pub struct Group {
    pub signature: String,
    /// Each test's last such failure. Broken tests come first.
    pub tests: Vec<Attempt>,
    pub traces: usize,
}

#[derive(Default)]
pub struct Run {
    /// Largest first.
    pub groups: Vec<Group>,
    pub traces: usize,
    pub broken: usize,
    pub flaky: usize,
    pub passed: usize,
    /// Tests that were skipped, or whose traces have neither a failure nor a verdict.
    pub undecided: usize,
    /// Tests that passed on a retry, and whose failed attempt left no trace.
    pub untraced_flaky: Vec<Attempt>,
    /// Each file that could not be read, with the reason.
    pub unreadable: Vec<(String, String)>,
}

impl Group {
    pub fn flaky(&self) -> usize {
        self.tests.iter().filter(|test| test.flaky).count()
    }
}

impl Run {
    pub fn of(places: Vec<Place>) -> Self {
        let mut run = Self::default();
        let mut attempts = Vec::new();
        let mut outcomes = Outcomes::default();
        let mut queue = VecDeque::from(places);
        while let Some(place) = queue.pop_front() {
            let done = attempts.len() + run.unreadable.len();
            progress(done, done + 1 + queue.len(), "Reading traces");
            match place.open() {
                Ok(Content::Trace(trace)) => attempts.push(Attempt::of(&trace, place, &mut outcomes)),
                Ok(Content::Places(inner)) => inner.into_iter().rev().for_each(|place| queue.push_front(place)),
                Err(error) => run.unreadable.push((place.label, error.to_string())),
            }
        }
        // An artifact may hold the same traces in `test-results` and again in the report, which knows more.
        let identity = |attempt: &Attempt| (attempt.title.clone(), attempt.wall_time.to_bits());
        let reported: HashSet<_> = attempts.iter().filter(|attempt| attempt.in_report).map(identity).collect();
        attempts.retain(|attempt| attempt.in_report || !reported.contains(&identity(attempt)));
        run.traces = attempts.len();

        let mut tests: BTreeMap<String, Vec<Attempt>> = BTreeMap::new();
        for attempt in attempts {
            tests.entry(attempt.test.clone()).or_default().push(attempt);
        }
        let mut groups = BTreeMap::new();
        tests.into_values().for_each(|attempts| run.add_test(attempts, &mut groups));
        run.groups = groups.into_values().collect();
        run.groups.iter_mut().for_each(|group| sort_by_number(&mut group.tests, |test| f64::from(test.flaky)));
        sort_by_number(&mut run.groups, |group| group.flaky() as f64);
        sort_by_number(&mut run.groups, |group| -(group.tests.len() as f64));
        run
    }

    fn add_test(&mut self, mut attempts: Vec<Attempt>, groups: &mut BTreeMap<String, Group>) {
        sort_by_number(&mut attempts, |attempt| attempt.wall_time);
        let Some(last) = attempts.last() else { return };
        let flaky = last.flaky || last.ended_well;
        if attempts.iter().all(|attempt| attempt.signature.is_none()) {
            match (last.status, last.is_retry) {
                (Status::Passed, false) => self.passed += 1,
                (_, true) if last.ended_well => {
                    self.flaky += 1;
                    self.untraced_flaky.extend(attempts.pop());
                }
                _ => self.undecided += 1,
            }
            return;
        }
        *(if flaky { &mut self.flaky } else { &mut self.broken }) += 1;
        for attempt in attempts.into_iter().rev() {
            let Some(signature) = attempt.signature.clone() else { continue };
            let group = groups.entry(signature.clone()).or_insert(Group { signature, tests: Vec::new(), traces: 0 });
            group.traces += 1;
            if group.tests.last().is_none_or(|listed| listed.test != attempt.test) {
                group.tests.push(Attempt { flaky, ..attempt });
            }
        }
    }
}

impl Attempt {
    fn of(trace: &Trace, place: Place, outcomes: &mut Outcomes) -> Self {
        let title = trace.title().map(str::to_owned);
        let reported = outcomes.reported(&place);
        // The runner names a retry's folder like the first attempt's, with `-retry1` after it.
        let retry = place.label.rfind("-retry").and_then(|at| {
            let rest = &place.label[at + "-retry".len()..];
            let after = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
            (after.len() < rest.len()).then(|| format!("{}{after}", &place.label[..at]))
        });
        let test = match &reported {
            Some(reported) => reported.test.clone(),
            None => format!("{} {}", retry.as_ref().unwrap_or(&place.label), title.as_deref().unwrap_or_default()),
        };
        Self {
            flaky: reported.as_ref().map_or_else(|| outcomes.run_passed(&place), |reported| reported.flaky),
            is_retry: reported.as_ref().map_or(retry.is_some(), |reported| reported.flaky),
            in_report: reported.is_some(),
            status: trace.verdict.status,
            ended_well: match trace.verdict.status {
                Status::Unknown => trace.warnings.is_empty() && trace.actions.iter().any(Action::is_teardown),
                status => status == Status::Passed,
            },
            signature: essence(trace).map(|essence| signature(&essence)),
            wall_time: trace.wall_time,
            test,
            title,
            place,
        }
    }
}

#[derive(Clone)]
struct Reported {
    test: String,
    flaky: bool,
}

/// What the runner wrote beside the traces. A retry that passes often leaves no trace, so only this tells of it.
#[derive(Default)]
struct Outcomes {
    /// By a report's path, its tests by the path of their traces.
    reports: HashMap<String, HashMap<String, Reported>>,
    /// By the path of a `test-results` folder.
    passed_runs: HashMap<String, bool>,
}

impl Outcomes {
    fn reported(&mut self, place: &Place) -> Option<Reported> {
        let file = format!("data/{}", url::file_name(place.name()));
        let (folder, path) = (place.name().strip_suffix(&file)?, place.label.strip_suffix(&file)?);
        let report = self
            .reports
            .entry(path.to_owned())
            .or_insert_with(|| read_report(&place.archive, folder).unwrap_or_default());
        report.get(&file).map(|reported| Reported { test: format!("{path}{}", reported.test), ..*reported })
    }

    /// Whether the run as a whole passed, in which case whatever failed in it passed on a retry.
    fn run_passed(&mut self, place: &Place) -> bool {
        let above = |path: &str| path.rsplitn(3, '/').nth(2).map(|folder| format!("{folder}/")).unwrap_or_default();
        *self.passed_runs.entry(above(&place.label)).or_insert_with(|| {
            let record = read_json(&place.archive, &format!("{}.last-run.json", above(place.name())));
            record.is_some_and(|record| record["status"] == "passed")
        })
    }
}

/// The HTML report carries its data as a zip inside its page.
fn read_report(archive: &Archive, folder: &str) -> Option<HashMap<String, Reported>> {
    const START: &[u8] = b"data:application/zip;base64,";
    let page = archive.read(&format!("{folder}index.html"), limits::INFLATED_BYTES).ok()?;
    let encoded = &page[memchr::memmem::rfind(&page, START)? + START.len()..];
    let encoded = &encoded[..encoded.iter().position(|byte| b"\"<".contains(byte))?];
    let report = read_json(&Archive::from_zip(Rc::new(STANDARD.decode(encoded).ok()?)).ok()?, "report.json")?;

    let mut by_trace = HashMap::new();
    for test in items(&report["files"]).flat_map(|file| items(&file["tests"])) {
        let reported = Reported { test: test["testId"].to_string(), flaky: test["outcome"] == "flaky" };
        let paths = items(&test["results"])
            .flat_map(|result| items(&result["attachments"]))
            .filter_map(|it| it["path"].as_str());
        by_trace.extend(paths.map(|path| (path.to_owned(), reported.clone())));
    }
    Some(by_trace)
}

fn read_json(archive: &Archive, name: &str) -> Option<Value> {
    serde_json::from_str(&String::from_utf8_lossy(&archive.read(name, limits::ITEM_BYTES).ok()?)).ok()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
