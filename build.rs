//! Lets `pant` find cvc5's shared libraries, when it is linked and when it runs.

use std::{env, path};

fn main() {
    println!("cargo::rerun-if-env-changed=CVC5_LIB_DIR");
    if cfg!(feature = "cvc5-lib")
        && let Some(folder) = env::var_os("CVC5_LIB_DIR")
    {
        let folder = path::absolute(folder).expect("CVC5_LIB_DIR should name a folder");
        println!("cargo::rustc-link-search=native={}", folder.display());
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.display());
    }
}
