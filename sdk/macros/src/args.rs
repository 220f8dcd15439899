//! `#[derive(Args)]`

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Expr, Field, ItemStruct, LitChar, LitStr, Result};

pub fn expand(input: ItemStruct) -> Result<TokenStream> {
    let (mut declarations, mut values) = (Vec::new(), Vec::new());
    for field in &input.fields {
        let Some(ident) = &field.ident else {
            return Err(syn::Error::new_spanned(field, "arguments need names"));
        };
        let ty = &field.ty;
        match describe(field, ident.unraw().to_string())? {
            Some(description) => {
                declarations.push(quote!(#description.declare::<#ty>(tool);));
                values.push(quote!(#ident: #description.take(values)?));
            }
            None => {
                declarations.push(quote!(<#ty as ::tabscope_sdk::Args>::declare(tool);));
                values.push(quote!(#ident: ::tabscope_sdk::Args::take(values)?));
            }
        }
    }
    let name = &input.ident;
    Ok(quote! {
        impl ::tabscope_sdk::Args for #name {
            fn declare(tool: &mut ::tabscope_sdk::internal::Tool) {
                #(#declarations)*
            }

            fn take(values: &mut ::tabscope_sdk::internal::Values) -> ::tabscope_sdk::Result<Self> {
                Ok(Self { #(#values),* })
            }
        }
    })
}

/// An expression for the field's `internal::Field`, or nothing if it is flattened.
fn describe(field: &Field, mut name: String) -> Result<Option<TokenStream>> {
    let mut settings = Vec::new();
    let mut flatten = false;
    for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("arg")) {
        attribute.parse_nested_meta(|meta| {
            let key = meta.path.require_ident()?.clone();
            match key.to_string().as_str() {
                "flatten" => flatten = true,
                "rename" => name = meta.value()?.parse::<LitStr>()?.value(),
                "positional" | "rest" => settings.push(quote!(#key: true)),
                "short" => {
                    let letter: LitChar = meta.value()?.parse()?;
                    settings.push(quote!(short: Some(#letter)));
                }
                "default" | "min" | "max" => {
                    let value: Expr = meta.value()?.parse()?;
                    settings.push(quote!(#key: Some(::tabscope_sdk::json!(#value))));
                }
                _ => return Err(meta.error("expected positional, rest, short, default, min, max, rename or flatten")),
            }
            Ok(())
        })?;
    }
    if flatten {
        return Ok(None);
    }
    let (description, _) = crate::documentation(&field.attrs);
    if description.is_empty() {
        return Err(syn::Error::new_spanned(field, "add a doc comment: it becomes the argument's description"));
    }
    Ok(Some(quote! {
        ::tabscope_sdk::internal::Field { name: #name, description: #description, #(#settings,)* ..Default::default() }
    }))
}
