//! The host's side of the ABI.
#![allow(unsafe_code)]

use std::error::Error;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::{mem, slice};

use pant_wire::IR_VERSION;
use pant_wire::abi::{ABI_VERSION, Bytes, FunctionTable};

pub struct PluginLibrary {
    describe: unsafe extern "C" fn() -> Bytes,
    run: unsafe extern "C" fn(Bytes) -> Bytes,
    release: unsafe extern "C" fn(Bytes),
    /// The ABI promises that no two calls overlap.
    turn: Mutex<()>,
}

impl PluginLibrary {
    pub fn open(path: &Path) -> Result<Self, String> {
        // A path with no folder in it would be looked for among the system's libraries.
        let path = path.canonicalize().map_err(|error| error.to_string())?;
        if !path.is_file() {
            return Err("it is not a file".into());
        }
        // SAFETY: loading runs the library's initialisers, which the user asked for by naming it.
        let library = unsafe { libloading::Library::new(&path) }.map_err(|error| {
            let reason = error.source().map_or_else(|| error.to_string(), ToString::to_string);
            format!(
                "it is not a library that this system can load ({})",
                reason.trim_start_matches(&format!("{}: ", path.display()))
            )
        })?;
        // SAFETY: the header gives this type to the symbol of this name.
        let entry = unsafe {
            library.get::<unsafe extern "C" fn() -> *const FunctionTable>(b"pant_plugin\0")
        }
        .map(|symbol| *symbol);
        // It is never unloaded, since its threads and destructors may outlive any use of it.
        mem::forget(library);
        let entry = entry.map_err(|_| "it is a library, but does not export `pant_plugin`")?;
        // SAFETY: the entry point takes nothing, and its library is still loaded.
        let table = unsafe { entry() };
        if table.is_null() {
            return Err("its `pant_plugin` returned nothing".into());
        }

        let mismatch = |what, own, ours| {
            format!("it was built for {what} version {own}, and this pant has version {ours}")
        };
        // SAFETY: every version of the table starts with its version.
        let abi_version = unsafe { table.cast::<u32>().read() };
        if abi_version != ABI_VERSION {
            return Err(mismatch("ABI", abi_version, ABI_VERSION));
        }
        // SAFETY: in this version, the size comes next.
        if (unsafe { table.cast::<u32>().add(1).read() } as usize) < size_of::<FunctionTable>() {
            return Err("its table is too small".into());
        }
        // SAFETY: the table is at least this large, and any bits are valid for its fields.
        match unsafe { table.read() } {
            FunctionTable { ir_version, .. } if ir_version != IR_VERSION => {
                Err(mismatch("IR", ir_version, IR_VERSION))
            }
            FunctionTable {
                describe: Some(describe),
                run: Some(run),
                release: Some(release),
                ..
            } => Ok(Self { describe, run, release, turn: Mutex::new(()) }),
            _ => Err("its table lacks a function".into()),
        }
    }

    pub fn describe(&self) -> Vec<u8> {
        // SAFETY: the function takes nothing, and its library is never unloaded.
        self.call(|| unsafe { (self.describe)() })
    }

    pub fn run(&self, request: &[u8]) -> Vec<u8> {
        // SAFETY: the request outlives the call, which is all that the ABI promises.
        self.call(|| unsafe { (self.run)(request.into()) })
    }

    /// Copies what a function of the plugin returns, and gives the original back to be freed.
    fn call(&self, function: impl FnOnce() -> Bytes) -> Vec<u8> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = function();
        if bytes.data.is_null() || isize::try_from(bytes.length).is_err() {
            return Vec::new();
        }
        // SAFETY: the ABI says that a result is valid until it is released.
        let copy = unsafe { slice::from_raw_parts(bytes.data, bytes.length) }.to_vec();
        // SAFETY: these are the plugin's own bytes, and they are not used again.
        unsafe { (self.release)(bytes) };
        copy
    }
}
