//! The host masks every reply. A pack helps where only it can know what is secret, and where it cuts text.

use crate::Result;
use crate::bindings::secrets as host;

/// Masks this value in everything that the call says. Needs `secrets`.
pub fn register(value: &str) -> Result<()> {
    Ok(host::register(value)?)
}

/// Masks a text now. Do so before cutting it, because half a secret is not recognised.
pub fn mask(text: &str) -> String {
    mask_all(&[text.to_owned()]).remove(0)
}

/// Masks many texts in one call to the host.
pub fn mask_all(texts: &[String]) -> Vec<String> {
    host::mask(texts)
}
