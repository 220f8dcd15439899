//! `#[tool]`

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{FnArg, ItemFn, LitInt, LitStr, Result, Type};

const CLASSES: &str = "read_only, write, input, navigate or script";

pub fn expand(options: TokenStream, function: ItemFn) -> Result<TokenStream> {
    let ident = &function.sig.ident;
    let name = ident.unraw().to_string();
    let (description, details) = crate::documentation(&function.attrs);
    if description.is_empty() {
        return Err(syn::Error::new_spanned(ident, "add a doc comment: it becomes the tool's description"));
    }

    let (mut class, mut settings) = (None, Vec::new());
    syn::meta::parser(|meta| {
        match meta.path.require_ident()?.to_string().as_str() {
            "read_only" => class = Some(quote!(Read)),
            "write" => class = Some(quote!(Write)),
            "input" => class = Some(quote!(Input)),
            "navigate" => class = Some(quote!(Navigate)),
            "script" => class = Some(quote!(Script)),
            "destructive" => settings.push(quote!(tool.destructive = true;)),
            "unsafe_full" => settings.push(quote!(::tabscope_sdk::internal::declare_unsafe_full(&mut tool);)),
            "follow_url" => settings.push(quote!(::tabscope_sdk::internal::declare_follow_url(&mut tool);)),
            "foreground" => settings.push(quote!(::tabscope_sdk::internal::declare_foreground(&mut tool);)),
            "alias" => {
                let alias: LitStr = meta.value()?.parse()?;
                settings.push(quote!(tool.aliases.push(#alias.into());));
            }
            "listens" => {
                let event: LitStr = meta.value()?.parse()?;
                settings.push(quote!(tool.listens = Some(#event.into());));
            }
            "max_reply_kib" => {
                let kib: LitInt = meta.value()?.parse()?;
                settings.push(quote!(tool.max_reply_bytes = Some(#kib * 1024);));
            }
            _ => return Err(meta.error("not an option of #[tool]")),
        }
        Ok(())
    })
    .parse2(options)?;
    let class = class.ok_or_else(|| syn::Error::new_spanned(ident, format!("say what the tool does: {CLASSES}")))?;

    // Arguments are read before the tab is attached, so that a bad one touches no browser.
    let (mut declarations, mut preparations, mut inputs) = (Vec::new(), Vec::new(), Vec::new());
    for input in &function.sig.inputs {
        let FnArg::Typed(input) = input else {
            return Err(syn::Error::new_spanned(input, "a tool is a plain function"));
        };
        if matches!(*input.ty, Type::Reference(_)) {
            declarations.push(quote!(::tabscope_sdk::internal::declare_target(&mut tool);));
            inputs.push(quote!(&::tabscope_sdk::internal::take_tab(values)?));
        } else {
            let ty = &input.ty;
            declarations.push(quote!(<#ty as ::tabscope_sdk::Args>::declare(&mut tool);));
            preparations.push(quote!(let arguments = ::tabscope_sdk::Args::take(values)?;));
            inputs.push(quote!(arguments));
        }
    }

    let visibility = &function.vis;
    Ok(quote! {
        #function

        // Types and functions do not share names, so `pack!` finds this under the function's own path.
        #[doc(hidden)]
        #[allow(non_camel_case_types)]
        #visibility enum #ident {}

        impl ::tabscope_sdk::internal::Declared for #ident {
            const NAME: &'static str = #name;

            fn declare() -> ::tabscope_sdk::internal::Tool {
                let class = ::tabscope_sdk::internal::Class::#class;
                let mut tool = ::tabscope_sdk::internal::new_tool(#name, #description, #details, class);
                #(#declarations)*
                #(#settings)*
                tool
            }

            fn run(values: &mut ::tabscope_sdk::internal::Values) -> ::tabscope_sdk::Result<::tabscope_sdk::Reply> {
                #(#preparations)*
                #ident(#(#inputs),*)
            }
        }
    })
}
