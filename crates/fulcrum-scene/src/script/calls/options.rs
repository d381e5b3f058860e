//! The map of options that ends some calls.

use fulcrum2d::QueryFilter;
use rhai::{Array, Dynamic, ImmutableString, Map};

use super::args::{Args, Result};
use crate::physics::layer_bit;
use crate::script::value::{cast, number};
use crate::text::suggest;

pub(super) struct Options(Map);

impl Options {
    /// Those of the argument at `index`, if the call has that. Any but the `known` ones are refused.
    pub fn new(args: &Args, index: usize, known: &[&str]) -> Result<Self> {
        let map = args.optional(index, Args::map)?.unwrap_or_default();
        match map.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(format!("unknown option `{key}`{}", suggest(key, known)).into()),
            None => Ok(Self(map)),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Dynamic> {
        self.0.get(key)
    }

    fn read<T>(&self, key: &str, what: &str, convert: impl FnOnce(&Dynamic) -> Option<T>) -> Result<Option<T>> {
        Ok(self.get(key).map(|value| convert(value).ok_or_else(|| format!("`{key}` must be {what}"))).transpose()?)
    }

    pub fn float(&self, key: &str) -> Result<Option<f32>> {
        self.read(key, "a number", |value| Some(number(value)? as f32))
    }

    pub fn integer(&self, key: &str) -> Result<Option<i64>> {
        self.read(key, "a whole number", |value| value.as_int().ok())
    }

    pub fn flag(&self, key: &str) -> Result<bool> {
        Ok(self.read(key, "true or false", |value| value.as_bool().ok())?.unwrap_or(false))
    }

    /// What `mask` and `sensors` let through.
    pub fn filter(&self, args: &Args) -> Result<QueryFilter> {
        let filter = QueryFilter::default().sensors(self.flag("sensors")?);
        let Some(given) = self.get("mask") else { return Ok(filter) };
        let mut mask = 0;
        for item in cast::<Array>(given).unwrap_or_else(|| vec![given.clone()]) {
            mask |= match cast::<ImmutableString>(&item) {
                Some(name) => layer_bit(&name, &args.scene()?.world_settings().layers)?,
                None => {
                    item.as_int().map_err(|_| "`mask` must be a whole number, or the names of layers")?.cast_unsigned()
                }
            };
        }
        Ok(filter.mask(mask))
    }
}
