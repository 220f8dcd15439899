//! The macros of `tabscope-sdk`, which documents and re-exports them.

mod args;
mod choice;
mod tool;

use proc_macro::TokenStream;
use syn::{Attribute, Expr, ExprLit, Lit, parse_macro_input};

#[proc_macro_derive(Args, attributes(arg))]
pub fn derive_args(input: TokenStream) -> TokenStream {
    args::expand(parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[proc_macro_derive(Choice)]
pub fn derive_choice(input: TokenStream) -> TokenStream {
    choice::expand(parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[proc_macro_attribute]
pub fn tool(options: TokenStream, function: TokenStream) -> TokenStream {
    tool::expand(options.into(), parse_macro_input!(function)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Splits a doc comment into its first paragraph, on one line, and the rest as it was written.
fn documentation(attributes: &[Attribute]) -> (String, String) {
    let lines: Vec<String> = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("doc"))
        .filter_map(|attribute| match &attribute.meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
            _ => None,
        })
        .map(|line| line.strip_prefix(' ').unwrap_or(&line).to_owned())
        .collect();
    let text = lines.join("\n");
    let (first, rest) = text.split_once("\n\n").unwrap_or((&text, ""));
    (first.replace('\n', " "), rest.to_owned())
}
