//! Joins the agent's ES modules, which the linters check one by one, into the body of one function.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

/// These are scripts of their own.
const NOT_MODULES: [&str; 2] = ["ask.js", "hook.js"];
/// It alone uses other modules' constants as it loads, so it comes last.
const ENTRY: &str = "agent.js";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/page");
    let mut names = Vec::new();
    for entry in fs::read_dir("src/page")? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| name.ends_with(".js") && !NOT_MODULES.contains(&name.as_str()));
    names.sort_by_key(|name| (name == ENTRY, name.clone()));

    let mut body = String::new();
    for name in names {
        let module = fs::read_to_string(Path::new("src/page").join(name))?;
        let after_imports = module.rsplit_once(".js';\n").map_or(&*module, |(_, rest)| rest);
        for line in after_imports.lines().map(str::trim).filter(|line| is_code(line)) {
            body.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
    }
    let mut hasher = DefaultHasher::new();
    body.hash(&mut hasher);
    println!("cargo::rustc-env=AGENT_FINGERPRINT={:x}", hasher.finish() as u32);
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("agent.js"), body)
}

/// Whole-line comments are left out.
fn is_code(line: &str) -> bool {
    let is_comment = line == "/**" || line.starts_with('*') || line.starts_with("/*") && line.ends_with("*/");
    !(line.is_empty() || is_comment || line.starts_with("//"))
}
