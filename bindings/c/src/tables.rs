//! The macros that declare types and calls. Each also makes a list of what it declares, for the [catalog](crate::catalog).
//!
//! Programs that were built against a release go on working with later ones. So a variant or a function is only ever added at
//! the end of its list, and no struct changes but a definition. A field is added at the end of that, and past any padding
//! that it ended with.

macro_rules! member {
    ($name:ident [$($doc:literal)*] $($type:ty)?) => {
        $crate::catalog::Member { name: stringify!($name), type_name: stringify!($($type)?), doc: concat!($($doc),*) }
    };
}

macro_rules! listed {
    ($kind:ident $name:ident [$($doc:literal)*] $members:expr) => {
        $crate::catalog::Type {
            name: stringify!($name),
            kind: $crate::catalog::Kind::$kind,
            doc: concat!($($doc),*),
            members: $members,
        }
    };
}

/// Enums, which are numbered in the order in which they are listed.
macro_rules! enums {
    ($list:ident; $($(#[doc = $doc:literal])* $name:ident { $($(#[doc = $note:literal])* $variant:ident,)* })*) => {
        pub const $list: &[$crate::catalog::Type] = &[$(listed!(Enum $name [$($doc)*] &[$(member!($variant [$($note)*])),*])),*];
        $(const _: () = {
            use $crate::{status::{Fault, Result, Status}, wire::{Call, In, Out, Wire}};

            const ALL: &[$name] = &[$($name::$variant),*];

            impl Wire for $name {
                type C = u32;
            }

            impl In for $name {
                unsafe fn from_c(number: u32, _: &Call) -> Result<Self> {
                    let unknown = || Fault::new(Status::InvalidValue, concat!("a number is no `", stringify!($name), "`"));
                    ALL.get(number as usize).copied().ok_or_else(unknown)
                }
            }

            impl Out for $name {
                fn to_c(&self, _: &mut Call) -> u32 {
                    ALL.iter().take_while(|known| *known != self).count() as u32
                }
            }
        };)*
    };
}

/// The C form of a struct, and the ways to it and, if it has a default, back.
macro_rules! record {
    ($name:ident $([$size:ident])? $(= $default:expr)?; $($field:ident: $type:ty $(= $read:expr)?,)*) => {
        const _: () = {
            use $crate::wire::{Call, Out, Wire};

            #[derive(Clone, Copy, bytemuck::Zeroable)]
            #[repr(C)]
            pub struct Form {
                $(pub $size: u32,)?
                $(pub $field: <$type as Wire>::C,)*
            }

            impl Wire for $name {
                type C = Form;
                const GROWS: bool = !stringify!($($size)?).is_empty();
            }

            impl Out for $name {
                fn to_c(&self, call: &mut Call) -> Form {
                    Form {
                        $($size: size_of::<Form>() as u32,)?
                        $($field: <$type as Out>::to_c(record!(@read self $field $($read)?), call),)*
                    }
                }

                $(fn blank(call: &mut Call) -> Form {
                    <$name as Out>::to_c(&$default, call)
                })?
            }
        };
        record!(@in $name [$($default)?] $($field)*);
    };
    (@read $this:tt $field:ident) => { &$this.$field };
    (@read $this:tt $field:ident $read:expr) => { &($read as fn(&Self) -> _)($this) };
    (@in $name:ident [] $($field:ident)*) => {};
        (@in $name:ident [$default:expr] $($field:ident)*) => {
        #[cfg(target_family = "wasm")]
        const _: () = {
            /// For JavaScript, whose option objects may leave out any field at any depth.
            #[unsafe(export_name = concat!("default_", stringify!($name)))]
            extern "C" fn default(place: &mut std::mem::MaybeUninit<<$name as $crate::wire::Wire>::C>) -> usize {
                size_of_val(place.write(<$name as $crate::wire::Out>::blank(&mut Default::default())))
            }
        };


        impl $crate::wire::In for $name {
            unsafe fn from_c(c: Self::C, call: &$crate::wire::Call) -> $crate::status::Result<Self> {
                let mut value: Self = $default;
                // SAFETY: the caller vouches for the pointers of all fields.
                unsafe { $(value.$field = $crate::wire::In::from_c(c.$field, call)?;)* }
                Ok(value)
            }
        }
    };
}

/// Structs with public fields, each with its default.
macro_rules! values {
    ($list:ident; $($(#[doc = $doc:literal])* $name:ident = $default:expr => {
        $($(#[doc = $note:literal])* $field:ident: $type:ty,)*
    })*) => {
        pub const $list: &[$crate::catalog::Type] =
            &[$(listed!(Value $name [$($doc)*] &[$(member!($field [$($note)*] $type)),*])),*];
        $(record!($name = $default; $($field: $type,)*);)*
    };
}

/// Structs that only go out. A field that the Rust type lacks is given with a function that reads it.
macro_rules! reports {
    ($list:ident; $($(#[doc = $doc:literal])* $name:ident {
        $($(#[doc = $note:literal])* $field:ident: $type:ty $(= $read:expr)?,)*
    })*) => {
        pub const $list: &[$crate::catalog::Type] =
            &[$(listed!(Report $name [$($doc)*] &[$(member!($field [$($note)*] $type)),*])),*];
        $(record!($name; $($field: $type $(= $read)?,)*);)*
    };
}

/// Definitions, as new structs with a default for each field, and for each the function that fills one with those.
macro_rules! defs {
    ($list:ident; $($(#[doc = $doc:literal])* $name:ident, $init:ident {
        $($(#[doc = $note:literal])* $field:ident: $type:ty = $default:expr,)*
    })*) => {
        pub const $list: &[$crate::catalog::Type] =
            &[$(listed!(Def $name [$($doc)*] &[$(member!($field [$($note)*] $type)),*])),*];
        $(
            pub struct $name {
                $(pub $field: $type,)*
            }

            impl Default for $name {
                fn default() -> Self {
                    Self { $($field: $default,)* }
                }
            }

            record!($name [size] = $name::default(); $($field: $type,)*);
            calls!(@one [] $init [] [$name] { $name::default() });
        )*
    };
}

/// Functions, in groups that have one owner and one kind of first parameter:
///
/// - `[]` has none;
/// - `[shape: Shape]` has a handle;
/// - `[read world, body: BodyId => expression]` locks the world that an id is in, for reading or with `write` for changing, and
///   gives the id's name to the expression's value. With no id, the first parameter is the world's own.
macro_rules! calls {
    ($list:ident; $($owner:ident $head:tt {
        $($(#[doc = $doc:literal])* fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block)*
    })*) => {
        pub const $list: &[$crate::catalog::Function] = &[$($($crate::catalog::Function {
            name: stringify!($name),
            doc: concat!($($doc),*),
            owner: stringify!($owner),
            receiver: calls!(@receiver $head),
            changes_world: calls!(@changes $head),
            parameters: &[$(member!($parameter [] $type)),*],
            result: calls!(@result $($result)?),
        },)*)*];
        $($(calls!(@one $head $name [$($parameter: $type,)*] [$($result)?] $body);)*)*
    };
    (@receiver []) => { None };
    (@receiver [$this:ident: $type:ty]) => { Some(stringify!($type)) };
    (@receiver [$access:ident $world:ident]) => { Some("World") };
    (@receiver [$access:ident $world:ident, $this:ident: $type:ty => $view:expr]) => { Some(stringify!($type)) };
    (@changes [write $($rest:tt)*]) => { true };
    (@changes $head:tt) => { false };
    (@result) => { None };
    (@result $type:ty) => { Some(stringify!($type)) };

    (@one [] $($rest:tt)*) => { calls!(@extern guard() [] |_call| {} $($rest)*); };
    (@one [$this:ident: $type:ty] $name:ident [$($parameters:tt)*] $($rest:tt)*) => {
        calls!(@extern guard() [] |_call| {} $name [$this: $type, $($parameters)*] $($rest)*);
    };
    (@one [$access:ident $world:ident] $($rest:tt)*) => {
        calls!(@extern $access(key) [key: $crate::registry::Key,] |_call, $world| {} $($rest)*);
    };
    (@one [$access:ident $world:ident, $this:ident: $type:ty => $view:expr] $($rest:tt)*) => {
        calls!(@extern $access(id.world) [id: $crate::wire::Id,] |_call, $world| {
            let $this = <$type>::from_bits(id.bits());
            #[allow(unused_mut, clippy::redundant_locals, reason = "it is only for some")]
            let mut $this = $view;
        } $($rest)*);
    };
    (
        @extern $guard:ident($($key:expr)?) [$($first:tt)*] |$call:ident $(, $world:ident)?| { $($prelude:tt)* }
        $name:ident [$($parameter:ident: $type:ty,)*] [$($result:ty)?] $body:block
    ) => {
        /// # Safety
        /// Each pointer must be null, or valid for what the header says of it.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(
            $($first)*
            $($parameter: <$type as $crate::wire::Wire>::C,)*
            $(result: *mut <$result as $crate::wire::Wire>::C,)?
        ) -> $crate::status::Status {
            $crate::status::$guard(stringify!($name), $($key,)? &mut |$call $(, $world)?| {
                // SAFETY: the caller vouches for the pointer.
                $(let outlet = unsafe { $crate::wire::Outlet::<$result>::new(result) }?;)?
                $($prelude)*
                // SAFETY: the caller vouches for the pointers.
                $(let $parameter = unsafe { <$type as $crate::wire::In>::from_c($parameter, $call) }?;)*
                let _value = $body;
                $($crate::wire::Outlet::<$result>::send(outlet, &_value, $call);)?
                Ok(())
            })
        }
    };
}
