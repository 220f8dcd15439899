//! One attempt at one step. Input goes through the tools of cdp-actions.

use tabscope_sdk::browser::{Command, ContextChange, Object};
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::{clip, quote};
use tabscope_sdk::{runtime, tools};
use tabscope_view::origin_of;

use super::recording::{Step, plain};
use super::run::{LONGEST_WAIT_MS, Run};
use super::{assertion, evaluate, mouse, setup, unrepeatable};
use crate::selector::{Selector, one_of};

/// Our tools fail when input has no effect, or a bad one. Playwright counts it as done once it is delivered.
const DELIVERED: [&str; 9] = [
    "click-no-change",
    "drag-no-change",
    "form-invalid",
    "native-dialog",
    "navigation-cancelled",
    "navigation-failed",
    "popup-uncommitted",
    "unverified",
    "value-mismatch",
];

impl<'r> Run<'r> {
    /// Gives what the step read, if it reads.
    pub fn attempt(&mut self, step: &'r Step) -> Result<Option<Value>> {
        let tab = &*self.tab();
        let send = |command| tab.send_one(command)?.check();
        let change = |change| self.context().change(vec![change]).map(drop);
        match step.method.as_str() {
            "goto" => self.go(tab, step)?,
            "reload" => self.navigate(tab, "reload", json!({}))?,
            "goBack" => self.navigate(tab, "back", json!({}))?,
            "goForward" => self.navigate(tab, "forward", json!({}))?,
            "setContent" => {
                tab.call("function (html) { document.open().write(html); document.close() }", (step.text("html"),))?
            }
            "newPage" => self.context_mut().note_new_page(),
            "close" if step.class == "Page" => self.context_mut().close_page()?,
            "addInitScript" => change(ContextChange::InitScript(step.text("source").to_owned()))?,
            "addCookies" => {
                let moved =
                    |cookie| setup::added_cookie(cookie, &self.recording.recorded_origin, &self.recording.origin);
                change(ContextChange::AddCookies(step.list("cookies").iter().map(moved).collect()))?;
            }
            "clearCookies" if step.params.as_object().is_none_or(|filter| filter.is_empty()) => {
                change(ContextChange::ClearCookies)?
            }
            "setViewportSize" => {
                let options = self.recording.contexts.get(step.context).unwrap_or(&Value::Null);
                send(setup::viewport(&step.params["viewportSize"], options))?;
            }
            "emulateMedia" => send(setup::media(&step.params))?,
            "setOffline" if self.context().answers.is_empty() => {
                let link = json!({ "offline": step.has("offline"), "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1 });
                send(Command::new("Network.emulateNetworkConditions", link))?;
            }
            "keyboardPress" => press(tab, step.text("key"))?,
            "keyboardType" => type_text(tab, step)?,
            "keyboardInsertText" => send(Command::new("Input.insertText", json!({ "text": step.text("text") })))?,
            "mouseClick" | "mouseDown" | "mouseMove" | "mouseUp" | "mouseWheel" => self.move_mouse(tab, step)?,
            "dragAndDrop" => {
                let end = |name| Ok::<_, Error>(Element::from_object(&only(tab, step.text(name), step)?)?.to_string());
                deliver(tab, "drag", json!({ "from": end("source")?, "to": end("target")? }))?;
            }
            "waitForTimeout" => runtime::sleep(
                step.params["waitTimeout"].as_u64().unwrap_or(step.duration()).min(2 * LONGEST_WAIT_MS) as u32,
            ),
            _ if step.is_wait() => self.check_wait(tab, step)?,
            "expect" => assertion::check(tab, step, self.recording)?,
            "waitForSelector" | "querySelector" => self.find_handle(tab, step)?,
            "evaluateExpression"
            | "evaluateExpressionHandle"
            | "evalOnSelector"
            | "evalOnSelectorAll"
            | "waitForFunction" => {
                return evaluate::run(self, tab, step);
            }
            "fetch" => return unrepeatable("the test itself sent this request, and only pages are driven here"),
            _ if assertion::is_getter(step) => return assertion::get(self, tab, step).map(Some),
            _ => self.act_on_element(tab, step)?,
        }
        Ok(None)
    }

    fn go(&self, tab: &Tab, step: &Step) -> Result<()> {
        let origin = origin_of(&step.goal);
        if origin != self.recording.origin && !matches!(origin, "about:" | "data:") {
            return unrepeatable(format!("it leads to {}, and only the app is visited", quote(&clip(origin, 100))));
        }
        self.navigate(tab, "nav", json!({ "url": step.goal }))
    }

    fn navigate(&self, tab: &Tab, tool: &str, mut arguments: Value) -> Result<()> {
        (arguments["target"], arguments["accept_dialog"]) = (tab.id().into(), true.into());
        match tools::call(tool, &arguments) {
            Err(error) if ["ERR_CONNECTION_REFUSED", "ERR_NAME_NOT"].iter().any(|it| error.message.contains(it)) => {
                let origin = &self.recording.origin;
                let message =
                    format!("nothing answers at {origin}; a trace holds no scripts, so the app must be running");
                Err(Error::new("app-unreachable", message).next(Next::again().note("once it is")))
            }
            // An error status is still an answer.
            Err(error) if !error.message.contains(": HTTP ") && !error.is("no-history") => Err(error),
            _ => Ok(()),
        }
    }

    /// The element of a step: by its selector, or else the one that the step before found.
    pub fn subject<'t>(&self, tab: &'t Tab, step: &Step) -> Result<Object<'t>> {
        if step.class != "ElementHandle" {
            return only(tab, step.text("selector"), step);
        }
        let before = self.done.last().map(|(before, _)| &self.recording.steps[*before]);
        match self
            .handle
            .filter(|_| before.is_some_and(|it| it.class == "ElementHandle" || it.result["element"].is_string()))
        {
            Some(number) if step.text("selector").is_empty() => Ok(tab.find(&Locator::Ref(number))?.isolated().clone()),
            _ => unrepeatable("a trace does not say which element a handle stands for"),
        }
    }

