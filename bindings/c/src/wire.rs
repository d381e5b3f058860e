//! The form that each Rust type has in C, and the ways there and back.
//!
//! Any bits are a valid value of a C form, so a caller's mistake is an error and never undefined behavior. Only pointers have to
//! be taken on trust, once they are known not to be null.

use std::ffi::c_void;
use std::ops::Deref;
use std::sync::Arc;

use bytemuck::Zeroable;
use fulcrum2d::{BodyId, ColliderId, JointId};

use crate::registry::{self, Held, Key};
use crate::status::{Fault, Result, Status};

/// Memory for arrays, aligned for any C form.
pub type Buffers = Vec<Vec<u64>>;

/// What the conversions of one call share.
#[derive(Default)]
pub struct Call {
    /// The world that it is about.
    pub world: Key,
    pub buffers: Buffers,
}

impl Call {
    /// Zeroed memory that outlives the call.
    #[inline(never)]
    fn lend(&mut self, bytes: usize) -> *mut u8 {
        let mut buffer = vec![0; bytes.div_ceil(size_of::<u64>())];
        let start = buffer.as_mut_ptr().cast();
        self.buffers.push(buffer);
        start
    }
}

pub trait Wire {
    type C: Copy + Zeroable;
    /// Whether its C form begins with its size, as a `u32`.
    const GROWS: bool = false;
}

pub trait In: Wire + Sized {
    /// # Safety
    /// Each pointer in `c` must be null, or valid for what the header says of it.
    unsafe fn from_c(c: Self::C, call: &Call) -> Result<Self>;
}

pub trait Out: Wire {
    fn to_c(&self, call: &mut Call) -> Self::C;

    /// What an optional holds while it is not set.
    fn blank(_: &mut Call) -> Self::C {
        Zeroable::zeroed()
    }
}

macro_rules! scalars {
    ($($type:ty: $c:ty, |$given:ident| $read:expr;)*) => {$(
        impl Wire for $type {
            type C = $c;
        }

        impl In for $type {
            unsafe fn from_c($given: $c, _: &Call) -> Result<Self> {
                Ok($read)
            }
        }

        impl Out for $type {
            fn to_c(&self, _: &mut Call) -> $c {
                (*self).into()
            }
        }
    )*};
}

scalars! {
    f32: f32, |c| c;
    u8: u8, |c| c;
    u32: u32, |c| c;
    i32: i32, |c| c;
    u64: u64, |c| c;
    bool: u8, |c| c != 0;
}

