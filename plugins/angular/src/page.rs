//! Finding Angular in a tab, and running this pack's scripts beside it.

use serde::Deserialize;
use tabscope_sdk::browser::{Object, World, outline, preview};
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::inline;

const BUILD: &str = include_str!("page/build.js");

#[derive(Args)]
pub struct OnElement {
    /// A ref such as @12, or a CSS selector.
    #[arg(positional)]
    pub element: Locator,
}

/// A script that is given the kit of `page/kit.js` before its own arguments.
pub fn with_kit(script: &str) -> String {
    let kit = format!("({})({}, {})", include_str!("page/kit.js"), preview::SCRIPT, outline::SCRIPT);
    format!("function (...given) {{ return ({script}).call(this, {kit}, ...given) }}")
}

/// The Angular of one frame.
pub struct App<'t> {
    pub frame: Frame<'t>,
    pub build: Build,
}

#[derive(Deserialize)]
pub struct Build {
    pub version: String,
    pub development: bool,
}

impl<'t> App<'t> {
    /// One for each frame that has Angular, and at least one.
    pub fn all(tab: &'t Tab) -> Result<Vec<Self>> {
        let mut apps = Vec::new();
        for frame in tab.frames() {
            match frame.call::<Option<Build>>(BUILD, ()) {
                Ok(build) => apps.extend(build.map(|build| Self { frame, build })),
                Err(error) if frame.info().parent.is_none() => return Err(error),
                // A subframe may be loading or going away.
                Err(_) => {}
            }
        }
        if apps.is_empty() { Err(absent(tab, "this page")) } else { Ok(apps) }
    }

    /// The development builds among [`all`](Self::all), and at least one.
    pub fn debuggable(tab: &'t Tab) -> Result<Vec<Self>> {
        let (development, production): (Vec<_>, _) = Self::all(tab)?.into_iter().partition(|app| app.build.development);
        if development.is_empty() { Err(production[0].in_production()) } else { Ok(development) }
    }

    /// The one in an element's frame.
    pub fn around(element: &Element<'t>) -> Result<Self> {
        let frame = element.frame().clone();
        let build = frame.call::<Option<Build>>(BUILD, ())?;
        Ok(Self { build: build.ok_or_else(|| absent(frame.tab(), "that element's document"))?, frame })
    }

    /// Such as `Angular 22.3.4`, with the address of a subframe.
    pub fn title(&self) -> String {
        let info = self.frame.info();
        let place = info.parent.as_ref().map(|_| format!(" in the frame {}", inline(&info.url))).unwrap_or_default();
        format!("Angular {}{place}", inline(&self.build.version))
    }

    pub fn window(&self) -> Object<'t> {
        self.frame.global(World::Page)
    }

    fn in_production(&self) -> Error {
        let message = format!(
            "this is a production build of {}, which keeps no class names, state, signals, injectors or profiler \
             within reach. Only its tree of host elements can be read; for the rest, open a development build",
            self.title()
        );
        Error::new("production-build", message).next(Next::tool("angular_tree").with("target", self.frame.tab().id()))
    }
}

/// The host element of the component that an element is the host of, or else is in the template of.
pub fn host_of<'t>(element: &Element<'t>) -> Result<Object<'t>> {
    let app = App::around(element)?;
    if !app.build.development {
        return Err(app.in_production());
    }
    let script = with_kit("function (kit) { return kit.hostOf(this) }");
    element.in_page()?.call_for_object(&script, ())?.ok_or_else(|| {
        Error::not_found(format!("{} is outside every Angular component", inline(&element.to_string())))
            .next(Next::tool("angular_tree").with("target", app.frame.tab().id()))
    })
}

/// The objects in an array that a script left under a key of its answer.
pub fn objects_in<'t>(answer: &Object<'t>, key: &str) -> Result<Vec<Object<'t>>> {
    answer.call_for_object("function (key) { return this[key] }", (key,))?.map_or(Ok(Vec::new()), |list| list.items())
}

/// Runs a script whose answer holds plain `facts` beside objects of the page.
pub fn ask<'t, T: serde::de::DeserializeOwned>(
    subject: &Object<'t>,
    script: &str,
    arguments: impl serde::Serialize,
) -> Result<(T, Object<'t>)> {
    let answer = subject.call_for_object(&with_kit(script), arguments)?;
    let answer = answer.ok_or_else(|| Error::new("page-changed", "the page changed during the call"))?;
    Ok((answer.call("function () { return this.facts }", ())?, answer))
}

fn absent(tab: &Tab, place: &str) -> Error {
    Error::new("no-angular", format!("no Angular app has started in {place}"))
        .next(Next::tool("perceive").with("target", tab.id()))
}
