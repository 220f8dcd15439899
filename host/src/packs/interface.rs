//! The version of `tabscope:pack` that this host speaks.

use anyhow::{Result, ensure};
use wasmtime::component::Component;

use super::engine::ENGINE;

const TRACK: &str = "0.1";

/// Linking would not notice another version in a pack that imports only types.
pub fn check(component: &Component) -> Result<()> {
    for (name, _) in component.component_type().imports(&ENGINE) {
        if let Some((_, version)) = name.strip_prefix("tabscope:pack/").and_then(|rest| rest.split_once('@')) {
            ensure!(
                version.rsplit_once('.').is_some_and(|(track, _)| track == TRACK),
                "it is built for version {version} of the pack interface, and this tabscope supports {TRACK}"
            );
        }
    }
    Ok(())
}
