//! Lists the built-in packs with their hashes, so that starting up need not hash them.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use sha2::{Digest, Sha256};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=host/builtin");
    let mut list = String::new();
    for entry in fs::read_dir(Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("host/builtin"))? {
        let component = entry?.path();
        if component.extension().is_some_and(|extension| extension == "wasm") {
            let name = component.file_stem().unwrap_or_default();
            let hash = Sha256::digest(fs::read(&component)?);
            let manifest = component.with_extension("json");
            writeln!(
                list,
                r#"Builtin {{ name: {name:?}, hash: "{hash:x}",
                    component: include_bytes!({component:?}), manifest: include_str!({manifest:?}) }},"#
            )?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("builtin.rs"), format!("&[{list}]"))?)
}
