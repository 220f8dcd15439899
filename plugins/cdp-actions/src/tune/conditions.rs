//! The devices and connections that can be emulated.

use tabscope_sdk::prelude::*;

use super::screen::Screen;

#[derive(Choice, Clone, Copy)]
pub enum Device {
    Iphone,
    IphoneSe,
    Pixel,
    Ipad,
    None,
}

impl Device {
    pub fn screen(self) -> Option<Screen> {
        let (width, height, device_scale_factor) = match self {
            Self::Iphone => (393, 852, 3.0),
            Self::IphoneSe => (375, 667, 2.0),
            Self::Pixel => (412, 915, 2.625),
            Self::Ipad => (820, 1180, 2.0),
            Self::None => return None,
        };
        Some(Screen { width, height, device_scale_factor, mobile: true })
    }

    /// Empty keeps the browser's own.
    pub fn user_agent(self) -> String {
        let safari = "like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1";
        let chrome = "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";
        match self {
            Self::Iphone | Self::IphoneSe => format!("Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 {safari}"),
            Self::Ipad => format!("Mozilla/5.0 (iPad; CPU OS 18_0 {safari}"),
            Self::Pixel => format!("Mozilla/5.0 (Linux; Android 10; K) {chrome}"),
            Self::None => String::new(),
        }
    }
}

/// Each connection's name, its latency in milliseconds, and its kilobits a second down and up.
const CONNECTIONS: [(&str, u32, i32, i32); 4] =
    [("offline", 0, 0, 0), ("3g", 2000, 400, 400), ("slow-4g", 560, 1440, 675), ("4g", 165, 8100, 1350)];

/// The parameters of `Network.emulateNetworkConditions` for a connection, or for the real one.
pub fn connection(name: Option<&str>) -> Option<Value> {
    let (latency, down, up) = match name {
        Some(name) => {
            CONNECTIONS.iter().find(|known| known.0 == name).map(|&(_, ms, down, up)| (ms, down * 125, up * 125))?
        }
        None => (0, -1, -1),
    };
    Some(
        json!({ "offline": name == Some("offline"), "latency": latency, "downloadThroughput": down, "uploadThroughput": up }),
    )
}
