//! `pant_plugin.h`, in Rust.

pub const ABI_VERSION: u32 = 1;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Bytes {
    pub data: *const u8,
    pub length: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct FunctionTable {
    pub abi_version: u32,
    pub size: u32,
    pub ir_version: u32,
    pub describe: Option<unsafe extern "C" fn() -> Bytes>,
    pub run: Option<unsafe extern "C" fn(Bytes) -> Bytes>,
    pub release: Option<unsafe extern "C" fn(Bytes)>,
}

impl From<&[u8]> for Bytes {
    fn from(bytes: &[u8]) -> Self {
        Self { data: bytes.as_ptr(), length: bytes.len() }
    }
}
