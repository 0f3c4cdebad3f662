//! Rounding that gives the same result on every machine, and reading typed numbers.

pub mod typed;
mod values;

pub use values::Values;

/// Removes the binary noise that sums such as 0.1 + 0.2 leave behind.
#[inline(always)]
pub fn tidy(value: f64) -> f64 {
    if value.abs() < 1e9 { round_even(value * 1e6) / 1e6 } else { value }
}

/// The nearest whole number, for sizes below 2^51. Unlike `f64::round` it needs no library call.
#[inline(always)]
pub fn round_even(value: f64) -> f64 {
    const SHIFT: f64 = 6_755_399_441_055_744.0;
    (value + SHIFT) - SHIFT
}

/// To three significant digits.
pub fn significant(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// The largest round number below `limit`.
pub fn round_below(limit: f64) -> f64 {
    let step = [100.0, 5.0, 1.0, 0.1].into_iter().find(|step| limit > step * 4.0).unwrap_or(0.001);
    tidy(((limit / step).ceil() - 1.0) * step)
}

/// The lowest and the highest value. `None` if all are missing.
pub fn extremes<T: Copy + Into<f64>>(values: &[T]) -> Option<(f64, f64)> {
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for value in values {
        let value: f64 = (*value).into();
        low = if value < low { value } else { low };
        high = if value > high { value } else { high };
    }
    (low <= high).then_some((low, high))
}

#[cfg(test)]
mod tests {
    #[test]
    fn extremes_pass_over_gaps() {
        assert_eq!(super::extremes(&[1.0, f64::NAN, 9.0, 3.0]), Some((1.0, 9.0)));
        assert_eq!(super::extremes(&[f64::NAN]), None);
    }
}
