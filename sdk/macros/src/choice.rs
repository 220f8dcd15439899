//! `#[derive(Choice)]`

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ItemEnum, Result};

pub fn expand(input: ItemEnum) -> Result<TokenStream> {
    if let Some(variant) = input.variants.iter().find(|variant| !variant.fields.is_empty()) {
        return Err(syn::Error::new_spanned(variant, "a choice cannot hold values"));
    }
    let name = &input.ident;
    let variants: Vec<_> = input.variants.iter().map(|variant| &variant.ident).collect();
    let words: Vec<_> = variants.iter().map(|variant| hyphenated(&variant.to_string())).collect();
    Ok(quote! {
        impl #name {
            /// The word by which callers choose this.
            pub fn as_str(&self) -> &'static str {
                match self { #(Self::#variants => #words),* }
            }
        }

        impl ::tabscope_sdk::Arg for #name {
            fn schema() -> ::tabscope_sdk::Value {
                ::tabscope_sdk::json!({ "type": "string", "enum": [#(#words),*] })
            }

            fn read(value: ::tabscope_sdk::Value) -> Option<Self> {
                match value.as_str()? {
                    #(#words => Some(Self::#variants),)*
                    _ => None,
                }
            }
        }
    })
}

fn hyphenated(camel_case: &str) -> String {
    let mut word = String::new();
    for letter in camel_case.chars() {
        if letter.is_uppercase() && !word.is_empty() {
            word.push('-');
        }
        word.extend(letter.to_lowercase());
    }
    word
}
