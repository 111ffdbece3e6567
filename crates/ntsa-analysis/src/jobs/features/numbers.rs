//! Picks the numbers out of any result, under the names that they have in its JSON.

use std::collections::BTreeMap;

use serde::{
    Serialize, Serializer,
    de::value::Error,
    ser::{Error as _, Impossible, SerializeMap, SerializeStruct},
};

/// The numbers of a result. Lists and texts are left out, and a flag is 0 or 1.
#[derive(Default)]
pub(super) struct Numbers {
    /// By path, such as `forecast.skill.rho`; None where the JSON has `null`.
    pub values: BTreeMap<String, Option<f64>>,
    /// The result's own `reason`, if that is a sentence.
    pub reason: Option<String>,
    /// The keys that lead to the value being read.
    path: Vec<String>,
    /// The last text that was read, which is how a map's key arrives.
    text: Option<String>,
}

impl Numbers {
    pub fn of(result: &impl Serialize) -> Self {
        let mut numbers = Self::default();
        // The only error is that of a value with no number in it.
        _ = result.serialize(&mut numbers);
        numbers.values.retain(|path, _| !path.ends_with("reason"));
        numbers
    }

    fn keep(&mut self, value: Option<f64>) -> Result<(), Error> {
        self.values.insert(self.path.join("."), value);
        Ok(())
    }

    fn read(&mut self, key: String, value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        self.path.push(key);
        // A value with no number in it ends only its own reading.
        _ = value.serialize(&mut *self);
        let text = self.text.take();
        if self.path == ["reason"] {
            self.reason = text;
        }
        self.path.pop();
        Ok(())
    }
}

macro_rules! numbers {
    ($($method:ident($number:ty)),*) => {$(
        fn $method(self, value: $number) -> Result<(), Error> {
            self.keep(Some(value as f64))
        }
    )*};
}

macro_rules! left_out {
    ($($method:ident($($argument:ty),*) -> $output:ty;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$output, Error> {
            Err(Error::custom("no number"))
        }
    )*};
}

type Never = Impossible<(), Error>;

impl Serializer for &mut Numbers {
    type Ok = ();
    type Error = Error;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeSeq = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    numbers!(serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64));
    numbers!(serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64));
    numbers!(serialize_f32(f32));

    left_out! {
        serialize_char(char) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_unit() -> ();
        serialize_unit_struct(&'static str) -> ();
        serialize_unit_variant(&'static str, u32, &'static str) -> ();
        serialize_seq(Option<usize>) -> Never;
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(&'static str, usize) -> Never;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Never;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Never;
    }

    fn serialize_f64(self, value: f64) -> Result<(), Error> {
        self.keep(Some(value))
    }

    fn serialize_bool(self, value: bool) -> Result<(), Error> {
        self.keep(Some(value.into()))
    }

    fn serialize_str(self, text: &str) -> Result<(), Error> {
        self.text = Some(text.into());
        Ok(())
    }

    fn serialize_none(self) -> Result<(), Error> {
        self.keep(None)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        self.read(variant.into(), value)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }
}

impl SerializeStruct for &mut Numbers {
    type Ok = ();
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<(), Error> {
        self.read(key.into(), value)
    }

    fn end(self) -> Result<(), Error> {
        Ok(())
    }
}

impl SerializeMap for &mut Numbers {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        key.serialize(&mut **self)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let key = self.text.take().unwrap_or_default();
        self.read(key, value)
    }

    fn end(self) -> Result<(), Error> {
        Ok(())
    }
}
