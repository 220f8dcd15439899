//! Saying what a file is when it is no zip.

const SIGNATURES: &[(&[u8], &str)] = &[
    (b"\x1f\x8b", "a gzip file; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "a Zstandard file; unpack it first"),
    (b"7z\xbc\xaf", "a 7-Zip archive; unpack it first"),
    (b"\x89PNG", "a PNG picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (b"\x1a\x45\xdf\xa3", "a WebM video"),
    (b"%PDF", "a PDF document"),
    (b"version https://git-lfs", "a Git LFS pointer; run `git lfs pull`"),
];

/// Describes a file by its first bytes.
pub(super) fn identify(head: &[u8]) -> &'static str {
    if let Some((_, name)) = SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)) {
        return name;
    }
    let text = String::from_utf8_lossy(head).to_lowercase();
    let text = text.trim_start_matches('\u{feff}').trim_start();
    match text.chars().next() {
        None => "an empty file",
        _ if head.get(257..262) == Some(b"ustar") => "a tar archive; unpack it first",
        Some('<') if text.starts_with("<?xml") => "an XML document, perhaps a server's error reply",
        Some('<') if text.contains("playwright") => "a Playwright HTML report; pass the folder that holds it",
        Some('<') => "an HTML page, perhaps a sign-in page saved in place of the download",
        Some('{') if text.contains("\"context-options\"") => "one file of an unzipped trace; pass its folder",
        Some('{') if text.contains("\"traceevents\"") => "a Chrome performance trace",
        Some('{') if text.contains("\"log\"") && text.contains("\"creator\"") => "a HAR file",
        Some('{' | '[') => "JSON text",
        _ if head.contains(&0) => "binary data of an unknown kind",
        _ => "plain text",
    }
}
