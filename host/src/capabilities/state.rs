//! Values per pack and tab, which the broker keeps.

use wasmtime::component::Resource;

use super::Guest;
use super::bindings::tabscope::pack::state;
use crate::browser::TabId;
use crate::failure::Result;

impl state::Host for Guest {
    async fn get(&mut self, tab: Resource<TabId>, key: String) -> Result<Option<Vec<u8>>> {
        let (visit, caller) = self.visit()?;
        visit.get_state(&caller, self.tabs.get(&tab)?, &key).await
    }

    async fn set(&mut self, tab: Resource<TabId>, key: String, value: Option<Vec<u8>>) -> Result<()> {
        let (visit, caller) = self.visit()?;
        visit.set_state(&caller, self.tabs.get(&tab)?, &key, value.as_deref()).await
    }
}
