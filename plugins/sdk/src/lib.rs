//! Write a backend for `pant` as a dynamic library.
//!
//! Implement [`Backend`], as the built-in backends do, and [`export!`] it from a crate of type
//! `cdylib`. Only JSON passes between the plugin and `pant`, so they need not be built by the same
//! compiler.

mod serve;

// A plugin depends on this crate alone, so it needs all of the IR from here.
#[allow(clippy::wildcard_imports)]
pub use pant_ir::*;

/// Makes a [`Backend`] value the plugin that this library provides.
#[macro_export]
macro_rules! export {
    ($backend:expr) => {
        // The name is the plugin ABI's, and a library exports it once.
        #[allow(unsafe_code)]
        #[unsafe(no_mangle)]
        pub extern "C" fn pant_plugin() -> *const $crate::__private::FunctionTable {
            $crate::__private::register(|| ::std::boxed::Box::new($backend))
        }
    };
}

#[doc(hidden)]
pub mod __private {
    pub use pant_wire::abi::FunctionTable;

    pub use crate::serve::register;
}
