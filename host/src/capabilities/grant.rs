//! The one place that decides what a running pack may do.

use std::collections::BTreeSet;

use crate::browser::Origins;
use crate::failure::{Failure, Result};
use crate::packs::{Entry, Pack};
use crate::shapes::manifest::Capability;

const MAX_DEPTH: usize = 6;

#[derive(Clone)]
pub struct Grant {
    /// What every pack along the chain has asked for and been granted.
    pub capabilities: BTreeSet<Capability>,
    /// A page must be within all of these.
    pub origins: Vec<Origins>,
    /// The packs along the chain, outermost first, each with what it has itself.
    chain: Vec<(String, BTreeSet<Capability>)>,
    tools: Vec<String>,
}

impl Grant {
    pub fn outermost(pack: &Pack) -> Self {
        let config = &pack.config;
        let own: BTreeSet<_> =
            pack.manifest.needs.iter().filter(|need| config.grants.contains(need)).copied().collect();
        Self {
            capabilities: own.clone(),
            origins: vec![config.origins.clone()],
            chain: vec![(config.name.clone(), own)],
            tools: config.tools.clone(),
        }
    }

    /// For a tool that this pack calls, which can reach only what both can.
    pub fn for_callee(&self, Entry { pack, tool }: Entry) -> Result<Self> {
        self.require(Capability::Tools)?;
        if !self.tools.iter().any(|name| name == "*" || *name == tool.name || *name == pack.config.name) {
            let (caller, name) = (self.pack(), &tool.name);
            return Err(Failure::policy(format!("the pack {caller} may not call {name} (`tools` in plugins.toml)")));
        }
        let mut grant = self.for_listener(pack)?;
        // A pack's state is its own, and reaches nothing.
        grant.capabilities.retain(|each| *each == Capability::State || self.capabilities.contains(each));
        Ok(grant)
    }

    /// A listener keeps its own capabilities, but is not led to a page that the announcer could not reach.
    pub fn for_listener(&self, pack: &Pack) -> Result<Self> {
        if self.depth() >= MAX_DEPTH {
            return Err(Failure::policy(format!("calls can be nested at most {MAX_DEPTH} deep")));
        }
        let mut grant = Self::outermost(pack);
        grant.origins.extend(self.origins.iter().cloned());
        grant.chain.splice(0..0, self.chain.iter().cloned());
        Ok(grant)
    }

    pub fn depth(&self) -> usize {
        self.chain.len()
    }

    pub fn require(&self, capability: Capability) -> Result<()> {
        if self.capabilities.contains(&capability) {
            return Ok(());
        }
        let lacking = self.chain.iter().rfind(|(_, own)| !own.contains(&capability));
        Err(refusal(lacking.map_or(self.pack(), |(name, _)| name), capability))
    }

    /// For what widens nobody's reach, so that the callers' grants do not matter.
    pub fn require_own(&self, capability: Capability) -> Result<()> {
        let has_it = self.chain.last().is_some_and(|(_, own)| own.contains(&capability));
        if has_it { Ok(()) } else { Err(refusal(self.pack(), capability)) }
    }

    fn pack(&self) -> &str {
        self.chain.last().map_or("", |(name, _)| name)
    }
}

fn refusal(pack: &str, capability: Capability) -> Failure {
    let name = serde_json::json!(capability);
    Failure::policy(format!("the pack {pack} lacks {name}: it must ask for it, and plugins.toml must grant it"))
}
