//! Scripts that the test ran in the page.

use tabscope_sdk::browser::World;
use tabscope_sdk::prelude::*;
use tabscope_sdk::tools;

use super::act::matches;
use super::recording::{Step, plain};
use super::run::{LONGEST_WAIT_MS, Run};
use super::unrepeatable;

/// Gives the script's result, if the test took it as a value.
pub fn run(run: &Run, tab: &Tab, step: &Step) -> Result<Option<Value>> {
    let Some(argument) = plain(&step.params["arg"]["value"]).filter(|_| step.class != "JSHandle") else {
        return unrepeatable("its script takes a handle or another value that is not JSON");
    };
    let script = step.text("expression").trim().trim_end_matches(';');
    let has_subject = step.class == "ElementHandle" || !step.text("selector").is_empty();
    if step.params["isFunction"] == false && step.method == "evaluateExpression" && !has_subject {
        return tools::call("eval", &json!({ "target": tab.id(), "script": script }))?.data().map(Some);
    }

    let (found, subjects) = match step.method.as_str() {
        "evalOnSelectorAll" => {
            let found = matches(tab, step.text("selector"))?;
            (found.map(|found| found.items()).transpose()?.unwrap_or_default(), "elements, ")
        }
        _ if has_subject => (vec![run.subject(tab, step)?], "elements[0], "),
        _ => (Vec::new(), ""),
    };
    let mut arguments = vec![argument];
    for element in &found {
        arguments.push(json!(Element::new(Locator::Ref(0), element.clone()).in_page()?));
    }
    let result = match step.method.as_str() {
        "waitForFunction" => "Boolean(result)",
        "evaluateExpressionHandle" => "null",
        _ => "result",
    };
    let function = format!(
        "async function (...given) {{ return (async (script, argument, ...elements) => {{ const result = \
        await (typeof script === 'function' ? script({subjects}argument ?? undefined) : script); return {result} }})(({script}\n), ...given) }}"
    );
    let frame = found.first().map_or(tab.main_frame(), |element| element.frame().clone());
    let command = frame.global(World::Page).command(&function, arguments);
    let value: Value = match tab.send_all(vec![command], Some(LONGEST_WAIT_MS))?[0].returned() {
        // Trying again would run it twice.
        Err(error) if error.is("cdp") && step.method != "waitForFunction" => {
            return Err(Error::new("script-error", error.message));
        }
        value => value?,
    };
    match step.method.as_str() {
        "waitForFunction" if value == false => Err(Error::new("still-waiting", "its function does not come true")),
        "waitForFunction" | "evaluateExpressionHandle" => Ok(None),
        _ => Ok(Some(value)),
    }
}
