//! A tab's recent events, in buffers of bounded size. A flood of one sort cannot push out another.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Serialize;

use super::cdp::Json;
use super::frames::Whereabouts;
use crate::browser::wire::Scope;
use crate::shapes::browser::EventQuery;

/// The beginnings of event names that share a buffer, and its size in bytes. The last takes the rest.
const BUFFERS: [(&[&str], usize); 4] = [
    (&["Runtime.console", "Runtime.exception", "Log."], 2 << 20),
    (&["Network."], 6 << 20),
    (&["Debugger.", "CSS."], 4 << 20),
    (&[""], 1 << 20),
];

/// Serialises as `shapes::browser::Event`.
#[derive(Serialize)]
pub struct Event {
    mark: u64,
    time: f64,
    frame: String,
    method: String,
    params: Json,
    /// Policy is applied to where the sender was, not to where it is when the event is read.
    #[serde(skip)]
    sender: Rc<Whereabouts>,
}

/// Serialises as `shapes::browser::Events`.
#[derive(Serialize)]
pub struct Found<'b> {
    pub events: Vec<&'b Event>,
    mark: u64,
    overflowed: bool,
}

#[derive(Default)]
struct Buffer {
    events: VecDeque<Event>,
    bytes: usize,
    last_dropped: u64,
}

#[derive(Default)]
pub struct EventLog {
    buffers: [Buffer; BUFFERS.len()],
    pub mark: u64,
}

impl Event {
    fn size(&self) -> usize {
        size_of::<Self>() + self.frame.len() + self.method.len() + self.params.get().len()
    }
}

impl EventLog {
    pub fn record(&mut self, frame: String, sender: Whereabouts, method: &str, params: Json) {
        let index = buffer_of(method);
        let buffer = &mut self.buffers[index];
        self.mark += 1;
        let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64() * 1000.0;
        let sender = match buffer.events.back() {
            Some(last) if *last.sender == sender => last.sender.clone(),
            _ => Rc::new(sender),
        };
        let event = Event { mark: self.mark, time, frame, method: method.to_owned(), params, sender };
        if event.size() > BUFFERS[index].1 / 2 {
            buffer.last_dropped = event.mark;
            return;
        }
        buffer.bytes += event.size();
        buffer.events.push_back(event);
        while buffer.bytes > BUFFERS[index].1
            && let Some(oldest) = buffer.events.pop_front()
        {
            buffer.bytes -= oldest.size();
            buffer.last_dropped = buffer.last_dropped.max(oldest.mark);
        }
    }

    pub fn find(&self, query: &EventQuery, scope: &Scope) -> Found<'_> {
        let mut verdict: Option<(&Rc<Whereabouts>, bool)> = None;
        let newer = self
            .buffers
            .iter()
            .flat_map(|buffer| buffer.events.range(buffer.events.partition_point(|event| event.mark <= query.after)..));
        let mut events: Vec<_> = newer
            .filter(|event| query.methods.iter().any(|method| event.method.starts_with(method)))
            .filter(|event| scope.sees_cookies || !event.method.ends_with("ExtraInfo"))
            .filter(|event| {
                verdict.take_if(|(sender, _)| !Rc::ptr_eq(sender, &event.sender));
                verdict.get_or_insert_with(|| (&event.sender, event.sender.refusal(&scope.reach).is_none())).1
            })
            .collect();
        events.sort_by_key(|event| event.mark);
        let overflowed = query.methods.iter().any(|method| self.buffers[buffer_of(method)].last_dropped > query.after);
        Found { events, mark: self.mark, overflowed }
    }
}

fn buffer_of(method: &str) -> usize {
    let holds = |(starts, _): &(&[&str], usize)| starts.iter().any(|start| method.starts_with(start));
    BUFFERS.iter().position(holds).expect("the last buffer takes every name")
}

#[cfg(test)]
mod tests {
    use serde_json::value::to_raw_value;

    use super::*;

    #[test]
    fn a_console_flood_is_bounded_and_spares_other_events() {
        let mut log = EventLog::default();
        let mut record = |method| {
            log.record(String::new(), Whereabouts::default(), method, to_raw_value(&"x".repeat(1000)).unwrap())
        };
        record("Page.loadEventFired");
        (0..5000).for_each(|_| record("Runtime.consoleAPICalled"));
        let find = |method: &str| {
            log.find(&EventQuery { methods: vec![method.to_owned()], ..EventQuery::default() }, &Scope::default())
        };

        let console = find("Runtime.consoleAPICalled");
        assert!(console.overflowed && (1500..2100).contains(&console.events.len()));
        assert_eq!(console.events.last().unwrap().mark, 5001);
        assert_eq!((find("Page.").events.len(), find("Page.").overflowed), (1, false));
    }
}
