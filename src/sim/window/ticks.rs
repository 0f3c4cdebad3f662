//! Values are summed as whole ticks, so that adding and removing them leaves no residue: a constant 75 stays 75.

#[derive(Clone, Copy)]
pub struct Ticks {
    pub per_unit: f64,
}

impl Ticks {
    /// At most 10^12 ticks for a sample up to `bound`, so that 400 days of them fit in 63 bits.
    pub fn up_to(bound: f64) -> Self {
        let (bound, mut per_unit) = (bound.max(crate::limits::SIZE as f64 / 1e4), 1e8);
        while bound * per_unit > 1e12 {
            per_unit /= 10.0;
        }
        Self { per_unit }
    }

    /// The nearest number of ticks, up to 2^51. A cast would do the same, but takes several times as long.
    #[inline(always)]
    pub fn of(self, value: f64) -> i64 {
        // Numbers of this size are one apart, so adding it rounds, and leaves the whole number in the low bits.
        const SHIFT: f64 = 6_755_399_441_055_744.0;
        (value * self.per_unit + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i64
    }

    /// The part of a range within which a reading that is worked out without ticks is certain to be in it with them.
    #[inline(always)]
    pub fn safely_within(self, (low, high): (f64, f64)) -> (f64, f64) {
        // Rounding to ticks moves a reading by less than one tick, and a few inexact additions by less than another.
        let slack = 2.0 / self.per_unit;
        (low + slack, high - slack)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_becomes_its_nearest_number_of_ticks() {
        let hundredths = super::Ticks { per_unit: 100.0 };
        let ticks = [0.0, 0.004, 0.006, -0.006, 75.0, -1e13, 1e13].map(|value| hundredths.of(value));
        assert_eq!(ticks, [0, 0, 1, -1, 7_500, -1_000_000_000_000_000, 1_000_000_000_000_000]);
    }
}
