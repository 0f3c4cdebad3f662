//! The script that refreshes the prices, against a stand-in for Azure's price list.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;

use super::common::{in_project, needs, succeeds};
use super::*;

/// Answers every request with one of two pages, of which the first names the second.
fn serve(pages: [Vec<Value>; 2]) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/prices", listener.local_addr().unwrap());
    let next = format!("{address}/next");
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let request: Vec<String> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let body = match request[0].contains("/next") {
                true => json!({ "Items": pages[1], "NextPageLink": null }),
                false => json!({ "Items": pages[0], "NextPageLink": next }),
            };
            write!(stream, "HTTP/1.0 200 OK\r\n\r\n{body}").unwrap();
        }
    });
    address
}

#[test]
fn a_clear_price_is_taken_from_any_page_and_an_ambiguous_one_is_left_alone() {
    let Some(python) = needs("SCALEWRIGHT_PYTHON") else { return };
    let item = |product: &str, sku: &str, arm: &str, price: f64| json!({ "productName": product, "skuName": sku, "armSkuName": arm, "meterName": sku, "retailPrice": price, "location": "US East" });
    let address = serve([
        vec![
            item("Azure App Service Premium v3 Plan", "P1 v3", "", 0.5),
            item("Dsv5", "D2s v5 Spot", "Standard_D2s_v5", 0.01),
            item("Dsv5", "D4s v5", "Standard_D4s_v5", 0.3),
        ],
        vec![
            item("Azure App Service Premium v3 Plan - Linux", "P1 v3", "", 0.25),
            item("Dsv5", "D2s v5", "Standard_D2s_v5", 0.11),
            item("Dsv5", "D4s v5", "Standard_D4s_v5", 0.4),
        ],
    ]);
    let file = scratch("assessment/sizes.tsv", std::fs::read(in_project("src/azure/sizes.tsv")).unwrap());
    let line = |start: &str| {
        std::fs::read_to_string(&file)
            .unwrap()
            .lines()
            .find(|line| line.starts_with(start))
            .unwrap()
            .to_owned()
    };
    let ambiguous = line("scale-set\tStandard_D4s_v5");
    let script = in_project("scripts/refresh_prices.py");
    let said = succeeds(Command::new(python).env("no_proxy", "127.0.0.1").args([
        &script,
        "--file",
        &file,
        "--address",
        &address,
    ]));
    for (start, price) in [
        ("app-service-plan\tP1v3\tlinux", "0.25"),
        ("app-service-plan\tP1v3\twindows", "0.5"),
        ("scale-set\tStandard_D2s_v5", "0.11"),
    ] {
        assert!(line(start).contains(&format!("\t{price}\tUS East\t")), "{}", line(start));
    }
    assert!(
        line("scale-set\tStandard_D4s_v5") == ambiguous
            && said.contains("Standard_D4s_v5 linux: 2 prices match")
    );
}
