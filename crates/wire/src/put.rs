//! Writing JSON straight into a buffer. A payload is some hundred small values under fixed keys,
//! which this writes several times faster than serde does.

use tinyvec::{Array, ArrayVec, TinyVec};

use crate::ids::TileId;

/// A value that appends itself as compact JSON.
pub trait Put {
    fn put(&self, out: &mut Vec<u8>);

    /// Appends a list of such values.
    #[inline]
    fn put_all(all: &[Self], out: &mut Vec<u8>)
    where
        Self: Sized,
    {
        list(all, out, Self::put);
    }
}

/// Appends `"key":value` for each field, after a comma. An object's first field follows its `{`.
macro_rules! fields {
    ($out:expr, { $first:literal: $head:expr $(, $key:literal: $value:expr)* $(,)? }) => {{
        $out.extend_from_slice(concat!("{\"", $first, "\":").as_bytes());
        $head.put($out);
        fields!($out, $($key: $value),*);
    }};
    ($out:expr, $($key:literal: $value:expr),* $(,)?) => {{
        $($out.extend_from_slice(concat!(",\"", $key, "\":").as_bytes()); $value.put($out);)*
    }};
}
pub(crate) use fields;

/// Text that needs no escapes.
pub struct Name(pub &'static str);

impl Put for Name {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        out.push(b'"');
        out.extend_from_slice(self.0.as_bytes());
        out.push(b'"');
    }
}

impl Put for String {
    fn put(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(out, self).expect("a string is valid JSON");
    }
}

/// Each byte's digits and a comma, in four bytes, and how many digits there are. All four are
/// copied and the rest cut off, since the number of digits is hard to predict.
const DIGITS: [([u8; 4], u8); 256] = {
    let (mut all, mut n) = ([([0; 4], 0); 256], 0);
    while n < 256 {
        let [a, b, c] = [48 + (n / 100) as u8, 48 + (n / 10 % 10) as u8, 48 + (n % 10) as u8];
        all[n] = match n {
            ..10 => ([c, b',', 0, 0], 1),
            10..100 => ([b, c, b',', 0], 2),
            _ => ([a, b, c, b','], 3),
        };
        n += 1;
    }
    all
};

impl Put for u8 {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        let ((digits, len), start) = (DIGITS[usize::from(*self)], out.len());
        out.extend_from_slice(&digits);
        out.truncate(start + usize::from(len));
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Put for $number {
            #[inline]
            fn put(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(itoa::Buffer::new().format(*self).as_bytes());
            }
        }
    )*};
}
numbers!(i8, u16, i32, u32);

impl Put for TileId {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        u8::from(*self).put(out);
    }

    #[inline]
    fn put_all(ids: &[TileId], out: &mut Vec<u8>) {
        if ids.is_empty() {
            return out.extend_from_slice(b"[]");
        }
        let mut end = out.len() + 1;
        out.resize(end + 4 * ids.len(), b'[');
        let room = &mut out[..];
        for id in ids {
            let (digits, len) = DIGITS[id.index()];
            room[end..end + 4].copy_from_slice(&digits);
            end += usize::from(len) + 1;
        }
        room[end - 1] = b']';
        out.truncate(end);
    }
}

impl Put for bool {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            true => out.extend_from_slice(b"true"),
            false => out.extend_from_slice(b"false"),
        }
    }
}

impl<T: Put> Put for Option<T> {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Some(value) => value.put(out),
            None => out.extend_from_slice(b"null"),
        }
    }
}

/// Appends a list, of which `put` writes each item.
#[inline]
pub fn list<T>(
    items: impl IntoIterator<Item = T>,
    out: &mut Vec<u8>,
    mut put: impl FnMut(T, &mut Vec<u8>),
) {
    out.push(b'[');
    for item in items {
        put(item, out);
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    out.push(b']');
}

impl<T: Put> Put for Vec<T> {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        T::put_all(self, out);
    }
}

impl<A: Array<Item: Put>> Put for ArrayVec<A> {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        Put::put_all(self, out);
    }
}

impl<A: Array<Item: Put>> Put for TinyVec<A> {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        Put::put_all(self, out);
    }
}
