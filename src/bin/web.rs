fn main() {
    scalewright::web::start();
}
