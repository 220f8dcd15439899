//! The tools that the user has denied.

use crate::config::{Placed, mistake};
use crate::failure::{Failure, Result};
use crate::nearest::nearest;
use crate::packs::Catalog;
use crate::shapes::manifest::{Class, Tool};

const CLASSES: [(&str, Class); 5] = [
    ("read", Class::Read),
    ("write", Class::Write),
    ("input", Class::Input),
    ("navigate", Class::Navigate),
    ("script", Class::Script),
];

#[derive(Default)]
pub struct Policy {
    rules: Vec<(Denied, Placed)>,
    pub warnings: Vec<String>,
}

enum Denied {
    Tool(String),
    Class(Class),
}

impl Policy {
    pub fn new(deny_actions: &[Placed], catalog: &Catalog) -> Result<Self> {
        let mut policy = Self::default();
        for written in deny_actions {
            let Placed { name, place } = written;
            let name = name.to_lowercase();
            let class = CLASSES.iter().find(|(word, _)| *word == name).map(|(_, class)| Denied::Class(*class));
            // One tool that runs scripts can do whatever another can.
            let tool = catalog.command(&name).map(|(entry, _)| match entry.tool.class {
                Class::Script => Denied::Class(Class::Script),
                _ => Denied::Tool(entry.tool.name.clone()),
            });
            if class.is_none() && tool.is_none() {
                let known = catalog.listed().map(|entry| entry.tool.name.as_str()).chain(CLASSES.map(|(word, _)| word));
                let problem = format!("`{name}` is no enabled tool and no class");
                // A typo would leave open what the user believes to be shut. Another name may be a disabled pack's.
                match nearest(&name, known).filter(|guess| strsim::damerau_levenshtein(guess, &name) <= 2) {
                    Some(guess) => return Err(mistake(place, format!("{problem}; did you mean `{guess}`?"))),
                    None => policy.warnings.push(format!("{place}: {problem}")),
                }
            }
            policy.rules.extend(class.into_iter().chain(tool).map(|denied| (denied, written.clone())));
        }
        Ok(policy)
    }

    pub fn check(&self, tool: &Tool) -> Result<()> {
        let applies = |denied: &Denied| match denied {
            Denied::Tool(name) => *name == tool.name,
            Denied::Class(class) => *class == tool.class,
        };
        match self.rules.iter().find(|(denied, _)| applies(denied)) {
            Some((_, Placed { name, place })) => {
                Err(Failure::policy(format!("{} is denied by `{name}` in {place}", tool.name)))
            }
            None => Ok(()),
        }
    }
}
