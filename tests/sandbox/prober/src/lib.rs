//! A pack that passes whatever a test asks straight to the host, so that only the host's checks stand in the way.

mod machine;
mod page;

use tabscope_sdk::prelude::*;

pack!(
    name = "prober",
    needs = [page_observe, page_interact, page_script, state, tools],
    tools = [
        machine::prober_connect,
        machine::prober_print,
        machine::prober_environment,
        machine::prober_log,
        machine::prober_reply,
        page::prober_send,
        page::prober_perform,
        page::prober_linger,
        page::prober_state,
        page::prober_call,
    ],
);
