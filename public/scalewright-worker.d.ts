// What the build generates from the Rust crate, for the type checker.
export function initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
export function work(name: string, bytes: Uint8Array): void;