    fn find_handle(&mut self, tab: &Tab, step: &Step) -> Result<()> {
        let found = matches(tab, step.text("selector"))?;
        let element = found.as_ref().map(|found| one_of(found, step.has("strict"))).transpose()?.flatten();
        if step.method == "waitForSelector" {
            assertion::check_state(
                element.as_ref().and(found.as_ref()),
                step.params["state"].as_str().unwrap_or("visible"),
            )?;
        }
        let Some(element) = element.filter(|_| !step.has("omitReturnValue")) else { return Ok(()) };
        if let Locator::Ref(number) = Element::from_object(&element)?.locator() {
            self.handle = Some(*number);
        }
        // Newer versions record that a locator's method found its element, and not what it then did.
        let mut later = self.recording.steps.iter().skip_while(|other| !std::ptr::eq(*other, step)).skip(1);
        let is_followed = later.find(|other| !other.class.is_empty()).is_some_and(|next| next.class == "ElementHandle");
        match step.title.as_str() {
            _ if is_followed => Ok(()),
            "Scroll into view" => scroll_into_view(&element),
            "Evaluate" | "Select text" => {
                unrepeatable("this version of Playwright does not record what it did with the element")
            }
            _ => Ok(()),
        }
    }

    fn act_on_element(&self, tab: &Tab, step: &Step) -> Result<()> {
        let subject = || self.subject(tab, step);
        let focus = || subject()?.call::<()>(include_str!("../scripts/focus.js"), ());
        match step.method.as_str() {
            "click" | "dblclick" | "hover" => point(&subject()?, step),
            "check" | "uncheck" => {
                let (element, wanted) = (subject()?, step.method == "check");
                if assertion::read_one(&element, "checked")? != wanted {
                    point(&element, step)?;
                    // A click that takes the element off the page has done its work.
                    if assertion::read_one(&element, "checked").is_ok_and(|now| now != wanted) && !step.has("trial") {
                        return Err(Error::new("unchanged", "the click did not change its state"));
                    }
                }
                Ok(())
            }
            "fill" => act(&subject()?, "fill", json!({ "value": step.text("value") })),
            "type" => focus().and_then(|()| type_text(tab, step)),
            "press" => focus().and_then(|()| press(tab, step.text("key"))),
            "focus" => subject()?.call("function () { this.focus() }", ()),
            "blur" => subject()?.call("function () { this.blur() }", ()),
            "scrollIntoViewIfNeeded" => scroll_into_view(&subject()?),
            "selectOption" if !step.list("options").is_empty() => {
                let element = subject()?;
                let names: Option<Vec<String>> = element.call(script!("options.js"), (step.list("options"),))?;
                let names = names.ok_or_else(|| Error::new("no-option", "the option is not among the element's"))?;
                act(&element, "select", json!({ "value": names[0], "also": names[1..] }))
            }
            "dispatchEvent" => match plain(&step.params["eventInit"]["value"]) {
                Some(init) => subject()?.call(include_str!("../scripts/dispatch.js"), (step.text("type"), init)),
                None => unrepeatable("its event holds a handle, which a trace does not record"),
            },
            "setInputFiles" => unrepeatable("a trace does not hold the files"),
            _ => unrepeatable(format!(
                "{} is not among the calls that are repeated",
                quote(&clip(&format!("{}.{}", step.class, step.method), 80))
            )),
        }
    }
}

