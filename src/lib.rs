#![allow(dead_code, unused_imports)]
mod alibaba;
mod azure;
mod choice;
mod codes;
mod finding;
mod json;
mod limits;
mod load;
mod sim;
#[cfg(test)]
mod testing;
mod time;
mod unresolved;
mod words;
