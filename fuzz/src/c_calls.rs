//! The C interface, called from C in any order and with any values. `c/harness.c` does it.

use fulcrum2d_c as _;

unsafe extern "C" {
    fn fuzz_calls(bytes: *const u8, count: usize);
}

pub fn call(bytes: &[u8]) {
    // SAFETY: the harness reads no more than that many bytes, and keeps no pointer to them.
    unsafe { fuzz_calls(bytes.as_ptr(), bytes.len()) }
}
