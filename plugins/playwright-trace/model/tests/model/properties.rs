//! Seeded random inputs.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Value, json};
use tabscope_aria::{Dom, NodeId};
use trace_model::{Status, Trace};

use super::{after, before, header, lines, load, snapshot, zip, zip_of_texts};

/// A DOM in Playwright's encoding, without back-references.
fn random_node(rng: &mut Rng, depth: u32) -> Value {
    if depth == 0 || rng.u8(..4) == 0 {
        return ["a", "\"],\"viewport\":{", "é\\", "[[0,0]]"][rng.usize(..4)].into();
    }
    let mut element = vec![["DIV", "P"][rng.usize(..2)].into(), json!({ "title": (["}", "\"", "x"][rng.usize(..3)]) })];
    element.extend((0..rng.usize(..4)).map(|_| random_node(rng, depth - 1)));
    element.into()
}

/// Replaces whatever an earlier snapshot had by a reference to it, numbering nodes as Playwright does.
fn encode(node: &Value, snapshot: usize, count: &mut usize, known: &mut HashMap<String, (usize, usize)>) -> Value {
    if let Some((earlier, index)) = known.get(&node.to_string()) {
        return json!([[snapshot - earlier, index]]);
    }
    let mut encoded = node.clone();
    for child in encoded.as_array_mut().into_iter().flatten().skip(2) {
        *child = encode(child, snapshot, count, known);
    }
    known.insert(node.to_string(), (snapshot, *count));
    *count += 1;
    encoded
}

fn decode(dom: &Dom, node: NodeId) -> Value {
    let Some(title) = dom.attribute(node, "title") else { return dom.content(node).into() };
    let head = [dom.tag(node).to_uppercase().into(), json!({ "title": title })];
    head.into_iter().chain(dom.children(node).map(|child| decode(dom, child))).collect()
}

#[test]
fn back_references_resolve_to_the_original_pages() {
    for seed in 0..40 {
        let (mut rng, mut known) = (Rng::with_seed(seed), HashMap::new());
        let pages: Vec<_> = (0..12).map(|_| random_node(&mut rng, 4)).collect();
        let snapshots = pages.iter().enumerate().map(|(at, page)| snapshot(encode(page, at, &mut 0, &mut known)));
        let events: Vec<_> = [header(10, "library", 0.0)].into_iter().chain(snapshots).collect();
        let trace = load(zip(&[("trace.trace", &events)])).unwrap();
        for (at, expected) in pages.iter().enumerate().rev() {
            let resolved = trace.page(at).unwrap().unwrap();
            let dom = resolved.page.dom();
            assert_eq!(decode(dom, dom.children(Dom::ROOT).next().unwrap()), *expected, "seed {seed}, snapshot {at}");
        }
    }
}

fn failing_test() -> Vec<Value> {
    let style =
        "@media (min-width: 1px) { .a:not(.b) > p { display: none; & i { visibility: hidden } } } @import 'x.css';";
    vec![
        header(10, "testRunner", 0.0),
        before("s", ["Test", "test.step"], 1.0, json!({ "title": "Pay é" })),
        before("c", ["Test", "pw:api"], 2.0, json!({ "parentId": "s", "stack": [{ "file": "a.js", "line": 3 }] })),
        snapshot(
            json!(["DIV", { "class": "a" }, ["STYLE", {}, style], ["P", {}, "one"], ["IFRAME", { "src": "/snapshot/f" }]]),
        ),
        snapshot(json!(["DIV", {}, [[1, 5]], [[0, 0]], "two \u{1f3ad}"])),
        after("c", 3.0, Some("Error: late")),
        after("s", 4.0, Some("Error: late")),
        json!({ "type": "error", "message": "Error: late" }),
        before("end", ["Test", "hook"], 5.0, json!({ "title": "After Hooks" })),
    ]
}

/// Reads all that is read on demand, and counts the snapshots that are readable.
fn exercise(trace: &Trace) -> usize {
    trace.final_snapshot();
    trace.password_values();
    (0..trace.snapshots.list().len()).filter(|at| trace.outline(*at).is_ok() && trace.new_texts(*at).is_ok()).count()
}

#[test]
fn an_archive_cut_anywhere_never_reads_as_passed() {
    let whole = zip(&[("test.trace", &failing_test())]);
    let mut failed = 0;
    for length in 0..whole.len() {
        let Ok(trace) = load(whole[..length].to_vec()) else { continue };
        exercise(&trace);
        assert!(trace.verdict.status != Status::Passed && !trace.warnings.is_empty(), "{length} bytes");
        failed += usize::from(trace.verdict.status == Status::Failed);
    }
    assert!(failed > 50, "what survives is read");
}

#[test]
fn garbled_events_and_archives_never_panic() {
    let events = lines(&failing_test());
    let archive = zip(&[("test.trace", &failing_test())]);
    let mut readable = 0;
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let mut garble = |bytes: &[u8]| {
            let mut bytes = bytes.to_vec();
            for _ in 0..rng.usize(1..4) {
                let at = rng.usize(..bytes.len());
                bytes[at] = if rng.bool() { rng.u8(..) } else { rng.choice(*b"[]{}\",:\\019-").unwrap() };
            }
            bytes
        };
        let inputs = [zip_of_texts(&[("test.trace", garble(&events))]), garble(&archive)];
        readable +=
            inputs.into_iter().filter_map(|input| load(input).ok()).map(|trace| exercise(&trace)).sum::<usize>();
    }
    assert!(readable > 1500, "a fault in one place spares the rest");
}
