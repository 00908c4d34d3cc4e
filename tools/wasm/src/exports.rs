//! One buffer, which JavaScript writes a question into and reads the answer from.
// An export needs a fixed name. These cannot clash, since the module is linked with nothing else.
#![allow(unsafe_code)]

use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the buffer this length, and returns where it is.
#[unsafe(no_mangle)]
extern "C" fn pant_buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the question with its answer, and returns the length of that: 0 for a malformed question.
#[unsafe(no_mangle)]
extern "C" fn pant_answer() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = crate::answer(buffer).unwrap_or_default();
        buffer.len()
    })
}
