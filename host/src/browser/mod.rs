//! The way to the browser. A call's [`Visit`] checks what the pack may do and talks to the broker, the
//! background process that holds the one connection and all that must outlive a call.

mod broker;
mod discovery;
mod launch;
mod link;
mod methods;
mod reach;
mod runtime_folder;
mod settings;
mod status;
mod transfers;
mod visit;
mod wire;

pub use broker::run_broker;
pub use link::BROKER_COMMAND;
pub use reach::Origins;
pub use settings::Settings;
pub use visit::{Caller, Client, TabId, Visit};

/// Sixteen hex digits that nobody can guess.
fn random_word() -> String {
    format!("{:016x}", getrandom::u64().expect("the system has a source of randomness"))
}
