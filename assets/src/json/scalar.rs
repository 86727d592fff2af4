//! Reads booleans and numbers from any unambiguous spelling.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::Node;
use super::document::Kind;
use super::error::ReadError;

/// The text of a number or a boolean, in quotes or not.
#[inline]
fn spelling(node: Node<'_>) -> &str {
    match node.kind() {
        Kind::Number | Kind::True | Kind::False => node.source(),
        _ => node.as_str().unwrap_or_default().trim(),
    }
}

/// `true`, `false`, `1` or `0`.
pub(super) fn boolean(node: Node<'_>) -> Result<bool, ReadError> {
    match spelling(node) {
        word if word == "1" || word.eq_ignore_ascii_case("true") => Ok(true),
        word if word == "0" || word.eq_ignore_ascii_case("false") => Ok(false),
        _ => Err(ReadError::mismatch(node, "true or false")),
    }
}

/// A finite float, rounded once. An `f32` read by way of an `f64` would be rounded twice.
#[inline]
pub(super) fn float<F>(node: Node<'_>, largest: F) -> Result<F, ReadError>
where
    F: FromStr + Copy + Into<f64> + std::fmt::LowerExp,
{
    match spelling(node).parse::<F>() {
        Ok(value) if value.into().is_finite() => Ok(value),
        Ok(_) => Err(ReadError::mismatch(node, format_args!("a number within ±{largest:.1e}"))),
        Err(_) => Err(ReadError::mismatch(node, "a number")),
    }
}

/// A whole number. `range` is the range of `I`, for the error message.
#[inline]
pub(super) fn integer<I>(node: Node<'_>, range: RangeInclusive<I>) -> Result<I, ReadError>
where
    I: FromStr + TryFrom<i128> + Display,
{
    let text = spelling(node);
    if let Ok(value) = text.parse::<I>() {
        return Ok(value);
    }
    let value = whole(text).ok_or_else(|| ReadError::mismatch(node, "a whole number"))?;
    I::try_from(value).map_err(|_| {
        let (low, high) = range.into_inner();
        ReadError::mismatch(node, format_args!("a whole number from {low} to {high}"))
    })
}

/// The exact value of a decimal such as `60.0` or `1.5e3`, if it is whole and fits.
fn whole(text: &str) -> Option<i128> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    // Parsing as a float checks the grammar, which the pieces alone would not.
    if text.parse::<f64>().ok()? == 0.0 && mantissa.trim_matches(['-', '+', '0', '.']).is_empty() {
        return Some(0);
    }
    let digits: i128 = format!("{units}{fraction}").parse().ok()?;
    let shift = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
    let scale = 10_i128.checked_pow(shift.unsigned_abs().try_into().ok()?)?;
    if shift >= 0 {
        digits.checked_mul(scale)
    } else {
        (digits % scale == 0).then_some(digits / scale)
    }
}
