//! Whether the test failed, and at which action.

use crate::load::TestError;
use crate::sort_by_number;
use crate::text::headline;
use crate::{Action, Kind, StackFrame, Trace};

/// The first format whose runner always writes `error` events.
const FORMAT_WITH_VERDICT: u32 = 7;

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Status {
    Passed,
    Failed,
    Skipped,
    /// Nothing failed, but no runner says that the test passed.
    #[default]
    Unknown,
}

#[derive(Debug, Default)]
pub struct Verdict {
    pub status: Status,
    /// Soft assertions give several.
    pub failures: Vec<Failure>,
    /// What a reader should know about how the status came about.
    pub caveat: Option<&'static str>,
}

#[derive(Debug)]
pub struct Failure {
    pub message: String,
    /// The innermost action that failed. None if the test threw by itself.
    pub action: Option<usize>,
    /// Innermost first.
    pub stack: Vec<StackFrame>,
    /// An action fails at its end.
    pub time: f64,
}

pub(crate) fn judge(trace: &Trace, errors: Vec<TestError>, runner_is_whole: bool) -> Verdict {
    let judge = Judge::new(trace);
    let runner = trace.contexts.iter().find(|context| context.is_runner);
    let finished = runner_is_whole && judge.teardown.is_some();
    if !errors.is_empty() || (finished && trace.format() >= Some(FORMAT_WITH_VERDICT)) {
        let is_marked = |mark: &str| runner.is_some_and(|it| it.annotations.iter().any(|note| note["type"] == mark));
        let failures = judge.reported(errors);
        let timed_out = failures.iter().any(|failure| is_test_timeout(&failure.message));
        return match (failures.is_empty(), is_marked("fail")) {
            (true, _) if is_marked("skip") || is_marked("fixme") => {
                Verdict { status: Status::Skipped, ..Verdict::default() }
            }
            (true, true) => {
                let failures = vec![judge.failure("Expected to fail, but passed.".into(), None, Vec::new())];
                Verdict { status: Status::Failed, failures, caveat: None }
            }
            (true, false) => Verdict { status: Status::Passed, ..Verdict::default() },
            (false, true) if !timed_out => {
                let caveat = Some("The test is marked `test.fail()`, and failed as expected.");
                Verdict { status: Status::Passed, failures: Vec::new(), caveat }
            }
            (false, _) => Verdict { status: Status::Failed, failures, caveat: None },
        };
    }
    let (failures, caveat) = if finished {
        (judge.in_steps(), "This format records no verdict, so it is inferred from the steps.")
    } else if runner.is_some() || trace.archive.is_cut_short() {
        (judge.in_calls(), "The recording ends before any verdict, so it is inferred from the calls.")
    } else {
        (judge.in_calls(), "A trace without the test runner has no verdict, and a caught error looks like a fatal one.")
    };
    Verdict {
        status: if failures.is_empty() { Status::Unknown } else { Status::Failed },
        failures,
        caveat: Some(caveat),
    }
}

struct Judge<'a> {
    trace: &'a Trace,
    actions: &'a [Action],
    /// When the runner began to clean up.
    teardown: Option<f64>,
    /// For each action, its last child that has an error.
    failed_child: Vec<Option<usize>>,
}

impl<'a> Judge<'a> {
    fn new(trace: &'a Trace) -> Self {
        let actions = &trace.actions;
        let mut failed_child = vec![None; actions.len()];
        for (index, action) in actions.iter().enumerate().filter(|(_, action)| action.error.is_some()) {
            if let Some(parent) = action.parent {
                failed_child[parent] = Some(index);
            }
        }
        let teardown = actions.iter().find(|action| action.is_teardown()).map(|action| action.start);
        Self { trace, actions, teardown, failed_child }
    }

    fn body_end(&self) -> f64 {
        self.teardown.unwrap_or(self.trace.duration)
    }

    /// The runner's errors, each with its action.
    fn reported(&self, errors: Vec<TestError>) -> Vec<Failure> {
        let mut unclaimed: Vec<usize> =
            (0..self.actions.len()).filter(|at| self.actions[*at].error.is_some()).collect();
        let mut failures = Vec::new();
        // The last of several equal errors belongs to the last action that has it.
        for TestError { message, stack } in errors.into_iter().rev() {
            let says_same =
                |at: &usize| self.actions[*at].error.as_deref().is_some_and(|own| same_error(own, &message));
            let same_place = |at: &usize| !stack.is_empty() && same_line(&self.actions[*at].stack, &stack);
            let claimed = (unclaimed.iter().rposition(|at| says_same(at) && same_place(at)))
                .or_else(|| unclaimed.iter().rposition(says_same))
                .map(|place| self.innermost(unclaimed.remove(place)));
            let interrupted = || self.interrupted().filter(|at| is_test_timeout(&message) || same_place(at));
            let action = match claimed {
                Some(at) if is_test_timeout(&message) && self.actions[at].call_id.is_none() => {
                    interrupted().or(claimed)
                }
                claimed => claimed.or_else(interrupted),
            };
            failures.push(self.failure(message, action, stack));
        }
        failures.reverse();
        // A test timeout is reported twice: bare, and then by the call that it interrupted.
        failures.dedup_by(|second, first| {
            let repeats = is_test_timeout(&first.message) && first.action.is_some() && first.action == second.action;
            if repeats {
                let says_both = second.message.contains(&first.message);
                first.message =
                    if says_both { second.message.clone() } else { format!("{}\n{}", first.message, second.message) };
            }
            repeats
        });
        failures
    }

