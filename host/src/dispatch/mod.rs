//! The way of every call, from MCP or the shell: policy, validation, the pack, masking and cutting.

mod answer;
mod call;
mod cut;
mod next;
mod policy;
mod validate;

use std::sync::Arc;

use serde_json::{Map, Value};

pub use self::answer::{Answer, Done, Failed, Part};
pub use self::call::{Call, Progress, ProgressSink, Scope};
pub use self::next::{CALL_TOOL, FIND_TOOLS, Interface};
use self::policy::Policy;
use self::validate::Validators;
pub use self::validate::complaints;
pub use self::validate::validator;
use crate::browser::Client;
use crate::config::Config;
use crate::failure::{Failure, Result};
use crate::packs::{Catalog, Pack};
use crate::shapes::reply::Next;

pub type Arguments = Map<String, Value>;

/// A tool's name and its arguments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Invocation {
    pub tool: String,
    pub arguments: Arguments,
}

impl Invocation {
    /// A null argument counts as absent, since models send those for what they leave out.
    pub fn new(tool: &str, mut arguments: Arguments) -> Self {
        arguments.retain(|_, value| !value.is_null());
        Self { tool: tool.to_owned(), arguments }
    }

    /// Spells out a `Next` that means this call again.
    pub fn resolve(&self, next: Next) -> Next {
        let (tool, mut arguments) = match &next.tool {
            Some(tool) => (tool, Arguments::new()),
            None => (&self.tool, self.arguments.clone()),
        };
        arguments.extend(next.arguments);
        let Self { tool, arguments } = Self::new(tool, arguments);
        Next { tool: Some(tool), arguments, note: next.note }
    }
}

/// One client, and how it wants to be answered.
pub struct Session {
    pub client: Client,
    pub interface: Interface,
    /// A program reads the answers: it gets a tool's data, and nothing is cut or fenced.
    pub wants_data: bool,
}

pub struct Host {
    pub config: Config,
    pub catalog: Catalog,
    policy: Policy,
    validators: Validators,
}

impl Host {
    pub async fn start(config: Config) -> Result<Arc<Self>> {
        Self::with_running(config, &[]).await
    }

    /// A host for another configuration. Calls that are running in this one go on.
    pub async fn restart(&self, config: Config) -> Result<Arc<Self>> {
        Self::with_running(config, &self.catalog.packs).await
    }

    async fn with_running(config: Config, running: &[Arc<Pack>]) -> Result<Arc<Self>> {
        let catalog = Catalog::load(&config.packs, running).await?;
        let policy = Policy::new(&config.deny_actions, &catalog)?;
        Ok(Arc::new(Self { config, catalog, policy, validators: Validators::default() }))
    }

    /// What the user should know about this start, one sentence each.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.catalog.problems.iter().chain(&self.policy.warnings)
    }

    /// Dropping the future cancels the call and releases all that it holds.
    pub async fn answer(
        self: &Arc<Self>,
        session: &Session,
        asked: &Invocation,
        progress: Option<ProgressSink>,
    ) -> Answer {
        let Some(entry) = self.catalog.get(&asked.tool) else {
            return Err(self.refuse(session, asked, self.catalog.unknown(&asked.tool, str::to_owned)));
        };
        let call = Arc::new(Call::new(self.clone(), session.client.clone(), entry.tool, &asked.arguments, progress));
        let result = call.run_outermost(entry, &asked.arguments).await;
        answer::compose(&call, session, asked, entry.tool, result).await
    }

    /// The answer for a failure outside any call.
    pub fn refuse(&self, session: &Session, asked: &Invocation, failure: Failure) -> Failed {
        let masker = Default::default();
        let next = next::after_failure(&self.catalog, &session.interface, asked, &failure, &masker);
        Failed::new(&failure, next, &masker)
    }
}
