//! `Reflect` for the two parts of a machine that cannot derive it: the queue, and the record of the last `sync`.
//!
//! Each is reflected as a struct of no more than a save holds of it.

use alloc::boxed::Box;
use core::any::Any;

use bevy_reflect::structs::{FieldIter, Struct, StructInfo, struct_partial_eq};
use bevy_reflect::utility::GenericTypeInfoCell;
use bevy_reflect::{
    ApplyError, FromReflect, GetTypeRegistration, NamedField, PartialReflect, Reflect, ReflectCloneError, ReflectMut,
    ReflectOwned, ReflectRef, TypeInfo, TypePath, TypeRegistration, TypeRegistry, Typed,
};

use crate::ecs::components::record::{Set, Synced};
use crate::engine::queue::Queue;
use crate::engine::request::RequestList;

/// A value that can be rebuilt from a few flags.
trait Summary: Clone {
    const FLAGS: &'static [&'static str];

    fn flag(&self, position: usize) -> Option<bool>;

    fn rebuild(flags: &dyn Struct) -> Self;
}

impl<S, List: RequestList> Summary for Queue<S, List> {
    const FLAGS: &'static [&'static str] = &["started"];

    fn flag(&self, position: usize) -> Option<bool> {
        (position == 0).then(|| self.started())
    }

    fn rebuild(flags: &dyn Struct) -> Self {
        Self::new(flags.field("started").and_then(bool::from_reflect).unwrap_or(true))
    }
}

impl<S: Set> Summary for Synced<S> {
    const FLAGS: &'static [&'static str] = &[];

    fn flag(&self, _: usize) -> Option<bool> {
        None
    }

    fn rebuild(_: &dyn Struct) -> Self {
        Self::unknown()
    }
}

macro_rules! reflect_as_summary {
    ($name:literal, [$($parameters:tt)*] $ty:ty) => {
        // The parameters are left out, since the events need not have a path.
        impl<$($parameters)*> TypePath for $ty {
            fn type_path() -> &'static str {
                concat!("fsm_runtime::", $name)
            }
            fn short_type_path() -> &'static str {
                Self::type_path()
            }
            fn type_ident() -> Option<&'static str> {
                Some($name)
            }
        }

        impl<$($parameters)*> Typed for $ty {
            fn type_info() -> &'static TypeInfo {
                static INFO: GenericTypeInfoCell = GenericTypeInfoCell::new();
                INFO.get_or_insert::<Self, _>(|| {
                    let fields: Box<[_]> = Self::FLAGS.iter().map(|flag| NamedField::new::<bool>(flag)).collect();
                    TypeInfo::Struct(StructInfo::new::<Self>(&fields))
                })
            }
        }

        impl<$($parameters)*> GetTypeRegistration for $ty {
            fn get_type_registration() -> TypeRegistration {
                TypeRegistration::of::<Self>()
            }
            fn register_type_dependencies(registry: &mut TypeRegistry) {
                registry.register::<bool>();
            }
        }

        impl<$($parameters)*> FromReflect for $ty {
            fn from_reflect(value: &dyn PartialReflect) -> Option<Self> {
                value.try_downcast_ref().cloned().or_else(|| value.reflect_ref().as_struct().ok().map(Self::rebuild))
            }
        }

        impl<$($parameters)*> Struct for $ty {
            fn field(&self, name: &str) -> Option<&dyn PartialReflect> {
                self.field_at(self.index_of_name(name)?)
            }
            fn field_mut(&mut self, _: &str) -> Option<&mut dyn PartialReflect> {
                None
            }
            fn field_at(&self, position: usize) -> Option<&dyn PartialReflect> {
                Some(if self.flag(position)? { &true } else { &false })
            }
            fn field_at_mut(&mut self, _: usize) -> Option<&mut dyn PartialReflect> {
                None
            }
            fn name_at(&self, position: usize) -> Option<&str> {
                Self::FLAGS.get(position).copied()
            }
            fn index_of_name(&self, name: &str) -> Option<usize> {
                Self::FLAGS.iter().position(|flag| *flag == name)
            }
            fn field_len(&self) -> usize {
                Self::FLAGS.len()
            }
            fn iter_fields(&self) -> FieldIter<'_> {
                FieldIter::new(self)
            }
        }

        impl<$($parameters)*> PartialReflect for $ty {
            fn try_apply(&mut self, value: &dyn PartialReflect) -> Result<(), ApplyError> {
                *self = Self::rebuild(value.reflect_ref().as_struct()?);
                Ok(())
            }
            fn reflect_clone(&self) -> Result<Box<dyn Reflect>, ReflectCloneError> {
                Ok(Box::new(Clone::clone(self)))
            }
            fn reflect_partial_eq(&self, other: &dyn PartialReflect) -> Option<bool> {
                struct_partial_eq(self, other)
            }
            fn get_represented_type_info(&self) -> Option<&'static TypeInfo> {
                Some(Self::type_info())
            }
            fn into_partial_reflect(self: Box<Self>) -> Box<dyn PartialReflect> {
                self
            }
            fn as_partial_reflect(&self) -> &dyn PartialReflect {
                self
            }
            fn as_partial_reflect_mut(&mut self) -> &mut dyn PartialReflect {
                self
            }
            fn try_into_reflect(self: Box<Self>) -> Result<Box<dyn Reflect>, Box<dyn PartialReflect>> {
                Ok(self)
            }
            fn try_as_reflect(&self) -> Option<&dyn Reflect> {
                Some(self)
            }
            fn try_as_reflect_mut(&mut self) -> Option<&mut dyn Reflect> {
                Some(self)
            }
            fn reflect_ref(&self) -> ReflectRef<'_> {
                ReflectRef::Struct(self)
            }
            fn reflect_mut(&mut self) -> ReflectMut<'_> {
                ReflectMut::Struct(self)
            }
            fn reflect_owned(self: Box<Self>) -> ReflectOwned {
                ReflectOwned::Struct(self)
            }
        }

        impl<$($parameters)*> Reflect for $ty {
            fn into_any(self: Box<Self>) -> Box<dyn Any> {
                self
            }
            fn as_any(&self) -> &dyn Any {
                self
            }
            fn as_any_mut(&mut self) -> &mut dyn Any {
                self
            }
            fn into_reflect(self: Box<Self>) -> Box<dyn Reflect> {
                self
            }
            fn as_reflect(&self) -> &dyn Reflect {
                self
            }
            fn as_reflect_mut(&mut self) -> &mut dyn Reflect {
                self
            }
            fn set(&mut self, value: Box<dyn Reflect>) -> Result<(), Box<dyn Reflect>> {
                *self = value.take()?;
                Ok(())
            }
        }
    };
}

reflect_as_summary!(
    "Queue",
    [S: Send + Sync + 'static, List: RequestList + Send + Sync + 'static] Queue<S, List>
);
reflect_as_summary!("Synced", [S: Set + Send + Sync + 'static] Synced<S>);
