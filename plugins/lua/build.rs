//! Compiles the C wrappers of the part of Luau's code generator that has only a C++ API.

fn main() {
    println!("cargo::rerun-if-changed=src/vm/codegen.cpp");
    cc::Build::new().cpp(true).std("c++17").file("src/vm/codegen.cpp").compile("scurry_codegen");
}
