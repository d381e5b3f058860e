//! The types that a key can have, each of which says what it is and reads itself as people write it.

use std::fmt;

use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use super::catalog::Kind;
use crate::text::expected;

pub(crate) trait KeyType: Sized {
    /// Whether it holds numbers that need a unit.
    const IS_MEASURED: bool = false;
    const MAY_BE_NULL: bool = false;

    /// What it is, as the value of `key`.
    fn kind(key: &'static str) -> Kind;

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
}

/// Reads a value with [`KeyType::read`].
pub(crate) struct Lenient<T>(pub T);

impl<'de, T: KeyType> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::read(deserializer).map(Self)
    }
}

/// Makes a type that has its own way of reading a [`KeyType`].
macro_rules! key_type {
    ($type:ty, |$key:pat_param| $kind:expr) => {
        impl $crate::file::types::KeyType for $type {
            fn kind($key: &'static str) -> $crate::file::catalog::Kind {
                $kind
            }

            fn read<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                serde::Deserialize::deserialize(deserializer)
            }
        }
    };
}
pub(super) use key_type;

key_type!(String, |_| Kind::Text);
key_type!(super::Color, |_| Kind::Color);
key_type!(super::look::Given, |_| Kind::Color);
key_type!(super::Properties, |_| Kind::Free);
key_type!(super::Overrides, |_| Kind::Free);

impl<T: KeyType> KeyType for Option<T> {
    const IS_MEASURED: bool = T::IS_MEASURED;
    const MAY_BE_NULL: bool = true;

    fn kind(key: &'static str) -> Kind {
        T::kind(key)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Option::<Lenient<T>>::deserialize(deserializer)?.map(|value| value.0))
    }
}

impl<T: KeyType> KeyType for Vec<T> {
    const IS_MEASURED: bool = T::IS_MEASURED;

    fn kind(key: &'static str) -> Kind {
        Kind::List(Box::new(T::kind(key)))
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<Lenient<T>>::deserialize(deserializer)?.into_iter().map(|item| item.0).collect())
    }
}

impl<T: KeyType, const N: usize> KeyType for [T; N]
where
    [Lenient<T>; N]: de::DeserializeOwned,
{
    const IS_MEASURED: bool = T::IS_MEASURED;

    fn kind(key: &'static str) -> Kind {
        Kind::Tuple(Box::new(T::kind(key)), N)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(<[Lenient<T>; N]>::deserialize(deserializer)?.map(|item| item.0))
    }
}

/// A single value, as the parser took it.
#[derive(Clone, Copy)]
enum Scalar<'a> {
    Flag(bool),
    Integer(i128),
    Number(f64),
    Text(&'a str),
}

/// Takes any single value that `convert` can make sense of.
struct ScalarVisitor<T> {
    expected: &'static str,
    convert: fn(Scalar<'_>) -> Option<T>,
}

impl<T> ScalarVisitor<T> {
    fn take<E: de::Error>(self, scalar: Scalar<'_>, unexpected: Unexpected<'_>) -> Result<T, E> {
        (self.convert)(scalar).ok_or_else(|| E::invalid_type(unexpected, &self))
    }
}

impl<T> Visitor<'_> for ScalarVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expected)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<T, E> {
        self.take(Scalar::Flag(value), Unexpected::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<T, E> {
        self.take(Scalar::Integer(value.into()), Unexpected::Signed(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<T, E> {
        self.take(Scalar::Integer(value.into()), Unexpected::Unsigned(value))
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<T, E> {
        self.take(Scalar::Integer(value), Unexpected::Other("a huge integer"))
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<T, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<T, E> {
        self.take(Scalar::Number(value), Unexpected::Float(value))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        self.take(Scalar::Text(text), Unexpected::Str(text))
    }
}

/// A number may be in quotes.
fn number(scalar: Scalar<'_>) -> Option<f32> {
    match scalar {
        Scalar::Flag(_) => None,
        Scalar::Integer(value) => Some(value as f32),
        // Rounding twice goes wrong only where the first ends halfway between two `f32`s. The digits then decide.
        Scalar::Number(value) if value.to_bits() << 35 == 1 << 63 => value.to_string().parse().ok(),
        Scalar::Number(value) => Some(value as f32).filter(|near| near.is_finite() == value.is_finite()),
        Scalar::Text(text) => text.parse().ok().filter(|value: &f32| value.is_finite()),
    }
}

/// A whole number may also have a point or an exponent, up to 2⁵³, past which that no longer says which one is meant.
fn integer<T: TryFrom<i128>>(scalar: Scalar<'_>) -> Option<T> {
    match scalar {
        Scalar::Flag(_) => None,
        Scalar::Integer(value) => value.try_into().ok(),
        Scalar::Number(value) => {
            integer(Scalar::Integer(value as i128)).filter(|_| value.fract() == 0.0 && value.abs() < 9e15)
        }
        Scalar::Text(text) => {
            integer(text.parse().map(Scalar::Integer).or_else(|_| text.parse().map(Scalar::Number)).ok()?)
        }
    }
}

fn flag(scalar: Scalar<'_>) -> Option<bool> {
    match scalar {
        Scalar::Flag(value) => Some(value),
        Scalar::Text(text) => text.parse().ok(),
        Scalar::Integer(_) | Scalar::Number(_) => None,
    }
}

macro_rules! scalars {
    ($($type:ty: $is_measured:literal, $kind:expr, $expected:expr, $convert:expr;)*) => {$(
        impl KeyType for $type {
            const IS_MEASURED: bool = $is_measured;

            fn kind(_: &'static str) -> Kind {
                $kind
            }

            fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(ScalarVisitor { expected: $expected, convert: $convert })
            }
        }
    )*};
}

scalars! {
    bool: false, Kind::Flag, expected::FLAG, flag;
    f32: true, Kind::Number, expected::NUMBER, number;
    i32: false, Kind::Integer(i32::MIN.into()..=i32::MAX.into()), expected::INTEGER, integer;
    u32: false, Kind::Integer(0..=u32::MAX.into()), expected::COUNT, integer;
    u64: false, Kind::Integer(0..=u64::MAX.into()), expected::COUNT, integer;
}
