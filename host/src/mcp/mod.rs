//! The MCP server.

mod listing;
mod stdio;

use std::sync::{Arc, LazyLock};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::runtime::Runtime;
use tokio::sync::mpsc;

use crate::browser::Client;
use crate::dispatch::{Answer, Host, Interface, Invocation, Part, Progress, ProgressSink, Session};
use crate::failure::Failure;

const MAX_WAITING_REPORTS: usize = 16;

/// Calls run here, beside each other and away from the transport. A client that only lists never starts it.
static WORKERS: LazyLock<Runtime> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism().map_or(2, usize::from).clamp(2, 4);
    tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build().expect("threads can start")
});

/// Serves one client on the standard streams until it goes away.
pub async fn serve(host: Arc<Host>) -> anyhow::Result<()> {
    let session = Arc::new(Session { client: Client::mcp(), interface: Interface::Mcp, wants_data: false });
    let transport = stdio::Stdio::new(host.clone());
    match (Server { host, session }).serve(transport).await {
        Ok(running) => Ok(running.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

struct Server {
    host: Arc<Host>,
    session: Arc<Session>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let from_packs = self.host.catalog.packs.iter().map(|pack| &pack.manifest.instructions);
        let paragraphs: Vec<_> =
            from_packs.chain(self.host.warnings()).map(|text| text.trim()).filter(|text| !text.is_empty()).collect();
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tabscope", env!("CARGO_PKG_VERSION")))
            .with_instructions(paragraphs.join("\n\n"))
    }

    /// The transport fills the list in.
    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(Vec::new()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let asked = Arc::new(Invocation::new(&request.name, request.arguments.unwrap_or_default()));
        let token = context.meta.get_progress_token();
        let (sender, mut reports) = mpsc::channel(MAX_WAITING_REPORTS);
        let sink = token.is_some().then(|| Box::new(move |progress| drop(sender.try_send(progress))) as ProgressSink);
        let mut call = WORKERS.spawn({
            let (host, session, asked, cancelled) =
                (self.host.clone(), self.session.clone(), asked.clone(), context.ct.clone());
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
            Ok(Some(answer)) => return Ok(result(answer).into()),
            Ok(None) => Failure::new("cancelled", "the client cancelled the call"),
            Err(panic) => Failure::new("internal", format!("tabscope has a bug: {panic}")),
        };
        Ok(result(Err(self.host.refuse(&self.session, &asked, failure))).into())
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
