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
