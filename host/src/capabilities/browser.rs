//! Tabs. The browser module checks tiers and origins against the caller that is passed to it.

use wasmtime::component::Resource;

use super::Guest;
use super::bindings::tabscope::pack::{browser, types};
use crate::browser::{Caller, TabId, Visit};
use crate::failure::Result;

impl Guest {
    pub(super) fn visit(&self) -> Result<(&Visit, Caller<'_>)> {
        let scope = self.scope()?;
        let caller = Caller {
            pack: &scope.pack.config.name,
            capabilities: &scope.grant.capabilities,
            origins: &scope.grant.origins,
            output_folder: scope.call.host.config.output_folder(),
            named_outputs: &scope.files.outputs,
        };
        Ok((scope.call.visit(), caller))
    }
}

impl browser::Host for Guest {
    async fn attach(&mut self, choice: String) -> Result<(Resource<TabId>, String)> {
        let (visit, caller) = self.visit()?;
        let (tab, info) = visit.attach(&caller, &choice).await?;
        Ok((self.tabs.add(tab)?, info))
    }

    async fn perform(&mut self, operation: String) -> Result<String> {
        let (visit, caller) = self.visit()?;
        visit.perform(&caller, &operation).await
    }
}

impl browser::HostTab for Guest {
    async fn send(&mut self, tab: Resource<TabId>, batch: String) -> Result<Vec<Result<String, types::Failure>>> {
        let (visit, caller) = self.visit()?;
        let results = visit.send(&caller, self.tabs.get(&tab)?, &batch).await?;
        Ok(results.into_iter().map(|result| result.map_err(Into::into)).collect())
    }

    async fn perform(&mut self, tab: Resource<TabId>, operation: String) -> Result<String> {
        let (visit, caller) = self.visit()?;
        visit.perform_on_tab(&caller, self.tabs.get(&tab)?, &operation).await
    }

    async fn drop(&mut self, tab: Resource<TabId>) -> wasmtime::Result<()> {
        self.tabs.remove(&tab).ok();
        Ok(())
    }
}