/// A string that ends in a zero.
pub struct Text(pub &'static str);

impl Wire for Text {
    type C = *const u8;
}

impl Out for Text {
    fn to_c(&self, call: &mut Call) -> *const u8 {
        let start = call.lend(self.0.len() + 1);
        // SAFETY: the buffer is new, and longer than the text.
        unsafe { start.copy_from_nonoverlapping(self.0.as_ptr(), self.0.len()) };
        start
    }
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Optional<C> {
    is_set: u8,
    value: C,
}

impl<T: Wire> Wire for Option<T> {
    type C = Optional<T::C>;
}

impl<T: In> In for Option<T> {
    unsafe fn from_c(c: Self::C, call: &Call) -> Result<Self> {
        // SAFETY: the caller vouches for its pointers.
        (c.is_set != 0).then(|| unsafe { T::from_c(c.value, call) }).transpose()
    }
}

impl<T: Out> Out for Option<T> {
    fn to_c(&self, call: &mut Call) -> Self::C {
        match self {
            Some(value) => Optional { is_set: 1, value: value.to_c(call) },
            None => Optional { is_set: 0, value: T::blank(call) },
        }
    }
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Array<C> {
    items: *const C,
    count: usize,
}

fn present<T>(pointer: *const T, cause: &str) -> Result<()> {
    if pointer.is_null() { Err(Fault::new(Status::NullPointer, cause)) } else { Ok(()) }
}

impl<T: Wire> Wire for Vec<T> {
    type C = Array<T::C>;
}

impl<T: In> In for Vec<T> {
    unsafe fn from_c(Array { items, count }: Self::C, call: &Call) -> Result<Self> {
        let mut all = Self::new();
        if count > 0 {
            present(items, "an array has a count, and its items are null")?;
        }
        all.try_reserve_exact(count).map_err(|_| Fault::new(Status::InvalidValue, "an array's count is too large"))?;
        for index in 0..count {
            // SAFETY: the caller vouches that there are so many items, and for their pointers.
            all.push(unsafe { T::from_c(items.add(index).read_unaligned(), call) }?);
        }
        Ok(all)
    }
}

impl<T: Out> Out for Vec<T> {
    fn to_c(&self, call: &mut Call) -> Self::C {
        const { assert!(align_of::<T::C>() <= align_of::<u64>()) };
        if self.is_empty() {
            return Zeroable::zeroed();
        }
        let items = call.lend(self.len() * size_of::<T::C>()).cast::<T::C>();
        for (index, item) in self.iter().enumerate() {
            // SAFETY: the buffer is aligned and has room for them all, and lending others does not move it.
            unsafe { items.add(index).write(item.to_c(call)) };
        }
        Array { items, count: self.len() }
    }
}

/// Something in a world.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Id {
    pub world: Key,
    index: u32,
    generation: u32,
}

impl Id {
    pub fn bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    #[inline(never)]
    fn within(self, call: &Call) -> Result<Self> {
        if self.world == call.world {
            Ok(self)
        } else {
            Err(Fault::new(Status::StaleId, "an id is null, or is of another world"))
        }
    }
}

macro_rules! ids {
    ($($type:ident),*) => {$(
        impl Wire for $type {
            type C = Id;
        }

        impl In for $type {
            unsafe fn from_c(id: Id, call: &Call) -> Result<Self> {
                Ok(Self::from_bits(id.within(call)?.bits()))
            }
        }

        impl Out for $type {
            fn to_c(&self, call: &mut Call) -> Id {
                Id { world: call.world, index: self.to_bits() as u32, generation: (self.to_bits() >> 32) as u32 }
            }
        }
    )*};
}

ids!(BodyId, ColliderId, JointId);

/// Something that the caller holds by a key. Each one that goes out gets a new key, which is the caller's to destroy.
pub struct Handle<T> {
    key: Key,
    object: Arc<T>,
}

impl<T: Held> Handle<T> {
    pub fn destroy(&self) -> Result<()> {
        registry::remove::<T>(self.key).map(drop)
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self { key: self.key, object: self.object.clone() }
    }
}

impl<T> From<T> for Handle<T> {
    fn from(object: T) -> Self {
        Self { key: Key::default(), object: Arc::new(object) }
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T> Wire for Handle<T> {
    type C = Key;
}

impl<T: Held> In for Handle<T> {
    unsafe fn from_c(key: Key, _: &Call) -> Result<Self> {
        Ok(Self { key, object: registry::get(key)? })
    }
}

impl<T: Held> Out for Handle<T> {
    fn to_c(&self, _: &mut Call) -> Key {
        registry::insert(self.object.clone())
    }
}

/// A function of the caller's, which may change what it is given.
pub struct Callback<T: Wire>(Function<T::C>);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Function<C> {
    call: Option<unsafe extern "C" fn(*mut C, *mut c_void)>,
    context: *mut c_void,
}

// SAFETY: both of its fields are null when they are zero.
unsafe impl<C> Zeroable for Function<C> {}

impl<T: Wire> Default for Callback<T> {
    fn default() -> Self {
        Self(Zeroable::zeroed())
    }
}

impl<T: Out> Callback<T> {
    pub fn is_set(&self) -> bool {
        self.0.call.is_some()
    }

    /// Calls it about something in a world, and returns that as it was left.
    pub fn ask(&self, world: Key, about: &T) -> T::C {
        let mut call = Call { world, buffers: Vec::new() };
        let mut c = about.to_c(&mut call);
        if let Some(function) = self.0.call {
            // SAFETY: whoever gave the function has vouched for it, and for its context.
            unsafe { function(&raw mut c, self.0.context) };
        }
        c
    }
}

impl<T: Wire> Wire for Callback<T> {
    type C = Function<T::C>;
}

impl<T: Wire> In for Callback<T> {
    unsafe fn from_c(function: Self::C, _: &Call) -> Result<Self> {
        Ok(Self(function))
    }
}

impl<T: Wire> Out for Callback<T> {
    fn to_c(&self, _: &mut Call) -> Self::C {
        self.0
    }
}

/// How many bytes there are at a pointer to a result or a definition. A definition says so itself, since a program that was
/// built with an older header has fewer.
///
/// # Safety
/// It must be null, or valid for that many.
#[inline(never)]
unsafe fn extent(pointer: *const u8, size: usize, grows: bool) -> Result<usize> {
    present(pointer, "a pointer to a result or a definition is null")?;
    // SAFETY: a struct that grows begins with its size.
    match if grows { unsafe { pointer.cast::<u32>().read_unaligned() as usize } } else { size } {
        given if given > size => {
            Err(Fault::new(Status::Unsupported, "a definition is from a later version, or has no size"))
        }
        given if grows && given <= size_of::<u32>() => {
            Err(Fault::new(Status::InvalidValue, "a definition has no size; begin it with its `f2d_default_` function"))
        }
        given => Ok(given),
    }
}

/// A definition, which is passed by its address. The fields that the caller's lacks have their defaults.
pub struct Def<T>(pub T);

impl<T: Wire> Wire for Def<T> {
    type C = *const T::C;
}

impl<T: In + Out> In for Def<T> {
    unsafe fn from_c(pointer: Self::C, call: &Call) -> Result<Self> {
        let mut whole = T::blank(&mut Call::default());
        // SAFETY: the caller vouches for the bytes and the pointers in them, `whole` has room for them, and any bits are valid there.
        unsafe {
            let size = extent(pointer.cast(), size_of::<T::C>(), T::GROWS)?;
            (&raw mut whole).cast::<u8>().copy_from_nonoverlapping(pointer.cast(), size);
            T::from_c(whole, call).map(Self)
        }
    }
}

/// Where a call's result goes. It is checked before the call does anything.
pub struct Outlet<T: Wire>(*mut T::C, usize);

impl<T: Out> Outlet<T> {
    /// # Safety
    /// The pointer must be null, or valid to write for as long as this lives.
    pub unsafe fn new(pointer: *mut T::C) -> Result<Self> {
        // SAFETY: the caller vouches for it.
        Ok(Self(pointer, unsafe { extent(pointer.cast(), size_of::<T::C>(), T::GROWS) }?))
    }

    pub fn send(self, value: &T, call: &mut Call) {
        // The size that a definition begins with stays the caller's.
        let (c, skipped) = (value.to_c(call), if T::GROWS { size_of::<u32>() } else { 0 });
        // SAFETY: `new` was vouched that so many bytes can be written, and they are no more than `c` has.
        unsafe {
            self.0
                .cast::<u8>()
                .add(skipped)
                .copy_from_nonoverlapping((&raw const c).cast::<u8>().add(skipped), self.1 - skipped)
        };
    }
}
