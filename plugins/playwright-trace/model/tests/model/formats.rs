//! What differs between formats, and what counts as a failure.

use serde_json::{Value, json};
use trace_model::{Error, Level, Status};

use super::{after, before, header, lines, load, zip, zip_of_texts};

const CLICK: [&str; 2] = ["Frame", "click"];

fn teardown(time: f64) -> [Value; 2] {
    [before("end", ["Test", "hook"], time, json!({ "title": "After Hooks" })), after("end", time + 1.0, None)]
}

#[test]
fn format_4_joins_by_name_and_time_and_finds_its_console() {
    let named = json!({ "apiName": "locator.click", "wallTime": 5000, "params": { "selector": "#go" } });
    let runner =
        [before("pw:api@1", ["Test", "step"], 10.0, named.clone()), after("pw:api@1", 30.0, Some("Error: late"))];
    let context = [
        json!({ "version": 4, "type": "context-options", "browserName": "webkit" }),
        before("call@7", CLICK, 11.0, named),
        json!({ "type": "object", "class": "ConsoleMessage", "guid": "m", "initializer": { "type": "error", "text": "oops" } }),
        json!({ "type": "event", "method": "console", "params": { "message": { "guid": "m" } }, "time": 12 }),
        json!({ "type": "after", "callId": "call@7", "endTime": 29, "log": ["waiting for locator('#go')"], "error": { "error": { "message": "late" } } }),
    ];
    let trace = load(zip(&[("0-trace.trace", &context), ("1-trace.trace", &runner)])).unwrap();
    let [action] = &trace.actions[..] else { panic!("{:?}", trace.actions) };
    assert_eq!((action.locator(), action.error.as_deref()), (Some("locator('#go')"), Some("Error: late")));
    assert_eq!((trace.messages[0].level, &*trace.messages[0].text), (Level::Error, "oops"));
}

#[test]
fn a_remote_clock_is_aligned() {
    let runner = [header(7, "testRunner", 100.0), before("pw:api@1", ["Test", "step"], 150.0, json!({}))];
    let remote = [
        header(7, "library", 9e6),
        before("call@1", CLICK, 9e6 + 60.0, json!({ "stepId": "pw:api@1" })),
        after("call@1", 9e6 + 90.0, None),
    ];
    let trace = load(zip(&[("0-trace.trace", &remote), ("test.trace", &runner)])).unwrap();
    assert_eq!(trace.actions.iter().map(|action| (action.start, action.end)).collect::<Vec<_>>(), [(60.0, Some(90.0))]);
}

#[test]
fn an_error_that_was_caught_inside_a_failing_step_is_not_blamed() {
    let mut runner = vec![
        header(10, "testRunner", 0.0),
        before("step", ["Test", "test.step"], 1.0, json!({ "title": "Pay" })),
        before("inner", ["Test", "pw:api"], 2.0, json!({ "parentId": "step" })),
        after("inner", 3.0, Some("TimeoutError: caught")),
        after("step", 4.0, Some("Error: thrown")),
        json!({ "type": "error", "message": "thrown" }),
    ];
    runner.extend(teardown(5.0));
    let trace = load(zip(&[("test.trace", &runner)])).unwrap();
    assert_eq!(trace.verdict.failures.iter().map(|failure| failure.action).collect::<Vec<_>>(), [Some(0)]);
}

#[test]
fn only_a_finished_runner_can_say_passed() {
    let mut runner =
        vec![header(10, "testRunner", 0.0), before("a", ["Test", "expect"], 1.0, json!({})), after("a", 2.0, None)];
    assert_eq!(load(zip(&[("test.trace", &runner)])).unwrap().verdict.status, Status::Unknown);
    runner.extend(teardown(3.0));
    assert_eq!(load(zip(&[("test.trace", &runner)])).unwrap().verdict.status, Status::Passed);
}

