//! Cutting a criterion into sentences, and those into words.

use std::ops::Range;

/// A word, a number, an operator or a mark, in lower case.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Word {
    pub text: String,
    /// Where it stands in the criterion.
    pub span: Range<usize>,
}

impl Word {
    pub fn is(&self, words: &[&str]) -> bool {
        words.contains(&self.text.as_str())
    }

    pub fn number(&self) -> Option<f64> {
        self.text.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

/// Where these words, of which there is at least one, stand in the criterion.
pub(crate) fn span(words: &[Word]) -> Range<usize> {
    words[0].span.start..words[words.len() - 1].span.end
}

/// The words of each sentence. A full stop, a semicolon or an exclamation mark ends one.
pub(crate) fn sentences(text: &str) -> Vec<Vec<Word>> {
    let is_operator = |c: char| "<>=!≤≥≠&|".contains(c);
    let starts_digit = |at: usize| text[at..].starts_with(|c: char| c.is_ascii_digit());
    let (mut words, mut chars) = (Vec::new(), text.char_indices().peekable());
    while let Some((start, first)) = chars.next() {
        let is_number = first.is_ascii_digit()
            || ("-+.".contains(first) && starts_digit(start + 1))
            || (text[start..].starts_with("-.") && starts_digit(start + 2));
        let goes_on = |&(at, c): &(usize, char)| match first {
            _ if is_number => c.is_alphanumeric() || (".-".contains(c) && starts_digit(at + 1)),
            _ if is_operator(first) => is_operator(c),
            _ if first.is_alphanumeric() => {
                let inside = || text[at + c.len_utf8()..].starts_with(char::is_alphabetic);
                c.is_alphanumeric() || c == '_' || ("'’-".contains(c) && inside())
            }
            _ => false,
        };
        while chars.next_if(goes_on).is_some() {}
        let span = start..chars.peek().map_or(text.len(), |next| next.0);
        if !first.is_whitespace() && !"'\"`‘’“”".contains(first) {
            words.push(Word { text: text[span.clone()].to_lowercase().replace('’', "'"), span });
        }
    }
    let sentences = words.split(|word| word.is(&[".", ";", "!", "。"]));
    sentences.filter(|words| !words.is_empty()).map(<[Word]>::to_vec).collect()
}
