//! A native pack's side of the C ABI.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_void};
use std::panic::catch_unwind;

use super::messages::{Answer, Ask, Export, Import};
use super::{Connection, Guest, tell};
use crate::error::to_json;
use crate::{Error, json};

#[doc(hidden)]
#[macro_export]
macro_rules! export_native {
    ($pack:ident with_types_in $($bindings:tt)*) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn tabscope_pack_v1(
            export: *const ::std::ffi::c_char,
            host: *mut ::std::ffi::c_void,
            ask: $crate::bindings::messages::Ask,
        ) {
            // SAFETY: only the host calls this, as an `Entry`.
            unsafe { $crate::bindings::enter::<$pack>(export, host, ask) }
        }
    };
}

/// Runs one export.
///
/// # Safety
///
/// The arguments are those that the host passed to an [`Entry`](super::messages::Entry) that is still running.
pub unsafe fn enter<Pack: Guest>(export: *const c_char, host: *mut c_void, ask: Ask) {
    let _connection = Connection::to(move |import| {
        let import = CString::new(to_json(&import)).expect("JSON holds no NUL");
        // SAFETY: the connection ends before the entry does, and the answer is read before the next is asked for.
        let answer = unsafe { CStr::from_ptr(ask(host, import.as_ptr())) };
        serde_json::from_slice(answer.to_bytes()).map_err(Error::from)?
    });
    // SAFETY: the text is the host's until the entry returns.
    let export = unsafe { CStr::from_ptr(export) };
    let answer = catch_unwind(|| run::<Pack>(export)).unwrap_or_else(|panic| {
        let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::new("pack-crashed", format!("the pack crashed: {}", words.unwrap_or("it panicked"))).into())
    });
    tell(Import::Return(answer));
}

fn run<Pack: Guest>(export: &CStr) -> Answer {
    match serde_json::from_slice(export.to_bytes()).map_err(Error::from)? {
        Export::Describe => Ok(Pack::describe().into()),
        Export::Call(tool, arguments) => Ok(json!(Pack::call(tool, arguments)?)),
    }
}
