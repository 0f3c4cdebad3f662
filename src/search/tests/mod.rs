mod designing;
mod tuning;
