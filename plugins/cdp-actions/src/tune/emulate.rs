//! `emulate`: another device, place or connection.

use tabscope_sdk::prelude::*;

use super::conditions::{Device, connection};
use super::{not_applied, screen};
use crate::look::{quoted, str_of};

const KEY: &str = "emulation";
const OFF: &str = "none";

#[derive(Choice)]
pub enum Scheme {
    Light,
    Dark,
    None,
}

#[derive(Args)]
pub struct Emulate {
    /// Its screen, touch and user agent.
    device: Option<Device>,
    /// The preferred colours.
    color_scheme: Option<Scheme>,
    /// Such as de-DE.
    locale: Option<String>,
    /// Such as Asia/Tokyo.
    timezone: Option<String>,
    /// latitude,longitude
    location: Option<String>,
    /// offline, 3g, slow-4g or 4g.
    network: Option<String>,
    /// Slow the CPU this many times; 1 is off.
    #[arg(min = 1, max = 20)]
    cpu: Option<u32>,
    /// End all emulation first.
    reset: bool,
}

/// What is emulated, by the name of its argument.
type Settings = serde_json::Map<String, Value>;

/// Emulate a device, locale, place or slow connection in this tab until reset. "none" ends one setting.
#[tool(input)]
pub fn emulate(tab: &Tab, args: Emulate) -> Result<Reply> {
    tab.take_turn(None)?;
    let earlier: Settings = tab.load(KEY)?.unwrap_or_default();
    let mut settings = if args.reset { Settings::new() } else { earlier.clone() };
    let given = [
        ("device", args.device.map(|device| device.as_str().to_owned())),
        ("color_scheme", args.color_scheme.map(|scheme| scheme.as_str().to_owned())),
        ("locale", args.locale),
        ("timezone", args.timezone),
        ("location", args.location),
        ("network", args.network.map(|name| name.to_lowercase().replace(' ', "-"))),
        ("cpu", args.cpu.map(|rate| if rate == 1 { OFF.to_owned() } else { rate.to_string() })),
    ];
    for (name, value) in given {
        match value.as_deref().map(str::trim) {
            Some(OFF | "") => drop(settings.remove(name)),
            Some(value) => drop(settings.insert(name.to_owned(), canonical(tab, name, value)?.into())),
            None => {}
        }
    }

    if let Err(error) = apply(tab, &earlier, &settings) {
        apply(tab, &settings, &earlier)?;
        return Err(error);
    }
    tab.store(KEY, &settings)?;
    if args.device.is_some() || (args.reset && earlier.contains_key("device")) {
        screen::choose(tab, device_of(&settings).screen().as_ref())?;
    }
    let notes = read_back(tab, &settings, args.device)?;
    Ok(Reply::text(match describe(&settings).join(", ") {
        emulated if emulated.is_empty() => "Nothing is emulated".to_owned(),
        emulated => format!("Emulating {emulated}{notes}"),
    }))
}

pub fn in_force(tab: &Tab) -> Result<Vec<String>> {
    Ok(describe(&tab.load(KEY)?.unwrap_or_default()))
}

fn describe(settings: &Settings) -> Vec<String> {
    settings.iter().map(|(name, value)| format!("{name} {}", str_of(value))).collect()
}

fn canonical(tab: &Tab, setting: &str, value: &str) -> Result<String> {
    let form = match setting {
        "locale" => "a locale such as de-DE",
        "timezone" => "a time zone such as Asia/Tokyo",
        _ => return Ok(value.to_owned()),
    };
    let known: Option<String> = tab.main_frame().call_isolated(include_str!("canonical.js"), (setting, value))?;
    known.ok_or_else(|| refusal(value, form))
}

fn refusal(value: &str, form: &str) -> Error {
    Error::invalid(format!("{} is not {form}", quoted(value, 60)))
}

fn device_of(settings: &Settings) -> Device {
    settings.get("device").and_then(|name| tabscope_sdk::Arg::read(name.clone())).unwrap_or(Device::None)
}

