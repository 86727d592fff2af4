//! The `"when"` of a transition, such as `speed > 0.1 and not falling`.

use smol_str::SmolStr;

/// Alternatives, each of which is tests that must all hold. With no test at all, it holds.
#[derive(Debug)]
pub(crate) struct Condition(Vec<Vec<Test>>);

#[derive(Debug)]
struct Test {
    parameter: SmolStr,
    /// Whether it holds for a value below `number`, equal to it, and above it.
    holds: [bool; 3],
    number: f32,
}

const COMPARISONS: [(&str, [bool; 3]); 8] = [
    ("<=", [true, true, false]),
    (">=", [false, true, true]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    ("~=", [true, false, true]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
    ("=", [false, true, false]),
];

impl Condition {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.replace("&&", " and ").replace("||", " or ");
        let words = Vec::from_iter(text.split_whitespace());
        if words.is_empty() {
            return Ok(Self(vec![Vec::new()]));
        }
        let alternative = |words: &[&str]| {
            let tests = words.split(|word| word.eq_ignore_ascii_case("and"));
            tests.map(|words| Test::parse(&words.join(" "))).collect()
        };
        let alternatives = words.split(|word| word.eq_ignore_ascii_case("or"));
        alternatives.map(alternative).collect::<Result<_, _>>().map(Self)
    }

    pub fn parameters(&self) -> impl Iterator<Item = &SmolStr> {
        self.0.iter().flatten().map(|test| &test.parameter)
    }

    pub fn holds(&self, parameter: impl Fn(&str) -> f32) -> bool {
        let passes = |Test { parameter: name, holds, number }: &Test| {
            let value = parameter(name);
            holds[usize::from(value >= *number) + usize::from(value > *number)]
        };
        self.0.iter().any(|tests| tests.iter().all(passes))
    }
}

impl Test {
    fn parse(text: &str) -> Result<Self, String> {
        let comparison = COMPARISONS.iter().find_map(|(sign, holds)| {
            text.split_once(sign).map(|(name, number)| (name, *holds, number.trim()))
        });
        let negated = text.strip_prefix("not ").or_else(|| text.strip_prefix('!'));
        let (name, holds, number) = match (comparison, negated) {
            (Some(comparison), _) => comparison,
            (None, Some(name)) => (name, [false, true, false], "0"),
            (None, None) => (text, [true, false, true], "0"),
        };
        let number = match number {
            "true" => Some(1.0),
            "false" => Some(0.0),
            _ => number.parse().ok().filter(|number: &f32| number.is_finite()),
        };
        match (name.trim(), number) {
            (name, Some(number)) if !name.is_empty() && !name.contains(['(', ')']) => {
                Ok(Self { parameter: name.into(), holds, number })
            }
            _ => Err(format!(
                "{text:?} is no test. Write NAME, not NAME or NAME > NUMBER, joined by and or by or"
            )),
        }
    }
}
