//! Terraform's arithmetic, which is binary with 512 digits. So `ceil(100 * 0.3)` is 31 there, and here.

use std::cmp::Ordering;

use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;
use hcl_edit::expr::BinaryOperator;

use super::values::{boolean, number};
use crate::source::json::Node;
use crate::source::lineage::Behind;

pub type Exact = FBig<HalfEven, 2>;

const DIGITS: usize = 512;

fn whole(value: i128) -> Exact {
    Exact::from(value).with_precision(DIGITS).value()
}

/// A number that was written is the decimal that it prints as.
pub fn exact(value: &Node) -> Option<Exact> {
    if let Some(Behind::Digits(digits)) = value.behind() {
        return Some(digits.clone());
    }
    let text = value.number()?.to_string();
    let decimals = text.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    Some(whole(text.replace('.', "").parse().ok()?) / whole(10_i128.checked_pow(decimals as u32)?))
}

pub fn from_exact(digits: Exact) -> Node {
    let rounded = number(digits.to_f64().value());
    if digits == digits.trunc() {
        rounded
    } else {
        rounded.with(|lineage| lineage.behind = Some(Behind::Digits(digits)))
    }
}

pub fn order(left: &Node, right: &Node) -> Option<Ordering> {
    Some(exact(left)?.cmp(&exact(right)?))
}

pub fn calculate(operator: BinaryOperator, left: &Node, right: &Node) -> Option<Node> {
    use BinaryOperator::*;
    let (left, right) = (exact(left)?, exact(right)?);
    Some(from_exact(match operator {
        Less => return Some(boolean(left < right)),
        LessEq => return Some(boolean(left <= right)),
        Greater => return Some(boolean(left > right)),
        GreaterEq => return Some(boolean(left >= right)),
        Div | Mod if right == Exact::ZERO => return None,
        Plus => left + right,
        Minus => left - right,
        Mul => left * right,
        Div => left / right,
        Mod => &left - (&left / &right).trunc() * &right,
        And | Or | Eq | NotEq => return None,
    }))
}
