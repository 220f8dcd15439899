//! Building the objects of replies.

use serde::Serialize;
use tabscope_sdk::Value;

/// Like `json!` for one object, in a fraction of the code: the members go through one shared loop.
macro_rules! object {
    ($($name:tt: $value:expr),* $(,)?) => {
        $crate::object::from_members(&[$(($name, &$value)),*])
    };
}

pub trait Member {
    fn to_value(&self) -> Value;
}

impl<T: Serialize> Member for T {
    fn to_value(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

pub fn from_members(members: &[(&str, &dyn Member)]) -> Value {
    Value::Object(members.iter().map(|(name, value)| ((*name).to_owned(), value.to_value())).collect())
}

/// An object without its null members.
pub fn compact(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    object
}

/// Adds one object's members to another.
pub fn merge(mut object: Value, more: Value) -> Value {
    if let (Some(members), Value::Object(more)) = (object.as_object_mut(), more) {
        members.extend(more);
    }
    object
}
