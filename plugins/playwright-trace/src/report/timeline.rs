//! The last actions before a failure, against the requests and errors of that time.

use trace_model::sort_by_number;
use trace_model::{Kind, Level, Trace};

use crate::analysis::performance::is_timed;
use crate::analysis::requests::is_background;
use crate::show::{self, line};

const ACTIONS: usize = 8;
const REQUESTS: usize = 12;
const MESSAGES: usize = 4;

pub struct Timeline {
    pub from: f64,
    pub to: f64,
    pub failure: Option<f64>,
    /// In order of their start.
    pub rows: Vec<Row>,
    /// Requests of that time that have no row.
    pub omitted: usize,
}

pub struct Row {
    /// `action`, `request` or `message`.
    pub lane: &'static str,
    pub label: String,
    pub outcome: String,
    pub is_bad: bool,
    pub start: f64,
    pub end: f64,
}

impl Timeline {
    pub fn of(trace: &Trace) -> Self {
        let (moment, failure) = (trace.last_moment(), trace.verdict.failures.first());
        let actions = trace.actions.iter().enumerate().rev().filter(|(_, action)| action.start <= moment);
        let actions = actions.filter(|(_, action)| is_timed(action) || action.kind == Kind::Expect).take(ACTIONS);
        let mut rows: Vec<_> = actions
            .map(|(index, action)| Row {
                lane: "action",
                label: show::action_title(trace, index),
                outcome: show::span(trace.end_of(action) - action.start),
                is_bad: trace.verdict.failures.iter().any(|failure| failure.action == Some(index)),
                start: action.start,
                end: trace.end_of(action),
            })
            .collect();
        let from = rows.last().map_or(0.0, |first| first.start);
        let to = moment + (moment - from).max(1.0) * 0.04;

        let overlapping =
            trace.requests.iter().rev().filter(|it| it.start <= moment && it.end.is_none_or(|end| end >= from));
        let mut requests: Vec<_> =
            overlapping.filter(|request| !request.is_static() && !is_background(request)).collect();
        let is_bad = |request: &trace_model::Request| request.failed() || request.end.is_none_or(|end| end > moment);
        sort_by_number(&mut requests, |request| f64::from(!is_bad(request)));
        rows.extend(requests.iter().take(REQUESTS).map(|request| Row {
            lane: "request",
            label: show::request_name(trace, request),
            outcome: if request.status > 0 {
                request.status.to_string()
            } else {
                show::outcome(request).replace("net::", "")
            },
            is_bad: is_bad(request),
            start: request.start,
            end: request.end.unwrap_or(to),
        }));

        let messages = trace.messages.iter().rev().filter(|message| (from..=moment).contains(&message.time));
        let errors =
            messages.filter(|it| matches!(it.level, Level::Exception | Level::Error) && !it.is_about_request());
        rows.extend(errors.take(MESSAGES).map(|message| Row {
            lane: "message",
            label: line(&message.text, 160),
            outcome: if message.level == Level::Exception { "uncaught" } else { "console" }.into(),
            is_bad: true,
            start: message.time,
            end: message.time,
        }));
        sort_by_number(&mut rows, |row| row.start);
        Self { from, to, failure: failure.map(|it| it.time), rows, omitted: requests.len().saturating_sub(REQUESTS) }
    }

    /// Where a time lies across the chart, as a CSS percentage.
    pub fn offset(&self, time: f64) -> String {
        let tenths = show::ms(((time - self.from) / (self.to - self.from)).clamp(0.0, 1.0) * 1000.0);
        format!("{}.{}%", tenths / 10, tenths % 10)
    }
}
