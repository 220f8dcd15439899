//! The generated side of `pack.wit`.

#![allow(missing_docs, unsafe_code)]

wit_bindgen::generate!({
    path: "wit/pack.wit",
    pub_export_macro: true,
    default_bindings_module: "tabscope_sdk::bindings",
});

pub use self::tabscope::pack::types;
pub(crate) use self::tabscope::pack::{browser, files, runtime, secrets, state, tools};
