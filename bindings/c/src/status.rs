//! What a call returns, and the guard that every call runs in.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};

use fulcrum2d::{Error, OutlineError, SnapshotError, World};

use crate::registry::{self, Guarded, Key};
use crate::wire::{Buffers, Call};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Status {
    Ok,
    NullPointer,
    StaleId,
    InvalidValue,
    Unsupported,
    BadSnapshot,
    Busy,
    Internal,
}

enums! {
    TYPES;
    /// What became of a call. Unless it is `OK`, nothing has changed, and `f2d_last_error` names the cause.
    Status {
        /// It was done.
        Ok,
        /// A pointer was null.
        NullPointer,
        /// An id names nothing, or something that is gone, or something in another world.
        StaleId,
        /// A value was out of range, or a shape has no area.
        InvalidValue,
        /// It cannot be done to that thing, or on this machine.
        Unsupported,
        /// The bytes are no snapshot, or a damaged one.
        BadSnapshot,
        /// The world is being changed: by another thread, or by the call that a callback came from.
        Busy,
        /// A fault in Fulcrum. The world that it happened in can only be destroyed.
        Internal,
    }
}

/// Why a call failed.
pub struct Fault(Box<(Status, String)>);

pub type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    #[cold]
    #[inline(never)]
    pub fn new(status: Status, cause: &str) -> Self {
        Self(Box::new((status, cause.into())))
    }
}

impl From<Error> for Fault {
    #[inline(never)]
    fn from(error: Error) -> Self {
        let status = match error {
            Error::StaleBody | Error::StaleCollider | Error::StaleJoint => Status::StaleId,
            Error::NotACharacter | Error::Unsupported(_) | Error::UnavailableSimdLevel(_) => Status::Unsupported,
            _ => Status::InvalidValue,
        };
        Self::new(status, &error.to_string())
    }
}

impl From<OutlineError> for Fault {
    fn from(error: OutlineError) -> Self {
        Error::from(error).into()
    }
}

impl From<SnapshotError> for Fault {
    fn from(error: SnapshotError) -> Self {
        Self::new(Status::BadSnapshot, &error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
    /// For each function that has returned arrays, what its last ones point into.
    static LENT: RefCell<Vec<(&'static str, Buffers)>> = RefCell::default();
}

/// Runs the body of the function `name`, and lets no panic out.
#[inline(never)]
pub fn guard(name: &'static str, body: &mut dyn FnMut(&mut Call) -> Result<()>) -> Status {
    let mut call = Call::default();
    let result = catch_unwind(AssertUnwindSafe(|| body(&mut call)));
    // A thread's locals are gone while it ends, and a call from a destructor must not panic for that.
    match result.unwrap_or_else(|_| Err(Fault::new(Status::Internal, "Fulcrum has panicked; please report this"))) {
        Ok(()) if call.buffers.is_empty() => Status::Ok,
        Ok(()) => LENT
            .try_with(|lent| keep(&mut lent.borrow_mut(), name, call.buffers))
            .map_or(Status::Unsupported, |()| Status::Ok),
        Err(Fault(fault)) => {
            let (status, cause) = *fault;
            let message = CString::new([name, ": ", &cause].concat()).unwrap_or_default();
            _ = LAST_ERROR.try_with(|last| last.replace(message));
            status
        }
    }
}

/// A locked world. It knows its key, which its callbacks need in order to make ids.
pub struct Entered<W> {
    world: W,
    pub key: Key,
}

impl<W: Deref> Deref for Entered<W> {
    type Target = W::Target;

    fn deref(&self) -> &W::Target {
        &self.world
    }
}

impl<W: DerefMut> DerefMut for Entered<W> {
    fn deref_mut(&mut self) -> &mut W::Target {
        &mut self.world
    }
}

type Change<'a> = dyn FnMut(&mut Call, &mut Entered<&mut World>) -> Result<()> + 'a;

/// [`guard`] for a function that reads a world.
#[inline(never)]
pub fn read(name: &'static str, key: Key, body: &mut dyn FnMut(&mut Call, &Entered<&World>) -> Result<()>) -> Status {
    guard(name, &mut |call| {
        call.world = key;
        body(call, &Entered { world: &*registry::get::<Guarded<World>>(key)?.read()?, key })
    })
}

/// [`guard`] for one that changes it.
#[inline(never)]
pub fn write(name: &'static str, key: Key, body: &mut Change<'_>) -> Status {
    guard(name, &mut |call| {
        call.world = key;
        body(call, &mut Entered { world: &mut *registry::get::<Guarded<World>>(key)?.write()?, key })
    })
}

fn keep(lent: &mut Vec<(&'static str, Buffers)>, name: &'static str, buffers: Buffers) {
    match lent.iter_mut().find(|(known, _)| *known == name) {
        Some((_, old)) => *old = buffers,
        None => lent.push((name, buffers)),
    }
}

#[unsafe(no_mangle)]
extern "C" fn f2d_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