    /// Without `error` events, an error counts if it was soft or if the test went no further.
    fn in_steps(&self) -> Vec<Failure> {
        let all = || self.actions.iter().enumerate();
        let body = all().take_while(|(_, action)| !action.is_teardown());
        // The calls inside `expect.poll` are recorded beside it, so the last step is the one that ends last.
        let end = |at: &usize| self.actions[*at].end.unwrap_or(f64::MAX);
        let top_level = body.filter(|(_, action)| action.parent.is_none() && action.kind != Kind::Attach);
        let last = top_level.map(|(at, _)| at).max_by(|one, other| end(one).total_cmp(&end(other)));
        let is_hook = |it: &Action| it.kind == Kind::Setup && it.parent.is_none_or(|at| self.actions[at].is_teardown());
        let fatal = all().filter(|(at, action)| Some(*at) == last || is_hook(action));
        let soft = all().filter(|(_, action)| action.title.starts_with("expect.soft"));
        let mut failed: Vec<_> =
            fatal.chain(soft).filter(|(_, action)| action.error.is_some()).map(|(at, _)| self.innermost(at)).collect();
        sort_by_number(&mut failed, |at| *at as f64);
        failed.dedup();
        let mut failures: Vec<_> = failed.into_iter().map(|at| self.failure_of(at)).collect();
        if let Some(running) = self.interrupted().filter(|at| Some(*at) >= last) {
            match failures.iter().position(|failure| is_test_timeout(&failure.message)) {
                Some(at) => failures[at] = self.failure(failures[at].message.clone(), Some(running), Vec::new()),
                None if failures.is_empty() => failures.push(self.failure_of(running)),
                None => {}
            }
        }
        failures
    }

    /// Without a runner, the last call that failed or never ended.
    fn in_calls(&self) -> Vec<Failure> {
        let calls =
            || self.actions.iter().enumerate().rev().filter(|(_, it)| matches!(it.kind, Kind::Call | Kind::Expect));
        let unfinished = calls().next().filter(|(_, last)| last.end.is_none() && last.selector().is_some());
        let failed = unfinished.or_else(|| calls().find(|(_, action)| action.error.is_some()));
        failed.map(|(at, _)| self.failure_of(at)).into_iter().collect()
    }

    /// An error is repeated on every enclosing step. One that was caught inside a step is a different one.
    fn innermost(&self, mut index: usize) -> usize {
        let error = |at: usize| self.actions[at].error.as_deref().unwrap_or_default();
        while let Some(child) = self.failed_child[index].filter(|child| error(index).contains(headline(error(*child))))
        {
            index = child;
        }
        index
    }

    /// The innermost action that was still running when the test's body was ended.
    fn interrupted(&self) -> Option<usize> {
        let moment = self.body_end();
        let running = |action: &Action| action.start < moment && action.end.is_none_or(|end| end > moment + 1.0);
        // A wait for an event can be left pending on purpose, so a call that has an element comes first.
        (self.actions.iter().rposition(|action| running(action) && action.selector().is_some()))
            .or_else(|| self.actions.iter().rposition(running))
    }

    fn failure_of(&self, index: usize) -> Failure {
        let action = &self.actions[index];
        let message = match (&action.error, action.matcher()) {
            (Some(error), Some(matcher)) if error == "Expect failed" => {
                let facts = [
                    ("Locator", action.locator().map(str::to_owned)),
                    ("Expected", action.expected()),
                    ("Received", action.received().map(|text| format!("\"{text}\""))),
                ];
                let lines = facts.into_iter().filter_map(|(name, value)| Some(format!("\n{name}: {}", value?)));
                format!("Expect {matcher} failed{}", lines.collect::<String>())
            }
            (Some(error), _) => error.clone(),
            (None, _) => "The action never finished.".into(),
        };
        self.failure(message, Some(index), Vec::new())
    }

    fn failure(&self, message: String, index: Option<usize>, mut stack: Vec<StackFrame>) -> Failure {
        let action = index.map(|at| &self.actions[at]);
        let own_stack =
            action.filter(|it| stack.is_empty() || (same_line(&it.stack, &stack) && it.stack.len() > stack.len()));
        if let Some(action) = own_stack {
            stack = action.stack.clone();
        }
        // An action that the timeout cut off is ended later, by the clean-up.
        let cut_off = action.is_some_and(|action| action.start < self.body_end());
        let end = action.and_then(|action| action.end).map(|end| if cut_off { end.min(self.body_end()) } else { end });
        // Format 6 records a thrown error as a step of its own, which is no action of the test.
        let thrown =
            action.is_some_and(|action| action.kind == Kind::Setup && same_error(&action.title, headline(&message)));
        Failure { message, action: index.filter(|_| !thrown), stack, time: end.unwrap_or(self.body_end()) }
    }
}

fn is_test_timeout(message: &str) -> bool {
    let line = headline(message);
    line.contains("Test timeout of ") || line.contains("hook timeout of ")
}

fn same_error(one: &str, other: &str) -> bool {
    headline(one) == headline(other) && one.lines().skip(1).eq(other.lines().skip(1))
}

fn same_line(one: &[StackFrame], other: &[StackFrame]) -> bool {
    one.first().zip(other.first()).is_some_and(|(one, other)| one.line == other.line && one.file == other.file)
}
