//! `tabscope pack build`: from a Rust crate to a component, or to a native library.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

const TARGET: &str = "wasm32-unknown-unknown";
/// Inflating and searching take a quarter less time with SIMD, which the host always has.
const FLAGS: [&str; 1] = ["-Ctarget-feature=+simd128"];

#[derive(Clone, Copy)]
pub enum Kind {
    Component,
    /// With the dev profile: it is for debuggers, and a panic must unwind or it would end the host.
    Native,
}

#[derive(Deserialize)]
struct Metadata {
    workspace_root: PathBuf,
}

/// One line of cargo's JSON output.
#[derive(Deserialize)]
struct Artifact {
    filenames: Vec<PathBuf>,
}

/// Builds the crate in a folder, or takes a module that is built already, and gives the pack's path.
pub fn build(crate_or_module: &Path, kind: Kind) -> Result<PathBuf> {
    if let Kind::Native = kind {
        check_is_crate(crate_or_module)?;
        return artifact(&mut cargo_build(crate_or_module), env::consts::DLL_EXTENSION);
    }
    let module = if crate_or_module.is_file() { crate_or_module.to_owned() } else { compile(crate_or_module)? };
    let wrap = || wit_component::ComponentEncoder::default().validate(true).module(&fs::read(&module)?)?.encode();
    let component = wrap().with_context(|| format!("cannot make a component of {}", module.display()))?;
    let path = module.with_extension("component.wasm");
    // An unchanged file keeps its time, and so its place in the cache.
    if fs::read(&path).ok().as_ref() != Some(&component) {
        fs::write(&path, component).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(path)
}

pub fn check_is_crate(folder: &Path) -> Result<()> {
    ensure!(folder.join("Cargo.toml").is_file(), "{} has no Cargo.toml", folder.display());
    Ok(())
}

fn compile(folder: &Path) -> Result<PathBuf> {
    check_is_crate(folder)?;
    ensure!(!lacks_target(folder), "Rust has no WebAssembly target here; run: rustup target add {TARGET}");
    let metadata = output(cargo(folder).args(["metadata", "--no-deps", "--format-version=1"]))?;
    let root = serde_json::from_str::<Metadata>(&metadata)?.workspace_root;
    let workspace: toml::Table = fs::read_to_string(root.join("Cargo.toml"))?.parse()?;
    let has_pack_profile = workspace.get("profile").is_some_and(|profiles| profiles.get("pack").is_some());

    let mut build = cargo_build(folder);
    build.args(["--target", TARGET, "--profile", if has_pack_profile { "pack" } else { "release" }]);
    let flags = [remappings(&root), FLAGS.map(str::to_owned).to_vec()].concat();
    build.arg("--config").arg(format!("target.{TARGET}.rustflags={}", toml::Value::from(flags)));
    artifact(&mut build, "wasm")
}

/// Only when rustc says so. If it cannot be asked, cargo will tell what is wrong.
fn lacks_target(folder: &Path) -> bool {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    let libraries = output(rustc.current_dir(folder).args(["--print", "target-libdir", "--target", TARGET]));
    libraries.is_ok_and(|path| !Path::new(path.trim_end()).is_dir())
}

/// Runs a build, and gives the last file of that type that it made.
fn artifact(build: &mut Command, extension: &str) -> Result<PathBuf> {
    let messages = output(build)?;
    let files = messages.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok());
    let mut files = files.flat_map(|artifact| artifact.filenames);
    files
        .rfind(|file| file.extension().is_some_and(|found| found == extension))
        .context("the crate made no module: its Cargo.toml needs `crate-type = [\"cdylib\"]` under [lib]")
}

/// Panic messages hold source paths, which should not give away the author's folders. The last match wins.
fn remappings(workspace: &Path) -> Vec<String> {
    let home = dirs::home_dir().unwrap_or_default();
    let cargo_home = env::var_os("CARGO_HOME").map_or_else(|| home.join(".cargo"), PathBuf::from);
    let registries = fs::read_dir(cargo_home.join("registry").join("src")).into_iter().flatten().flatten();
    let folders = [(home, "~"), (cargo_home, "cargo"), (workspace.to_owned(), ".")];
    let folders = folders.into_iter().chain(registries.map(|registry| (registry.path(), "crates")));
    folders.map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display())).collect()
}

fn cargo_build(folder: &Path) -> Command {
    let mut build = cargo(folder);
    build.args(["build", "--lib", "--message-format=json-render-diagnostics"]);
    build
}

fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(folder).stderr(Stdio::inherit());
    cargo
}

fn output(cargo: &mut Command) -> Result<String> {
    let output = cargo.output().context("cannot run cargo")?;
    ensure!(output.status.success(), "cargo failed");
    Ok(String::from_utf8(output.stdout)?)
}
