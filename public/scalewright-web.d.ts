// What the build generates from the Rust crate, for the type checker.
export default function init(): Promise<{ memory: WebAssembly.Memory }>;
