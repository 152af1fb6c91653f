//! Links the binary for a quick start on Linux. `docs/performance.md` gives the gain and the price.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    let is = |variable: &str, value: &str| env::var(variable).is_ok_and(|found| found == value);
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    let has_own_model = env::var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| flags.contains("relocation-model"));
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") && !is_static && !has_own_model {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        if let Some(unwinder) = static_unwinder() {
            for argument in ["-Wl,--whole-archive", &unwinder.to_string_lossy(), "-Wl,--no-whole-archive"] {
                println!("cargo::rustc-link-arg-bins={argument}");
            }
        }
    }
    println!("cargo::rerun-if-changed=build.rs");
}

/// The archive that spares loading libgcc_s, if this machine's own compiler links and has one.
fn static_unwinder() -> Option<PathBuf> {
    if env::var_os("HOST") != env::var_os("TARGET") || env::var_os("RUSTC_LINKER").is_some() {
        return None;
    }
    let output = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output().ok()?;
    Some(PathBuf::from(String::from_utf8(output.stdout).ok()?.trim())).filter(|path| path.is_file())
}
