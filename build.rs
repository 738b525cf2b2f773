fn main() {
    // wasm-split follows the linker's relocations to find what only a lazy part uses.
    if std::env::var("TARGET").is_ok_and(|target| target.starts_with("wasm32")) {
        println!("cargo::rustc-link-arg=--emit-relocs");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
