//! A stack of their own for scripts.
//!
//! Rhai recurses for each level of an expression and for each call. Within the limits those come to 2,048 levels, which
//! is more than fits in the 1 MiB that Windows gives a program, or in whatever a game's own thread has left.

pub(super) use platform::with_room;

#[cfg(any(all(any(unix, windows), target_arch = "x86_64"), all(unix, target_arch = "aarch64")))]
mod platform {
    use std::cell::RefCell;

    use corosensei::stack::DefaultStack;

    /// Enough for a build that is not optimized. Only the pages that are used take memory.
    const BYTES: usize = 64 << 20;

    thread_local! {
        static STACK: RefCell<DefaultStack> = DefaultStack::new(BYTES).expect("there is room for a stack").into();
    }

    /// Runs `code` on this thread's stack for scripts.
    pub fn with_room<T>(code: impl FnOnce() -> T) -> T {
        STACK.with(|stack| match stack.try_borrow_mut() {
            Ok(mut stack) => corosensei::on_stack(&mut *stack, code),
            // It is on that stack already.
            Err(_) => code(),
        })
    }
}

#[cfg(not(any(all(any(unix, windows), target_arch = "x86_64"), all(unix, target_arch = "aarch64"))))]
mod platform {
    pub fn with_room<T>(code: impl FnOnce() -> T) -> T {
        code()
    }
}
