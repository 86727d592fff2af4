//! Compiles the C wrappers of the part of Luau's code generator that has only a C++ API.

use std::env::var;
use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/vm/codegen.cpp");
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").file("src/vm/codegen.cpp").compile("scurry_codegen");

    // Luau's crate asks for MinGW's C++ runtime, whose DLL Windows lacks. The linker searches this
    // crate's folder first, so a copy of the static library there is linked in its place.
    if var("TARGET")?.ends_with("-windows-gnu") {
        let mut compiler = build.get_compiler().to_command();
        let found =
            String::from_utf8(compiler.arg("-print-file-name=libstdc++.a").output()?.stdout)?;
        std::fs::copy(found.trim(), Path::new(&var("OUT_DIR")?).join("libstdc++.a"))?;
    }
    Ok(())
}
