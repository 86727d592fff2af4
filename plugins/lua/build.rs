//! Compiles the C wrappers of the part of Luau's code generator that has only a C++ API.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=src/vm/codegen.cpp");
    let mut build = cc::Build::new();
    // MinGW's C++ runtime is a set of DLLs that Windows lacks, so it is linked in.
    let is_mingw = var("TARGET").is_ok_and(|target| target.ends_with("-windows-gnu"));
    if is_mingw {
        build.cpp_link_stdlib(None);
    }
    build.cpp(true).std("c++17").file("src/vm/codegen.cpp").compile("scurry_codegen");
    for library in ["stdc++", "pthread"].into_iter().filter(|_| is_mingw) {
        println!("cargo::rustc-link-lib=static:-bundle={library}");
    }
}
