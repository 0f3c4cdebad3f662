// What the build generates from the Rust crate, for the type checker.
export default function init(): Promise<{ memory: WebAssembly.Memory }>;
export function work(job: string, post: (reply: string) => void): void;
