//! Logging, progress, time and validation.

use std::sync::LazyLock;
use std::time::Duration;

use super::Guest;
use super::bindings::tabscope::pack::runtime;
use crate::config::is_switched_on;
use crate::dispatch::{Progress, complaints};
use crate::failure::Result;

const MAX_LOG_LINES: usize = 1000;

static IS_LOGGING: LazyLock<bool> = LazyLock::new(|| is_switched_on("TABSCOPE_LOG"));

impl runtime::Host for Guest {
    async fn log(&mut self, level: String, message: String) -> wasmtime::Result<()> {
        if level == "panic" {
            self.last_words = Some(message);
        } else if let Some(scope) = self.scope.as_ref().filter(|_| *IS_LOGGING && self.logged_lines <= MAX_LOG_LINES) {
            self.logged_lines += 1;
            let line = if self.logged_lines > MAX_LOG_LINES {
                format!("warn: a call logs at most {MAX_LOG_LINES} lines")
            } else {
                scope.call.one_line(&format!("{level}: {message}")).await
            };
            eprintln!("{} {line}", scope.pack.config.name);
        }
        Ok(())
    }

    async fn progress(&mut self, done: f64, total: Option<f64>, message: String) -> wasmtime::Result<()> {
        if let Some(scope) = &self.scope {
            scope.call.report(Progress { done, total, message }).await;
        }
        Ok(())
    }

    async fn now(&mut self) -> wasmtime::Result<f64> {
        Ok(self.scope.as_ref().map_or(0.0, |scope| scope.call.now().as_secs_f64() * 1000.0))
    }

    async fn sleep(&mut self, milliseconds: u32) -> wasmtime::Result<()> {
        tokio::time::sleep(Duration::from_millis(milliseconds.into())).await;
        Ok(())
    }

    async fn settings(&mut self) -> wasmtime::Result<String> {
        let settings = self.scope.as_ref().map(|scope| scope.pack.config.settings.clone());
        Ok(serde_json::Value::Object(settings.unwrap_or_default()).to_string())
    }

    async fn validate(&mut self, schema: String, value: String) -> Result<Vec<String>> {
        complaints(&schema, &value)
    }
}
