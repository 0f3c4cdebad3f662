fn main() -> std::process::ExitCode {
    scalewright::cli::main()
}