#[test]
fn requests_past_six_connections_wait() {
    let request = json!({ "type": "resource-snapshot", "snapshot": {
        "_monotonicTime": 10, "time": 100, "timings": { "wait": 100 },
        "request": { "method": "GET", "url": "http://a.test/", "headers": [{ "name": "x", "value": "ends like a list }]," }] },
        "response": { "status": 200, "httpVersion": "HTTP/1.1", "headers": [{ "name": "y", "value": "" }], "content": {} },
    } });
    let trace =
        load(zip(&[("trace.trace", &[header(10, "library", 0.0)]), ("trace.network", &vec![request; 7])])).unwrap();
    assert_eq!(
        trace.requests.iter().filter_map(|request| request.end).collect::<Vec<_>>(),
        [110.0, 110.0, 110.0, 110.0, 110.0, 110.0, 210.0]
    );
    assert_eq!(trace.requests[0].request_headers()[0].value, "ends like a list }],");
}

#[test]
fn the_attached_outline_stands_in_for_snapshots() {
    let attach = json!({ "type": "after", "callId": "x", "attachments": [{ "name": "error-context", "file": "attachments/a" }] });
    let yaml = "# Page\n\n```yaml\n- main [ref=e1]:\n  - link \"a: b\" [ref=e2]:\n    - /url: /x\n  - textbox \"City\" [disabled]: Kobe\n  - paragraph: Hello\n```\n";
    let files = [("test.trace", lines(&[header(10, "testRunner", 0.0), attach])), ("attachments/a", yaml.into())];
    let trace = load(zip_of_texts(&files)).unwrap();
    let printed = trace.outline(trace.final_snapshot().unwrap()).unwrap().print(&str::to_owned);
    assert_eq!(printed, "main\n  link \"a: b\"\n  textbox \"City\" [disabled] = \"Kobe\"\n  text \"Hello\"\n");
}

#[test]
fn too_many_entries_are_refused_before_they_are_read() {
    let mut bytes = b"PK\x03\x04".to_vec();
    bytes.extend(
        [&b"PK\x06\x06"[..], &[0; 28], &5_000_000u64.to_le_bytes(), &[0; 36], b"PK\x05\x06", &[0; 18]].concat(),
    );
    assert!(matches!(load(bytes), Err(Error::TooLarge(_))));
}

#[test]
fn the_runner_s_marks_change_the_verdict() {
    let status = |mark: &str, errors: &[&str]| {
        let mut runner = vec![header(10, "testRunner", 0.0)];
        runner[0]["annotations"] = json!([{ "type": mark }]);
        runner.extend(errors.iter().map(|message| json!({ "type": "error", "message": message })));
        runner.extend(teardown(3.0));
        load(zip(&[("test.trace", &runner)])).unwrap().verdict.status
    };
    assert_eq!(
        [status("fail", &["no"]), status("fail", &[]), status("skip", &[])],
        [Status::Passed, Status::Failed, Status::Skipped]
    );
    assert_eq!(status("fail", &["Test timeout of 5ms exceeded."]), Status::Failed);
}

#[test]
fn format_6_infers_failures_from_steps_and_never_claims_a_pass() {
    let step =
        |id: &str, start, parent: Option<&str>| before(id, ["Test", "step"], start, json!({ "parentId": parent }));
    let failed = |body: &[Value], hooks: &[Value]| {
        let after_hooks = before("hook@9", ["Test", "step"], 50.0, json!({ "apiName": "After Hooks" }));
        let trace = load(zip(&[("test.trace", &[body, &[after_hooks], hooks].concat())])).unwrap();
        assert_ne!(trace.verdict.status, Status::Passed);
        trace.verdict.failures.into_iter().map(|failure| failure.message).collect::<Vec<_>>()
    };
    let inner = [step("pw:api@2", 2.0, None), after("pw:api@2", 3.0, None)];
    let poll = |end| [&[step("expect@1", 1.0, None), after("expect@1", end, Some("poll"))][..], &inner].concat();
    assert_eq!(failed(&poll(9.0), &[]), ["poll"]);
    assert!(failed(&poll(1.5), &[]).is_empty(), "the test went on, so it caught the error");
    assert_eq!(
        failed(&inner, &[step("hook@10", 51.0, Some("hook@9")), after("hook@10", 52.0, Some("afterEach"))]),
        ["afterEach"]
    );
}
