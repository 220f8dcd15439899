//! MCP on the standard streams, without a hop to another thread for each message.

use std::io;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{JsonRpcMessage, ServerResult};
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, DuplexStream};
use tokio::sync::Mutex;

use super::Server;

type Input = Box<dyn AsyncRead + Send + Unpin>;
type Output = Box<dyn AsyncWrite + Send + Unpin>;

/// rmcp reads, and this writes, because rmcp's types cannot carry the list of tools as ready text.
pub struct Stdio {
    reader: AsyncRwTransport<RoleServer, Input, DuplexStream>,
    output: Arc<Mutex<Output>>,
    server: Server,
}

impl Stdio {
    pub fn new(server: Server) -> Self {
        let (input, output) = streams();
        let output = Arc::new(Mutex::new(output));
        // The reader answers malformed messages itself.
        let (complaints, heard) = tokio::io::duplex(4096);
        let (mut heard, shared) = (BufReader::new(heard).lines(), output.clone());
        tokio::spawn(async move {
            while let Ok(Some(line)) = heard.next_line().await {
                write_line(&shared, line).await.ok();
            }
        });
        Self { reader: AsyncRwTransport::new(input, complaints), output, server }
    }

    fn encode(&self, message: &TxJsonRpcMessage<RoleServer>) -> serde_json::Result<String> {
        let line = serde_json::to_string(message)?;
        Ok(match message {
            JsonRpcMessage::Response(response) if matches!(response.result, ServerResult::ListToolsResult(_)) => {
                let (before, after) = line.split_once(r#""tools":[]"#).unwrap_or_default();
                [before, r#""tools":"#, &self.server.tools(), after].concat()
            }
            _ => line,
        })
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: TxJsonRpcMessage<RoleServer>) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let (line, output) = (self.encode(&message), self.output.clone());
        async move { write_line(&output, line?).await }
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        self.reader.receive().await
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.lock().await.flush().await
    }
}

async fn write_line(output: &Mutex<Output>, line: String) -> io::Result<()> {
    let mut output = output.lock().await;
    output.write_all((line + "\n").as_bytes()).await?;
    output.flush().await
}

/// rmcp does this for pipes, but clients that run on Node give their servers sockets.
fn streams() -> (Input, Output) {
    #[cfg(unix)]
    if let (Some(input), Some(output)) = (socket(std::io::stdin()), socket(std::io::stdout())) {
        return (Box::new(input), Box::new(output));
    }
    let (input, output) = rmcp::transport::io::stdio_pipes();
    (Box::new(input), Box::new(output))
}

#[cfg(unix)]
fn socket(stream: impl std::os::fd::AsFd) -> Option<tokio::net::UnixStream> {
    let socket = std::os::unix::net::UnixStream::from(stream.as_fd().try_clone_to_owned().ok()?);
    socket.local_addr().and_then(|_| socket.set_nonblocking(true)).ok()?;
    tokio::net::UnixStream::from_std(socket).ok()
}
