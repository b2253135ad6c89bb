//! Gives the struct of held values the keys that it has in a save.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

/// Passes everything on to `to`, with each key of the outermost struct changed by `rekey`.
pub struct HeldSerializer<W, F> {
    pub to: W,
    pub rekey: F,
}

macro_rules! forward {
    ($($method:ident $(<$value:ident>)? ($($argument:ident: $type:ty),*) -> $result:ident;)*) => {$(
        fn $method $(<$value: Serialize + ?Sized>)? (self, $($argument: $type),*) -> Result<W::$result, W::Error> {
            self.to.$method($($argument),*)
        }
    )*};
}

type Name = &'static str;

impl<W: Serializer, F: Fn(Name) -> Name> Serializer for HeldSerializer<W, F> {
    type Ok = W::Ok;
    type Error = W::Error;
    type SerializeStruct = HeldSerializer<W::SerializeStruct, F>;
    type SerializeSeq = W::SerializeSeq;
    type SerializeTuple = W::SerializeTuple;
    type SerializeTupleStruct = W::SerializeTupleStruct;
    type SerializeTupleVariant = W::SerializeTupleVariant;
    type SerializeMap = W::SerializeMap;
    type SerializeStructVariant = W::SerializeStructVariant;

    fn serialize_struct(self, name: Name, length: usize) -> Result<Self::SerializeStruct, W::Error> {
        Ok(HeldSerializer { to: self.to.serialize_struct(name, length)?, rekey: self.rekey })
    }

    forward! {
        serialize_bool(value: bool) -> Ok;
        serialize_i8(value: i8) -> Ok;
        serialize_i16(value: i16) -> Ok;
        serialize_i32(value: i32) -> Ok;
        serialize_i64(value: i64) -> Ok;
        serialize_u8(value: u8) -> Ok;
        serialize_u16(value: u16) -> Ok;
        serialize_u32(value: u32) -> Ok;
        serialize_u64(value: u64) -> Ok;
        serialize_f32(value: f32) -> Ok;
        serialize_f64(value: f64) -> Ok;
        serialize_char(value: char) -> Ok;
        serialize_str(value: &str) -> Ok;
        serialize_bytes(value: &[u8]) -> Ok;
        serialize_none() -> Ok;
        serialize_some<T>(value: &T) -> Ok;
        serialize_unit() -> Ok;
        serialize_unit_struct(name: Name) -> Ok;
        serialize_unit_variant(name: Name, index: u32, variant: Name) -> Ok;
        serialize_newtype_struct<T>(name: Name, value: &T) -> Ok;
        serialize_newtype_variant<T>(name: Name, index: u32, variant: Name, value: &T) -> Ok;
        serialize_seq(length: Option<usize>) -> SerializeSeq;
        serialize_tuple(length: usize) -> SerializeTuple;
        serialize_tuple_struct(name: Name, length: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, length: usize) -> SerializeTupleVariant;
        serialize_map(length: Option<usize>) -> SerializeMap;
        serialize_struct_variant(name: Name, index: u32, variant: Name, length: usize) -> SerializeStructVariant;
    }

    fn collect_str<T: core::fmt::Display + ?Sized>(self, value: &T) -> Result<W::Ok, W::Error> {
        self.to.collect_str(value)
    }
}

impl<W: SerializeStruct, F: Fn(Name) -> Name> SerializeStruct for HeldSerializer<W, F> {
    type Ok = W::Ok;
    type Error = W::Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: Name, value: &T) -> Result<(), W::Error> {
        self.to.serialize_field((self.rekey)(key), value)
    }

    fn skip_field(&mut self, key: Name) -> Result<(), W::Error> {
        self.to.skip_field(key)
    }

    fn end(self) -> Result<W::Ok, W::Error> {
        self.to.end()
    }
}
