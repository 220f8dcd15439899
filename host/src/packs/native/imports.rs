//! Serves a native pack's imports with the functions that serve a component's, so the same grants apply.

use serde_json::{Value, json};
use wasmtime::component::Resource;

use super::messages::{self, Import};
use crate::capabilities::bindings::tabscope::pack::{browser, files, runtime, secrets, state, tools, types};
use crate::capabilities::{Block, Guest};
use crate::failure::{Failure, Result};

pub async fn serve(guest: &mut Guest, import: Import) -> Result<Value> {
    use Import::*;
    use browser::HostTab;
    use files::{HostInput, HostOutput};

    Ok(match import {
        Log(level, message) => json!(untrapped(runtime::Host::log(guest, level, message).await)?),
        Progress(done, total, text) => json!(untrapped(runtime::Host::progress(guest, done, total, text).await)?),
        Now => json!(untrapped(runtime::Host::now(guest).await)?),
        Sleep(milliseconds) => json!(untrapped(runtime::Host::sleep(guest, milliseconds).await)?),
        Settings => json!(untrapped(runtime::Host::settings(guest).await)?),
        Validate(schema, value) => json!(runtime::Host::validate(guest, schema, value).await?),
        Open(path) => json!(files::Host::open(guest, path).await?.rep()),
        Create(place) => json!(files::Host::create(guest, place).await?.rep()),
        InputInfo(input) => json!(untrapped(HostInput::info(guest, handle(input)).await)?),
        InputRead(input, offset, length) => json!(HostInput::read(guest, handle(input), offset, length).await?),
        InputEntries(input) => json!(HostInput::entries(guest, handle(input)).await?),
        InputChild(input, path) => json!(HostInput::child(guest, handle(input), path).await?.rep()),
        InputDrop(input) => json!(untrapped(HostInput::drop(guest, handle(input)).await)?),
        OutputWrite(output, bytes) => json!(HostOutput::write(guest, handle(output), bytes).await?),
        OutputCommit(output) => json!(HostOutput::commit(guest, handle(output)).await?),
        OutputDrop(output) => json!(untrapped(HostOutput::drop(guest, handle(output)).await)?),
        Attach(choice) => json!(browser::Host::attach(guest, choice).await.map(|(tab, info)| (tab.rep(), info))?),
        Perform(operation) => json!(browser::Host::perform(guest, operation).await?),
        TabSend(tab, batch) => {
            let results = HostTab::send(guest, handle(tab), batch).await?.into_iter();
            results.map(|result| json!(result.map_err(|why| messages::Failure::from(Failure::from(why))))).collect()
        }
        TabPerform(tab, operation) => json!(HostTab::perform(guest, handle(tab), operation).await?),
        TabDrop(tab) => json!(untrapped(HostTab::drop(guest, handle(tab)).await)?),
        Register(value) => json!(secrets::Host::register(guest, value).await?),
        Mask(texts) => json!(untrapped(secrets::Host::mask(guest, texts).await)?),
        TypeNamed(tab, name) => json!(secrets::Host::type_named(guest, handle(tab), name).await?),
        Get(tab, key) => json!(state::Host::get(guest, handle(tab), key).await?),
        Set(tab, key, value) => json!(state::Host::set(guest, handle(tab), key, value).await?),
        Call(tool, arguments) => {
            let blocks = tools::Host::call(guest, tool, arguments).await?.into_iter();
            blocks.map(|Block { media_type, body }| json!(messages::Block { media_type, body })).collect()
        }
        Parse(words, given) => json!(tools::Host::parse(guest, words, given).await?),
        Announce(event, arguments) => json!(untrapped(tools::Host::announce(guest, event, arguments).await)?),
        Return(_) => unreachable!("that ends the call"),
    })
}

fn handle<T>(number: u32) -> Resource<T> {
    Resource::new_own(number)
}

fn untrapped<T>(result: wasmtime::Result<T>) -> Result<T> {
    result.map_err(|trap| Failure::new("pack-crashed", format!("{trap:#}")))
}

impl From<Failure> for messages::Failure {
    fn from(failure: Failure) -> Self {
        let types::Failure { kind, message, next } = failure.into();
        Self { kind, message, next }
    }
}

impl From<messages::Failure> for Failure {
    fn from(messages::Failure { kind, message, next }: messages::Failure) -> Self {
        types::Failure { kind, message, next }.into()
    }
}
