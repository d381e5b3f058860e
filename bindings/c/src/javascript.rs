//! What JavaScript needs beside the C calls: memory to pass arguments in, and a function pointer that leads back to it.

use std::alloc::{Layout, alloc, dealloc};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn call_back(argument: *mut u8, context: *mut u8);
}

extern "C" fn forward(argument: *mut u8, context: *mut u8) {
    call_back(argument, context);
}

#[unsafe(no_mangle)]
extern "C" fn callback_address() -> extern "C" fn(*mut u8, *mut u8) {
    forward
}

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), align_of::<u64>()).ok()
}

/// It is null if there is no room.
#[unsafe(no_mangle)]
extern "C" fn allocate(size: usize) -> *mut u8 {
    // SAFETY: the size is not zero.
    layout(size).map_or(std::ptr::null_mut(), |layout| unsafe { alloc(layout) })
}

/// # Safety
/// The pointer must be one that [`allocate`] gave for that size.
#[unsafe(no_mangle)]
unsafe extern "C" fn release(pointer: *mut u8, size: usize) {
    if let Some(layout) = layout(size) {
        // SAFETY: the caller vouches for it.
        unsafe { dealloc(pointer, layout) };
    }
}
