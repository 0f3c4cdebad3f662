fn main() {
    scalewright::worker::start();
}
