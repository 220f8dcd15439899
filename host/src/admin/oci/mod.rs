//! Packs in OCI registries, laid out as Wasm OCI artifacts.

mod reference;
mod registry;

use std::collections::BTreeMap;

use anyhow::{Context, bail, ensure};
use reqwest::Method;
use serde_json::{Value, json};

pub use self::reference::Reference;
use self::registry::{MAX_DOCUMENT_BYTES, Registry, location};
use super::Report;
use super::candidate::Candidate;
use super::fetch::{self, MAX_PACK_BYTES, body};
use crate::config::Config;
use crate::failure::{Failure, Result};
use crate::folders;
use crate::packs::{self, Pack};

const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const CONFIG: &str = "application/vnd.wasm.config.v0+json";
const LAYER: &str = "application/wasm";
const BYTES: &str = "application/octet-stream";

pub async fn pull(reference: &Reference, tokens: &BTreeMap<String, String>) -> anyhow::Result<Vec<u8>> {
    let mut registry = Registry::new(reference, "pull", tokens)?;
    let url = registry.url(&format!("manifests/{}", reference.version))?;
    let manifest = body(registry.send(Method::GET, url, MANIFEST, &[]).await?, MAX_DOCUMENT_BYTES).await?;
    ensure!(reference.digest().is_none_or(|asked| asked == digest(&manifest)), "its manifest has another digest");
    let manifest: Value = serde_json::from_slice(&manifest).context("its manifest cannot be read")?;
    let layers = manifest["layers"].as_array().into_iter().flatten();
    let [layer] = layers.filter(|layer| layer["mediaType"] == LAYER).collect::<Vec<_>>()[..] else {
        bail!("it is no pack, which has one layer of the type {LAYER}");
    };
    let hash = layer["digest"].as_str().and_then(|digest| digest.strip_prefix("sha256:"));
    let hash = hash.filter(|hash| folders::is_sha256(hash)).context("its layer has no SHA-256")?;
    let url = registry.url(&format!("blobs/sha256:{hash}"))?;
    let bytes = body(registry.send(Method::GET, url, "*/*", &[]).await?, MAX_PACK_BYTES).await?;
    ensure!(folders::sha256(&bytes) == hash, "its layer does not have the digest that its manifest gives");
    Ok(bytes)
}

pub async fn publish(config: &Config, file: &str, reference: &str) -> Result<Report> {
    let reference = Reference::parse(reference)?;
    if reference.digest().is_some() {
        return Err(Failure::invalid("a pack is published under a tag, not a digest"));
    }
    let bytes = fetch::read_file(&folders::expand_home(file.as_ref()))?;
    if packs::is_native(&bytes) {
        return Err(Failure::new("bad-pack", format!("{file} is a native library; only components are published")));
    }
    let Candidate { pack, .. } = Candidate::inspect(&bytes, file).await?;
    let digest = push(&pack, &bytes, &reference, &config.downloads.tokens)
        .await
        .map_err(|error| Failure::new("publish-failed", format!("cannot publish to {reference}: {error:#}")))?;
    let (name, tagged) = (&pack.manifest.name, reference.to_string());
    let pinned = Reference { version: digest.clone(), ..reference }.to_string();
    Ok(Report {
        text: format!("Published {name} as {tagged}\nExactly this version is {pinned}"),
        json: json!({ "name": name, "reference": tagged, "pinned": pinned, "digest": digest, "sha256": pack.sha256() }),
    })
}

/// Gives the manifest's digest.
async fn push(
    pack: &Pack,
    component: &[u8],
    reference: &Reference,
    tokens: &BTreeMap<String, String>,
) -> anyhow::Result<String> {
    let mut registry = Registry::new(reference, "pull,push", tokens)?;
    let config = artifact_config(component)?.to_string();
    let manifest = json!({
        "schemaVersion": 2,
        "mediaType": MANIFEST,
        "config": upload(&mut registry, CONFIG, config.as_bytes()).await?,
        "layers": [upload(&mut registry, LAYER, component).await?],
        "annotations": {
            "org.opencontainers.image.title": pack.manifest.name,
            "org.opencontainers.image.version": pack.manifest.version,
            "org.opencontainers.image.description": pack.manifest.description,
        },
    });
    let (url, manifest) = (registry.url(&format!("manifests/{}", reference.version))?, manifest.to_string());
    registry.send(Method::PUT, url, MANIFEST, manifest.as_bytes()).await?;
    Ok(digest(manifest.as_bytes()))
}

fn artifact_config(component: &[u8]) -> anyhow::Result<Value> {
    let wit_component::DecodedWasm::Component(resolve, world) = wit_component::decode(component)? else {
        bail!("it is not a component");
    };
    let world = &resolve.worlds[world];
    let [imports, exports] = [&world.imports, &world.exports]
        .map(|items| items.keys().map(|key| resolve.name_world_key(key)).collect::<Vec<_>>());
    Ok(json!({
        // A fixed time, so that the same pack always has the same digest.
        "created": "1970-01-01T00:00:00Z",
        "architecture": "wasm",
        "os": "wasip2",
        "layerDigests": [digest(component)],
        "component": { "imports": imports, "exports": exports },
    }))
}

/// Gives the blob's descriptor.
async fn upload(registry: &mut Registry<'_>, media_type: &str, bytes: &[u8]) -> anyhow::Result<Value> {
    let url = registry.url("blobs/uploads/")?;
    let mut url = location(&registry.send(Method::POST, url, BYTES, &[]).await?)?;
    let digest = digest(bytes);
    url.query_pairs_mut().append_pair("digest", &digest);
    registry.send(Method::PUT, url, BYTES, bytes).await?;
    Ok(json!({ "mediaType": media_type, "digest": digest, "size": bytes.len() }))
}

fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", folders::sha256(bytes))
}
