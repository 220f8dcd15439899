//! The types that a tool's arguments can have.

use serde_json::{Value, json};

use crate::Result;
use crate::internal::{Tool, Values};
use crate::shapes::manifest::PathRole;

/// A struct of a tool's arguments. Derive it.
pub trait Args: Sized {
    #[doc(hidden)]
    fn declare(tool: &mut Tool);
    #[doc(hidden)]
    fn take(values: &mut Values) -> Result<Self>;
}

/// The type of one argument: a string, number, `bool`, path, locator, `Choice`, or an `Option` or `Vec` of those.
pub trait Arg: Sized {
    /// What the pack may do with the file that the value names.
    const PATH: Option<PathRole> = None;

    /// The JSON Schema that callers are shown. It has exactly one `type`.
    fn schema() -> Value;

    /// A second form that is accepted but not shown.
    fn also_accepts() -> Option<Value> {
        None
    }

    /// Reads a value that has passed validation.
    fn read(value: Value) -> Option<Self>;

    /// The value when the caller gives none, if that is allowed.
    fn absent() -> Option<Self> {
        None
    }
}

impl Arg for String {
    fn schema() -> Value {
        json!({ "type": "string" })
    }

    fn read(value: Value) -> Option<Self> {
        serde_json::from_value(value).ok()
    }
}

impl Arg for bool {
    fn schema() -> Value {
        json!({ "type": "boolean" })
    }

    fn read(value: Value) -> Option<Self> {
        value.as_bool()
    }

    fn absent() -> Option<Self> {
        Some(false)
    }
}

impl Arg for f64 {
    fn schema() -> Value {
        json!({ "type": "number" })
    }

    fn read(value: Value) -> Option<Self> {
        value.as_f64()
    }
}

macro_rules! integers {
    ($schema:tt: $($integer:ty),*) => {$(
        impl Arg for $integer {
            fn schema() -> Value {
                json!($schema)
            }

            fn read(value: Value) -> Option<Self> {
                // JSON Schema counts 3.0 as an integer.
                Self::try_from(value.as_i64().or(value.as_f64().map(|whole| whole as i64))?).ok()
            }
        }
    )*};
}

integers!({ "type": "integer" }: i32, i64);
integers!({ "type": "integer", "minimum": 0 }: u16, u32, u64, usize);

impl<T: Arg> Arg for Option<T> {
    const PATH: Option<PathRole> = T::PATH;

    fn schema() -> Value {
        T::schema()
    }

    fn also_accepts() -> Option<Value> {
        T::also_accepts()
    }

    fn read(value: Value) -> Option<Self> {
        T::read(value).map(Some)
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Arg> Arg for Vec<T> {
    const PATH: Option<PathRole> = T::PATH;

    fn schema() -> Value {
        json!({ "type": "array", "items": T::schema() })
    }

    fn read(value: Value) -> Option<Self> {
        let Value::Array(items) = value else { return None };
        items.into_iter().map(T::read).collect()
    }

    fn absent() -> Option<Self> {
        Some(Vec::new())
    }
}