/// Goes from the earlier settings to these, in the frames of other processes too.
fn apply(tab: &Tab, earlier: &Settings, settings: &Settings) -> Result<()> {
    let get = |name: &str| settings.get(name).map(str_of);
    let text = |name: &str| get(name).unwrap_or_default();

    let network = connection(get("network")).ok_or_else(|| refusal(text("network"), "offline, 3g, slow-4g or 4g"))?;
    let place = match get("location") {
        Some(place) => {
            coordinates(place).ok_or_else(|| refusal(place, "a latitude and longitude such as 35.68,139.69"))?
        }
        None => json!({}),
    };
    let locate = if get("location").is_some() {
        "Emulation.setGeolocationOverride"
    } else {
        "Emulation.clearGeolocationOverride"
    };
    let mut agent = json!({ "userAgent": device_of(settings).user_agent() });
    get("locale").into_iter().for_each(|locale| agent["acceptLanguage"] = locale.into());
    let commands = [
        ("timezone", "Emulation.setTimezoneOverride", json!({ "timezoneId": text("timezone") })),
        ("locale", "Emulation.setLocaleOverride", json!({ "locale": text("locale") })),
        ("device locale", "Emulation.setUserAgentOverride", agent),
        (
            "color_scheme",
            "Emulation.setEmulatedMedia",
            json!({ "features": [{ "name": "prefers-color-scheme", "value": text("color_scheme") }] }),
        ),
        ("device", "Emulation.setTouchEmulationEnabled", json!({ "enabled": get("device").is_some() })),
        ("cpu", "Emulation.setCPUThrottlingRate", json!({ "rate": text("cpu").parse().unwrap_or(1) })),
        ("network", "Network.emulateNetworkConditions", network),
        ("location", locate, place),
    ];
    // Tabs that share a process share a locale and a time zone, and only the one that set them may touch them.
    let is_used = |names: &str| names.split(' ').any(|name| settings.contains_key(name) || earlier.contains_key(name));
    let commands: Vec<_> = commands.into_iter().filter(|(names, ..)| is_used(names)).collect();
    for frame in tab.frames().iter().filter(|frame| frame.info().id == frame.info().process_root) {
        let is_main = frame.info().parent.is_none();
        let batch = commands.iter().map(|(_, method, params)| frame.command(method, params.clone())).collect();
        let answers = tab.send_all(batch, (!is_main).then_some(1000));
        if is_main {
            answers?.iter().try_for_each(|answer| answer.check())?;
        }
    }
    Ok(())
}

fn coordinates(place: &str) -> Option<Value> {
    let (latitude, longitude) = place.split_once(',')?;
    let degrees = |text: &str, most: f64| text.trim().parse::<f64>().ok().filter(|degrees| degrees.abs() <= most);
    Some(json!({ "latitude": degrees(latitude, 90.0)?, "longitude": degrees(longitude, 180.0)?, "accuracy": 10 }))
}

/// Checks the settings against what the page sees, and gives what the caller should also know.
fn read_back(tab: &Tab, settings: &Settings, new_device: Option<Device>) -> Result<String> {
    let seen: Value = tab.main_frame().call_isolated(include_str!("emulate.js"), ())?;
    let new_screen = new_device.and_then(Device::screen).map(|screen| screen.to_string().into());
    let expected = ["color_scheme", "locale", "timezone"].map(|name| (name, settings.get(name)));
    for (name, value) in expected.into_iter().chain([("device", new_screen.as_ref())]) {
        if let Some(value) = value.filter(|&value| seen[name] != *value) {
            return Err(not_applied(tab, format!("the page has {name} {}, not {value}", seen[name])));
        }
    }
    if settings.get("network").is_some_and(|name| name == "offline") && seen["online"] == true {
        return Err(not_applied(tab, "the page is still online".to_owned()));
    }
    let notes = [
        (new_screen.is_some(), "\nReload if the page chose its layout by user agent."),
        (
            settings.contains_key("location") && seen["may_locate"] != true,
            "\nThe page gets the location only once the user lets it ask for one.",
        ),
    ];
    Ok(notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect())
}
