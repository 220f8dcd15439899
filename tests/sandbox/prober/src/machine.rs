use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime;
use wasip2::sockets::network::{ErrorCode, IpAddressFamily, IpSocketAddress, Ipv4SocketAddress};
use wasip2::sockets::{instance_network, tcp_create_socket, udp_create_socket};

#[derive(Args)]
pub struct Port {
    /// A port of the test's own, on loopback.
    port: u32,
}

/// Connect by TCP and by UDP, and tell what stopped each.
#[tool(read_only)]
pub fn prober_connect(Port { port }: Port) -> Result<Reply> {
    let network = instance_network::instance_network();
    let at = |port| IpSocketAddress::Ipv4(Ipv4SocketAddress { address: (127, 0, 0, 1), port });
    let tcp = tcp_create_socket::create_tcp_socket(IpAddressFamily::Ipv4).and_then(|socket| {
        socket.start_connect(&network, at(port as u16))?;
        socket.subscribe().block();
        socket.finish_connect().map(drop)
    });
    let udp = udp_create_socket::create_udp_socket(IpAddressFamily::Ipv4)
        .and_then(|socket| socket.start_bind(&network, at(0)));
    Ok(Reply::json(&[tcp, udp].map(|outcome| outcome.err().as_ref().map(ErrorCode::name))))
}

#[derive(Args)]
pub struct Repeated {
    /// A text.
    text: String,
    /// How often.
    #[arg(default = 1)]
    times: usize,
}

/// Write to standard output and standard error.
#[tool(read_only)]
pub fn prober_print(Repeated { text, times }: Repeated) -> Result<Reply> {
    for stream in [wasip2::cli::stdout::get_stdout(), wasip2::cli::stderr::get_stderr()] {
        stream.blocking_write_and_flush(text.repeat(times).as_bytes()).ok();
    }
    Ok(Reply::text("printed"))
}

/// Tell the variables, arguments and folders that WASI offers.
#[tool(read_only)]
pub fn prober_environment() -> Result<Reply> {
    use wasip2::cli::environment::{get_arguments, get_environment, initial_cwd};
    let folders = wasip2::filesystem::preopens::get_directories().len();
    Ok(Reply::json(&(get_environment(), get_arguments(), initial_cwd(), folders)))
}

/// Log a text many times.
#[tool(read_only)]
pub fn prober_log(Repeated { text, times }: Repeated) -> Result<Reply> {
    (0..times).for_each(|_| runtime::log(&text));
    Ok(Reply::text("logged"))
}

/// Reply with a text many times over.
#[tool(read_only)]
pub fn prober_reply(Repeated { text, times }: Repeated) -> Result<Reply> {
    Ok(Reply::text(text.repeat(times)))
}