/// The elements that a selector matches now.
pub fn matches<'t>(tab: &'t Tab, selector: &str) -> Result<Option<Object<'t>>> {
    let selector = Selector::parse(selector).or_else(|why| unrepeatable(format!("its selector {why}")))?;
    selector.resolve(tab)
}

pub fn only<'t>(tab: &'t Tab, selector: &str, step: &Step) -> Result<Object<'t>> {
    let found = matches(tab, selector)?.map(|found| one_of(&found, step.has("strict"))).transpose()?;
    found.flatten().ok_or_else(missing)
}

pub fn missing() -> Error {
    Error::new("no-element", "no element matches the locator")
}

pub fn scroll_into_view(element: &Object) -> Result<()> {
    element.frame().send::<Value>("DOM.scrollIntoViewIfNeeded", json!({ "objectId": element.id() })).map(drop)
}

fn deliver(tab: &Tab, tool: &str, mut arguments: Value) -> Result<()> {
    arguments["target"] = tab.id().into();
    match tools::call(tool, &arguments) {
        Err(error) if error.is("file-input") => {
            unrepeatable("it opens a file chooser, and a trace does not hold the files")
        }
        Err(error) if !DELIVERED.contains(&error.kind.as_str()) => Err(error),
        _ => Ok(()),
    }
}

fn act(element: &Object, tool: &str, mut arguments: Value) -> Result<()> {
    arguments["element"] = Element::from_object(element)?.to_string().into();
    deliver(element.frame().tab(), tool, arguments)
}

fn point(element: &Object, step: &Step) -> Result<()> {
    let clicks = if step.method == "dblclick" { 2 } else { step.params["clickCount"].as_u64().unwrap_or(1) };
    let is_special = step.has("force")
        || clicks > 2
        || step.text("button") == "middle"
        || step.params["position"].is_object()
        || !step.list("modifiers").is_empty();
    let only_hovers = step.method == "hover" || step.has("trial");
    match (is_special, only_hovers) {
        (true, _) => {
            // Hovering waits as a click would for an element that is hidden or covered.
            if !step.has("force") && !step.params["position"].is_object() {
                act(element, "hover", json!({}))?;
            }
            mouse::click_at(element, step, if only_hovers { 0 } else { clicks })
        }
        (_, true) => act(element, "hover", json!({})),
        _ => act(element, "click", json!({ "double": clicks == 2, "right": step.text("button") == "right" })),
    }
}

fn press(tab: &Tab, chord: &str) -> Result<()> {
    let names = chord.split('+').map(|name| match name {
        "ControlOrMeta" => "Control".to_owned(),
        "NumpadEnter" => "Enter".to_owned(),
        _ => name.strip_prefix("Key").or(name.strip_prefix("Digit")).map_or_else(|| name.to_owned(), str::to_lowercase),
    });
    deliver(tab, "press", json!({ "key": names.collect::<Vec<_>>().join("+") }))
}

fn type_text(tab: &Tab, step: &Step) -> Result<()> {
    let (text, delay) = (step.text("text"), step.params["delay"].as_u64().unwrap_or_default());
    if delay == 0 {
        match deliver(tab, "type", json!({ "text": text })) {
            // Keys can also go to what is no text field, and Enter can be among them.
            Err(error) if error.is("not-editable") || error.is("invalid-arguments") => {}
            outcome => return outcome,
        }
    }
    text.chars().try_for_each(|key| {
        runtime::sleep(delay.min(1000) as u32);
        deliver(tab, "press", json!({ "key": key }))
    })
}
