//! A value as a tree, which a writer can measure before it chooses a layout.

use std::fmt::{Display, LowerExp};

use serde::Serialize;
use serde::de::value::Error;
use serde::ser::{self, Error as _, Impossible};

pub(super) enum Node {
    /// A number, a truth value or null, as it is written.
    Plain(String),
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    pub fn new(value: &(impl Serialize + ?Sized)) -> Result<Self, Error> {
        value.serialize(Builder)
    }

    /// How many lists and maps nest in it, itself included.
    pub fn depth(&self) -> usize {
        match self {
            Self::Plain(_) | Self::Text(_) => 0,
            Self::List(items) => 1 + items.iter().map(Self::depth).max().unwrap_or(0),
            Self::Map(entries) => 1 + entries.iter().map(|(_, value)| value.depth()).max().unwrap_or(0),
        }
    }
}

/// The fewest digits that read back as the same number. An exponent gets the point and the sign
/// that readers of YAML 1.1 insist on.
fn float(value: impl Into<f64> + Display + LowerExp + Copy) -> String {
    let wide: f64 = value.into();
    match wide.abs() {
        0.0 => "0".into(),
        1e-5..1e15 => value.to_string(),
        f64::INFINITY => if wide > 0.0 { ".inf" } else { "-.inf" }.into(),
        _ => match format!("{value:e}").split_once('e') {
            Some((digits, exponent)) => {
                let point = if digits.contains('.') { "" } else { ".0" };
                let sign = if exponent.starts_with('-') { "" } else { "+" };
                format!("{digits}{point}e{sign}{exponent}")
            }
            None => ".nan".into(),
        },
    }
}

struct Builder;

macro_rules! plain {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Result<Node, Error> {
            Ok(Node::Plain(value.to_string()))
        }
    )*};
}

macro_rules! unused {
    ($($method:ident($($type:ty),*) -> $output:ty;)*) => {$(
        fn $method(self, $(_: $type),*) -> Result<$output, Error> {
            Err(Error::custom(concat!("scene files have no use for ", stringify!($method))))
        }
    )*};
}

impl ser::Serializer for Builder {
    type Ok = Node;
    type Error = Error;
    type SerializeSeq = Items;
    type SerializeTuple = Items;
    type SerializeMap = Entries;
    type SerializeStruct = Entries;
    type SerializeTupleStruct = Impossible<Node, Error>;
    type SerializeTupleVariant = Impossible<Node, Error>;
    type SerializeStructVariant = Impossible<Node, Error>;

    plain!(serialize_bool: bool, serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    plain!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    unused! {
        serialize_char(char) -> Node;
        serialize_bytes(&[u8]) -> Node;
        serialize_unit() -> Node;
        serialize_unit_struct(&'static str) -> Node;
        serialize_unit_variant(&'static str, u32, &'static str) -> Node;
        serialize_tuple_struct(&'static str, usize) -> Self::SerializeTupleStruct;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Self::SerializeTupleVariant;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Self::SerializeStructVariant;
    }

    fn serialize_f32(self, value: f32) -> Result<Node, Error> {
        Ok(Node::Plain(float(value)))
    }

    /// Only properties are this wide, and they tell 2.0 from 2.
    fn serialize_f64(self, value: f64) -> Result<Node, Error> {
        let digits = float(value);
        Ok(Node::Plain(if digits.contains('.') { digits } else { digits + ".0" }))
    }

    fn serialize_str(self, text: &str) -> Result<Node, Error> {
        Ok(Node::Text(text.into()))
    }

    fn serialize_none(self) -> Result<Node, Error> {
        Ok(Node::Plain("null".into()))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Node, Error> {
        Node::new(value)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result<Node, Error> {
        Node::new(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Node, Error> {
        Ok(Node::Map(vec![(variant.into(), Node::new(value)?)]))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Items, Error> {
        Ok(Items::default())
    }

    fn serialize_tuple(self, _: usize) -> Result<Items, Error> {
        Ok(Items::default())
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Entries, Error> {
        Ok(Entries::default())
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Entries, Error> {
        Ok(Entries::default())
    }
}

#[derive(Default)]
struct Items(Vec<Node>);

macro_rules! items {
    ($($trait:ident),*) => {$(
        impl ser::$trait for Items {
            type Ok = Node;
            type Error = Error;

            fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
                Node::new(value).map(|item| self.0.push(item))
            }

            fn end(self) -> Result<Node, Error> {
                Ok(Node::List(self.0))
            }
        }
    )*};
}

items!(SerializeSeq, SerializeTuple);

#[derive(Default)]
struct Entries {
    done: Vec<(String, Node)>,
    key: String,
}

impl ser::SerializeMap for Entries {
    type Ok = Node;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        let Node::Text(key) = Node::new(key)? else { return Err(Error::custom("a key must be text")) };
        self.key = key;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        Node::new(value).map(|value| self.done.push((std::mem::take(&mut self.key), value)))
    }

    fn end(self) -> Result<Node, Error> {
        Ok(Node::Map(self.done))
    }
}

impl ser::SerializeStruct for Entries {
    type Ok = Node;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<(), Error> {
        ser::SerializeMap::serialize_entry(self, key, value)
    }

    fn end(self) -> Result<Node, Error> {
        ser::SerializeMap::end(self)
    }
}
