//! The flags that every command takes, before or after its name.

use clap::{Arg, ArgAction};

use crate::browser::Client;
use crate::config::Flags;
use crate::dispatch::{Interface, Session};
use crate::failure::{Failure, Result};

#[derive(Default)]
pub struct Options {
    pub json: bool,
    pub help: bool,
    pub flags: Flags,
}

impl Options {
    /// Gives them, and the words that are left.
    pub fn take_from(words: Vec<String>) -> (Self, Vec<String>) {
        let (mut options, mut rest) = (Self::default(), Vec::new());
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let (name, written) = word.split_once('=').map_or((&*word, None), |(name, value)| (name, Some(value)));
            let mut value = || Some(written.map(str::to_owned).or_else(|| words.next()).unwrap_or_default());
            match (name, written) {
                ("--cdp", _) => options.flags.cdp = value(),
                ("--config", _) => options.flags.config = value(),
                ("--packs", _) => options.flags.packs = value(),
                ("--json", None) => options.json = true,
                ("--help" | "-h", None) => options.help = true,
                ("--", None) => rest.extend([word].into_iter().chain(words.by_ref())),
                _ => rest.push(word),
            }
        }
        (options, rest)
    }

    pub fn check(&self) -> Result<()> {
        match self.valued().find(|(_, value)| value.is_empty()) {
            Some((flag, _)) => Err(Failure::invalid(format!("{flag} needs a value"))),
            None => Ok(()),
        }
    }

    pub fn session(&self) -> Session {
        let flags = self.valued().flat_map(|(flag, value)| [flag.to_owned(), value.clone()]).collect();
        Session { client: Client::shell(), interface: Interface::Shell { flags }, wants_data: self.json }
    }

    fn valued(&self) -> impl Iterator<Item = (&str, &String)> {
        let Flags { cdp, config, packs } = &self.flags;
        let flags = [("--cdp", cdp), ("--config", config), ("--packs", packs)];
        flags.into_iter().filter_map(|(flag, value)| Some((flag, value.as_ref()?)))
    }
}

pub fn for_help() -> [Arg; 4] {
    let flag = |name: &'static str, help: &'static str| {
        Arg::new(format!("--{name}")).long(name).help(help).help_heading("For every command")
    };
    [
        flag("json", "Print the whole answer, or the failure, as JSON").action(ArgAction::SetTrue),
        flag("cdp", "The browser's debugging address, in place of finding one").value_name("URL"),
        flag("config", "A plugins.toml to lay over the default").value_name("FILE"),
        flag("packs", "Use only these packs").value_name("A,B"),
    ]
}
