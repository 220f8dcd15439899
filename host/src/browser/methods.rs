//! The DevTools Protocol methods that packs may send.
//!
//! A page's session also reaches other tabs, all cookies and local files, so methods are listed one by
//! one and never by domain. What reaches past the tab is a checked `TabOperation` instead.

use serde_json::Value;

use crate::failure::{Failure, Result};
use crate::shapes::browser::Command;
use crate::shapes::manifest::Capability;

const OBSERVE: &[&str] = &[
    "Accessibility.disable",
    "Accessibility.getFullAXTree",
    "Accessibility.getPartialAXTree",
    "CSS.disable",
    "CSS.enable",
    "CSS.getComputedStyleForNode",
    "CSS.getInlineStylesForNode",
    "CSS.getMatchedStylesForNode",
    "CSS.getStyleSheetText",
    "DOM.describeNode",
    "DOM.disable",
    "DOM.enable",
    "DOM.getBoxModel",
    "DOM.getContentQuads",
    "DOM.getDocument",
    "DOM.getFrameOwner",
    "DOM.getNodeForLocation",
    "DOM.getOuterHTML",
    "DOM.pushNodesByBackendIdsToFrontend",
    "DOM.querySelector",
    "DOM.querySelectorAll",
    "DOMSnapshot.captureSnapshot",
    "Network.getRequestPostData",
    "Network.getResponseBody",
    "Page.getLayoutMetrics",
    "Performance.disable",
    "Performance.enable",
    "Performance.getMetrics",
];

const INTERACT: &[&str] = &[
    "DOM.focus",
    "DOM.scrollIntoViewIfNeeded",
    "Emulation.clearDeviceMetricsOverride",
    "Emulation.clearGeolocationOverride",
    "Emulation.setCPUThrottlingRate",
    "Emulation.setDeviceMetricsOverride",
    "Emulation.setEmulatedMedia",
    "Emulation.setGeolocationOverride",
    "Emulation.setLocaleOverride",
    "Emulation.setScrollbarsHidden",
    "Emulation.setTimezoneOverride",
    "Emulation.setTouchEmulationEnabled",
    "Emulation.setUserAgentOverride",
    "Input.cancelDragging",
    "Input.dispatchDragEvent",
    "Input.dispatchKeyEvent",
    "Input.dispatchMouseEvent",
    "Input.insertText",
    "Input.setInterceptDrags",
    "Network.emulateNetworkConditions",
    "Network.setCacheDisabled",
    "Page.handleJavaScriptDialog",
    "Page.reload",
    "Page.stopLoading",
];

const SCRIPT: &[&str] = &[
    "DOM.requestNode",
    "DOM.resolveNode",
    "DOMDebugger.getEventListeners",
    "Debugger.disable",
    "Debugger.enable",
    "Debugger.setSkipAllPauses",
    "Runtime.awaitPromise",
    "Runtime.callFunctionOn",
    "Runtime.evaluate",
    "Runtime.getProperties",
    "Runtime.releaseObject",
    "Runtime.terminateExecution",
    "WebMCP.cancelInvocation",
    "WebMCP.disable",
    "WebMCP.enable",
    "WebMCP.invokeTool",
];

/// Parameters by which a listed method would reach further than its tier.
const FORBIDDEN: &[&str] =
    &["/data/files/0", "/scriptToEvaluateOnLoad", "/contextId", "/executionContextId", "/uniqueContextId"];

/// The capability that a command needs.
pub fn needs(Command { method, params, .. }: &Command) -> Result<Capability> {
    if !matches!(params, Value::Object(_)) {
        return Err(Failure::invalid(format!("the parameters of {method} must be an object")));
    }
    if let Some(parameter) = FORBIDDEN.iter().find(|pointer| params.pointer(pointer).is_some()) {
        return Err(Failure::policy(format!("packs may not send {method} with {parameter}")));
    }
    [(OBSERVE, Capability::PageObserve), (INTERACT, Capability::PageInteract), (SCRIPT, Capability::PageScript)]
        .into_iter()
        .find_map(|(methods, capability)| methods.contains(&method.as_str()).then_some(capability))
        .ok_or_else(|| Failure::policy(format!("packs may not send {method}")))
}

/// Whether a method sets something that the user asked for, which ends with the connection.
pub fn is_override(method: &str) -> bool {
    method.starts_with("Emulation.set") || method == "Network.emulateNetworkConditions"
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn needed(method: &str, params: Value) -> Option<Capability> {
        needs(&Command { method: method.to_owned(), params, frame: None, world: None }).ok()
    }

    #[test]
    fn what_reaches_past_the_tab_is_refused() {
        for method in ["Page.navigate", "DOM.setFileInputFiles", "Network.getAllCookies", "Target.getTargets"] {
            assert_eq!(needed(method, json!({})), None, "{method}");
        }
        assert_eq!(needed("Input.dispatchDragEvent", json!({ "data": { "files": ["/a"] } })), None);
        assert_eq!(needed("Page.reload", json!({ "scriptToEvaluateOnLoad": "1" })), None);
        assert_eq!(needed("Runtime.evaluate", json!({ "contextId": 3 })), None);
    }

    #[test]
    fn each_tier_has_its_capability() {
        assert_eq!(needed("DOM.getBoxModel", json!({})), Some(Capability::PageObserve));
        assert_eq!(needed("Page.reload", json!({})), Some(Capability::PageInteract));
        assert_eq!(needed("Runtime.evaluate", json!({})), Some(Capability::PageScript));
    }
}
