//! A pack's share in masking.

use wasmtime::component::Resource;

use super::Guest;
use super::bindings::tabscope::pack::secrets;
use crate::browser::TabId;
use crate::failure::Result;
use crate::mask::Masker;
use crate::shapes::manifest::Capability;

impl secrets::Host for Guest {
    async fn register(&mut self, value: String) -> Result<()> {
        let scope = self.scope()?;
        scope.grant.require_own(Capability::Secrets)?;
        scope.call.register_secret(value).await
    }

    async fn mask(&mut self, texts: Vec<String>) -> wasmtime::Result<Vec<String>> {
        let masker = match &self.scope {
            Some(scope) => scope.call.masker().await,
            None => Masker::default().into(),
        };
        Ok(texts.iter().map(|text| masker.mask(text).into_owned()).collect())
    }

    async fn type_named(&mut self, tab: Resource<TabId>, name: String) -> Result<()> {
        let (visit, caller) = self.visit()?;
        visit.type_secret(&caller, self.tabs.get(&tab)?, &name).await
    }
}
