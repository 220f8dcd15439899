//! `tabscope pack dev`: builds and installs a pack whenever its files change. Running servers follow an install.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{env, fs, thread};

use anyhow::{Result, ensure};

use crate::packs::build::{self, Kind};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

type Stamps = BTreeMap<PathBuf, SystemTime>;

/// `flags` are passed on to `pack install`, which asks again whenever the pack asks for more.
pub fn watch(folder: &Path, flags: &[String]) -> Result<()> {
    build::check_is_crate(folder)?;
    loop {
        // Taken first, so that a save during the build is not missed.
        let built = stamps(folder);
        match install(folder, flags) {
            Ok(()) => eprintln!("Watching {} for changes", folder.display()),
            Err(error) => eprintln!("Not installed: {error:#}. Watching {} for changes", folder.display()),
        }
        while stamps(folder) == built {
            thread::sleep(POLL_INTERVAL);
        }
    }
}

fn install(folder: &Path, flags: &[String]) -> Result<()> {
    let component = build::build(folder, Kind::Component)?;
    let status = Command::new(env::current_exe()?).args(["pack", "install"]).arg(component).args(flags).status()?;
    ensure!(status.success(), "pack install failed");
    Ok(())
}

/// When each file was changed, leaving out what builds and editors write.
fn stamps(folder: &Path) -> Stamps {
    let mut found = Stamps::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_source = !name.starts_with('.') && !["target", "node_modules", "Cargo.lock"].contains(&name.as_str());
        match entry.metadata().ok().filter(|_| is_source) {
            Some(metadata) if metadata.is_dir() => found.extend(stamps(&entry.path())),
            Some(metadata) => found.extend(metadata.modified().map(|time| (entry.path(), time))),
            None => {}
        }
    }
    found
}
