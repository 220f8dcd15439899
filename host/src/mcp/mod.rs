//! The MCP server.

mod compact;
mod live;
mod stdio;

use std::sync::{Arc, LazyLock};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig, SubscriptionFilter,
};
use rmcp::service::{NotificationContext, RequestContext, ServerInitializeError, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::runtime::Runtime;
use tokio::sync::mpsc;

pub use self::live::Live;
use crate::browser::Client;
use crate::dispatch::{
    Answer, CALL_TOOL, FIND_TOOLS, Host, Interface, Invocation, Part, Progress, ProgressSink, Session,
};
use crate::failure::Failure;

const MAX_WAITING_REPORTS: usize = 16;

/// Calls run here, beside each other and away from the transport. A client that only lists never starts it.
static WORKERS: LazyLock<Runtime> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism().map_or(2, usize::from).clamp(2, 4);
    tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build().expect("threads can start")
});

/// Serves one client on the standard streams until it goes away.
pub async fn serve(live: Arc<Live>, is_compact: bool) -> anyhow::Result<()> {
    let interface = if is_compact { Interface::Compact } else { Interface::Mcp };
    let server = Server { live, session: Arc::new(Session { client: Client::mcp(), interface, wants_data: false }) };
    let running = match server.clone().serve(stdio::Stdio::new(server.clone())).await {
        Ok(running) => running,
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        Err(error) => return Err(error.into()),
    };
    tokio::spawn(async move { server.live.poll().await });
    Ok(running.waiting().await.map(drop)?)
}

#[derive(Clone)]
struct Server {
    live: Arc<Live>,
    session: Arc<Session>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let host = self.live.host();
        let from_packs = host.catalog.packs.iter().map(|pack| &pack.manifest.instructions);
        let texts = from_packs.chain(host.warnings()).map(|text| text.trim()).filter(|text| !text.is_empty());
        let paragraphs: Vec<_> = self.is_compact().then_some(compact::INSTRUCTIONS).into_iter().chain(texts).collect();
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_tool_list_changed().build())
            .with_server_info(Implementation::new("tabscope", env!("CARGO_PKG_VERSION")))
            .with_instructions(paragraphs.join("\n\n"))
    }

    /// Clients from before the revision 2026-07-28 are told of changes unasked.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        if !self.is_compact() {
            let mut changes = self.live.changes();
            tokio::spawn(async move {
                while changes.next().await && context.peer.notify_tool_list_changed().await.is_ok() {}
            });
        }
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    /// Later clients subscribe.
    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = self.live.changes();
        loop {
            tokio::select! {
                true = changes.next(), if !self.is_compact() => drop(context.sink().notify_tool_list_changed().await),
                () = context.cancelled() => return Ok(()),
            }
        }
    }

    /// The transport fills the list in.
    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        self.live.refreshed().await;
        Ok(ListToolsResult::with_all_items(Vec::new()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let host = self.live.refreshed().await;
        let asked = Invocation::new(&request.name, request.arguments.unwrap_or_default());
        let outcome = match asked.tool.as_str() {
            FIND_TOOLS if self.is_compact() => compact::find(&host.catalog, &asked.arguments)
                .map(|text| CallToolResult::success(vec![ContentBlock::text(text)])),
            CALL_TOOL if self.is_compact() => match compact::unwrap(&asked.arguments) {
                Ok(inner) => Ok(self.run(&host, inner, context).await),
                Err(failure) => Err(failure),
            },
            _ => Ok(self.run(&host, asked, context).await),
        };
        let refusal = |failure| result(Err(host.refuse(&self.session, &Invocation::default(), failure)));
        let mut result = outcome.unwrap_or_else(refusal);
        // Few people see a server's standard error.
        result.content.extend(self.live.take_complaint().map(ContentBlock::text));
        Ok(result.into())
    }
}

impl Server {
    fn is_compact(&self) -> bool {
        matches!(self.session.interface, Interface::Compact)
    }

    fn tools(&self) -> String {
        if self.is_compact() { compact::tools() } else { self.live.host().catalog.listing() }
    }

    async fn run(&self, host: &Arc<Host>, asked: Invocation, context: RequestContext<RoleServer>) -> CallToolResult {
        let asked = Arc::new(asked);
        let token = context.meta.get_progress_token();
        let (sender, mut reports) = mpsc::channel(MAX_WAITING_REPORTS);
        let sink = token.is_some().then(|| Box::new(move |progress| drop(sender.try_send(progress))) as ProgressSink);
        let mut call = WORKERS.spawn({
            let (host, session, asked, cancelled) =
                (host.clone(), self.session.clone(), asked.clone(), context.ct.clone());
            async move { cancelled.run_until_cancelled(host.answer(&session, &asked, sink)).await }
        });

        let mut rising = Rising::default();
        let outcome = loop {
            tokio::select! {
                biased;
                Some(progress) = reports.recv() => if let (Some(token), Some(progress)) = (&token, rising.next(progress)) {
                    let mut report = ProgressNotificationParam::new(token.clone(), progress.done).with_message(progress.message);
                    report.total = progress.total;
                    context.peer.notify_progress(report).await.ok();
                },
                outcome = &mut call => break outcome,
            }
        };
        let failure = match outcome {
            Ok(Some(answer)) => return result(answer),
            Ok(None) => Failure::new("cancelled", "the client cancelled the call"),
            Err(panic) => Failure::new("internal", format!("tabscope has a bug: {panic}")),
        };
        result(Err(host.refuse(&self.session, &asked, failure)))
    }
}

/// MCP's progress must rise, but a call may count a download and then its own work, each from zero.
#[derive(Default)]
struct Rising {
    base: f64,
    last: Option<f64>,
}

impl Rising {
    fn next(&mut self, progress: Progress) -> Option<Progress> {
        if let Some(last) = self.last.filter(|last| self.base + progress.done < *last) {
            self.base = last;
        }
        let done = self.base + progress.done;
        let has_risen = self.last.replace(done).is_none_or(|last| done > last);
        has_risen.then(|| Progress { done, total: progress.total.map(|total| self.base + total), ..progress })
    }
}

/// There is no `structuredContent`: given that, some clients show the model nothing else.
fn result(answer: Answer) -> CallToolResult {
    let done = match answer {
        Ok(done) => done,
        Err(failed) => return CallToolResult::error(vec![ContentBlock::text(failed.to_string())]),
    };
    let closing = done.closing_lines().collect::<Vec<_>>().join("\n");
    let blocks = done.parts.into_iter().chain([Part::Text(closing)]).filter_map(|part| match part {
        Part::Text(text) | Part::Json(text) => (!text.is_empty()).then(|| ContentBlock::text(text)),
        Part::Image { media_type, bytes } => Some(ContentBlock::image(BASE64_STANDARD.encode(bytes), media_type)),
    });
    CallToolResult::success(blocks.collect())
}
