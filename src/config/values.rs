//! Values that people may write in more than one way.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, IntoDeserializer, SeqAccess, Visitor};

use crate::model::{Limits, Points};
use crate::text::units;

const MOST_POINTS: i64 = 1_000_000_000;

/// A string, or a bare number as it would be typed in one.
struct Typed(String);

impl<'de> Deserialize<'de> for Typed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => Ok(Self(text)),
            toml::Value::Integer(number) => Ok(Self(number.to_string())),
            toml::Value::Float(number) => Ok(Self(number.to_string())),
            other => Err(de::Error::custom(format!(
                "found {}, expected a number or a string",
                other.type_str()
            ))),
        }
    }
}

/// Declares a value that is parsed from a number or a string.
macro_rules! quantity {
    ($name:ident($inner:ty), $parse:expr) => {
        #[derive(Clone, Copy, Debug)]
        pub struct $name(pub $inner);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let Typed(text) = Typed::deserialize(deserializer)?;
                $parse(&text).map(Self).map_err(de::Error::custom)
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": ["string", "number"] })
            }
        }
    };
}

quantity!(Time(Duration), units::parse_time);
quantity!(Size(u64), units::parse_size);
quantity!(Score(Points), parse_points);

fn parse_points(typed: &str) -> Result<Points, String> {
    let points: Points = typed.parse()?;
    if !(Points::ZERO..=Points::whole(MOST_POINTS)).contains(&points) {
        return Err(format!("points must be from 0 to {MOST_POINTS}"));
    }
    Ok(points)
}

/// What a solution may use in one pass.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of limits")]
pub struct LimitsSpec {
    /// CPU time, such as "2s" or "500ms".
    time: Option<Time>,
    /// Memory in use, such as "256MiB".
    memory: Option<Size>,
    /// Bytes written, such as "64MiB".
    output: Option<Size>,
}

impl LimitsSpec {
    pub fn over(&self, defaults: Limits) -> Limits {
        Limits {
            time: self.time.map_or(defaults.time, |time| time.0),
            memory: self.memory.map_or(defaults.memory, |size| size.0),
            output: self.output.map_or(defaults.output, |size| size.0),
        }
    }
}

/// A list, or its one item alone.
#[derive(Clone, Debug)]
pub struct List<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor(PhantomData))
    }
}

pub struct ListVisitor<T>(pub PhantomData<T>);

impl<'de, T: Deserialize<'de>> ListVisitor<T> {
    fn one<E: de::Error>(item: impl IntoDeserializer<'de, E>) -> Result<List<T>, E> {
        T::deserialize(item.into_deserializer()).map(|item| List(vec![item]))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value or a list of values")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<List<T>, E> {
        Self::one(text)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<List<T>, E> {
        Self::one(number)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<List<T>, E> {
        Self::one(number)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<List<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(List)
    }
}

impl<T: JsonSchema> JsonSchema for List<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("ListOf{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let item = generator.subschema_for::<T>();
        json_schema!({ "anyOf": [item, { "type": "array", "items": item }] })
    }
}
