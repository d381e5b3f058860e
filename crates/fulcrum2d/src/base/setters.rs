//! The chained setters of definitions.

/// Declares `fn field(self, value) -> Self` for each entry. The field takes `value.into()`, so an
/// optional field is set from a plain value.
macro_rules! setters {
    ($($(#[$doc:meta])* $field:ident: $type:ty,)*) => {$(
        $(#[$doc])*
        pub fn $field(mut self, $field: $type) -> Self {
            self.$field = $field.into();
            self
        }
    )*};
}
pub(crate) use setters;

/// Declares `fn name(self) -> Self` for each entry, which gives an optional field its default again.
macro_rules! unsetters {
    ($($name:ident: $field:ident,)*) => {$(
        #[doc = concat!("Undoes [`Self::", stringify!($field), "()`].")]
        pub fn $name(mut self) -> Self {
            self.$field = None;
            self
        }
    )*};
}
pub(crate) use unsetters;
