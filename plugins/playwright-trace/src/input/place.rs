//! Where the traces in a folder or an archive lie.

use std::rc::Rc;

use trace_model::{Archive, Error, Result, Trace};

/// Archives inside archives: a CI artifact, its blob report, and that one's trace.
const DEEPEST: usize = 3;

/// An unzipped trace, or a zip that may hold one or many.
#[derive(Clone)]
pub struct Place {
    pub archive: Rc<Archive>,
    /// The zip's entry, or the trace's root.
    name: String,
    /// The path from the input, through any archives.
    pub label: String,
    depth: usize,
}

pub enum Content {
    Trace(Box<Trace>),
    Places(Vec<Place>),
}

impl Place {
    /// Looks into an archive, which is at `label`.
    fn survey(archive: Archive, label: &str, depth: usize) -> Result<Content> {
        let archive = Rc::new(archive);
        let roots = archive.trace_roots();
        let in_trace = |name: &str| {
            let mut folders = ["resources/", "attachments/"].into_iter().filter_map(|folder| name.rfind(folder));
            folders.any(|at| roots.binary_search(&&name[..at]).is_ok())
        };
        let zips = archive.names("").filter(|name| name.ends_with(".zip") && !in_trace(name) && depth < DEEPEST);
        let names: Vec<_> = roots.iter().copied().chain(zips).filter(|name| !name.contains("node_modules/")).collect();
        let place = |name: &str| Self {
            archive: archive.clone(),
            name: name.to_owned(),
            label: [label, name].join("/").trim_matches('/').to_owned(),
            depth,
        };
        match names[..] {
            [] => Err(holds_no_trace(&archive)),
            [root] if !root.ends_with(".zip") => place(root).open(),
            _ => Ok(Content::Places(names.into_iter().map(place).collect())),
        }
    }

    pub fn top(archive: Archive) -> Result<Content> {
        Self::survey(archive, "", 0)
    }

    pub fn open(&self) -> Result<Content> {
        if self.name.ends_with(".zip") {
            return Self::survey(self.archive.open_inner(&self.name)?, &self.label, self.depth + 1);
        }
        Ok(Content::Trace(Box::new(Trace::load(self.archive.clone(), &self.name)?)))
    }

    /// Its name within its own archive.
    pub fn name(&self) -> &str {
        &self.name
    }
}

fn holds_no_trace(archive: &Archive) -> Error {
    let names: Vec<_> = archive.names("").take(4).collect();
    let count = archive.names("").count();
    let contents = match count {
        0 => "it has no files".to_owned(),
        1..=4 => format!("it has only {}", names.join(", ")),
        _ => format!("its {count} files include {}", names.join(", ")),
    };
    if archive.is_cut_short() {
        return Error::Damaged(format!("is a zip that was cut short before any events: {contents}"));
    }
    Error::NotATrace(format!("holds no Playwright trace: {contents}"))
}
