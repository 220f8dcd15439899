//! Lists what the binary embeds: the built-in packs, with their hashes so that no start need compute them,
//! the demo's files, and those of a new pack.

use std::path::Path;
use std::{env, fs, io};

use sha2::{Digest, Sha256};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=host/builtin");
    println!("cargo::rerun-if-changed=host/demo");
    println!("cargo::rerun-if-changed=host/template");
    // Relocating a binary of this size takes a sixth of the server's start. docs/architecture.md has the trade.
    if env::var("TARGET")? == "x86_64-unknown-linux-gnu" {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    let (host, out) = (Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("host"), env::var("OUT_DIR")?);
    fs::write(Path::new(&out).join("builtin.rs"), format!("&[{}]", builtins(&host.join("builtin"))?))?;
    fs::write(Path::new(&out).join("demo.rs"), format!("&[{}]", files(&host.join("demo"), "")?))?;
    fs::write(Path::new(&out).join("template.rs"), format!("&[{}]", files(&host.join("template"), "")?))?;
    Ok(())
}

fn builtins(folder: &Path) -> io::Result<String> {
    let mut list = String::new();
    for entry in fs::read_dir(folder)? {
        let component = entry?.path();
        if let Some(name) = component.file_name().and_then(|name| name.to_str()?.strip_suffix(".wasm.gz")) {
            let hash = Sha256::digest(fs::read(&component)?);
            let manifest = folder.join(format!("{name}.index"));
            list += &format!(
                r#"Builtin {{ name: {name:?}, hash: "{hash:x}",
                    gzipped: include_bytes!({component:?}), manifest: include_str!({manifest:?}) }},"#
            );
        }
    }
    Ok(list)
}

fn files(folder: &Path, prefix: &str) -> io::Result<String> {
    let mut list = String::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().display()));
        list += &if path.is_dir() {
            files(&path, &format!("{name}/"))?
        } else {
            format!("({name:?}, include_bytes!({path:?})),")
        };
    }
    Ok(list)
}
