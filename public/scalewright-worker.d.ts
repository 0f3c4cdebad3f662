// What the build generates from the Rust crate, for the type checker.
export default function init(): Promise<unknown>;
export function work(job: string): void;
