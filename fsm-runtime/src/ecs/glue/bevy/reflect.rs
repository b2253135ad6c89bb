//! `Reflect` for the two parts of a machine that cannot derive it: the queue, and the record of the last `sync`.
//!
//! Each shows no more than a save holds of it. A reflected field must be a place that can be borrowed mutably, and the
//! queue's one fact is a bit among its flags. So the queue is opaque, and the record is a struct without fields.

use alloc::boxed::Box;
use alloc::format;
use core::any::{Any, type_name};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::bevy_reflect::serde::{
    DeserializeWithRegistry, ReflectDeserializeWithRegistry, ReflectSerializeWithRegistry, SerializeWithRegistry,
};
use super::bevy_reflect::structs::{FieldIter, Struct, StructInfo, struct_partial_eq};
use super::bevy_reflect::utility::{GenericTypeInfoCell, GenericTypePathCell};
use super::bevy_reflect::{
    ApplyError, FromReflect, GetTypeRegistration, OpaqueInfo, PartialReflect, Reflect, ReflectCloneError,
    ReflectFromPtr, ReflectFromReflect, ReflectMut, ReflectOwned, ReflectRef, TypeInfo, TypePath, TypeRegistration,
    TypeRegistry, Typed,
};
use crate::ecs::synced::{Half, Synced};
use crate::engine::faults;
use crate::engine::queue::Queue;
use crate::engine::room::Room;
use crate::engine::states::States;

/// What differs between the two.
trait Reflected: Sized {
    fn info() -> TypeInfo;

    /// What `apply` leaves.
    fn applied(value: &dyn PartialReflect) -> Result<Self, ApplyError>;

    fn is_equal(&self, other: &dyn PartialReflect) -> Option<bool>;

    fn add_type_data(_registration: &mut TypeRegistration) {}

    fn register_dependencies(_registry: &mut TypeRegistry) {}
}

impl<S, List> Reflected for Queue<S, List>
where
    S: States + GetTypeRegistration + Send + Sync,
    List: Room<S> + Send + Sync + 'static,
{
    fn info() -> TypeInfo {
        TypeInfo::Opaque(OpaqueInfo::new::<Self>())
    }

    fn applied(value: &dyn PartialReflect) -> Result<Self, ApplyError> {
        value.try_downcast_ref().cloned().ok_or_else(|| ApplyError::MismatchedTypes {
            from_type: value.reflect_type_path().into(),
            to_type: Self::type_path().into(),
        })
    }

    fn is_equal(&self, other: &dyn PartialReflect) -> Option<bool> {
        Some(other.try_downcast_ref() == Some(self))
    }

    fn add_type_data(registration: &mut TypeRegistration) {
        registration.register_type_data::<ReflectSerializeWithRegistry, Self>();
        registration.register_type_data::<ReflectDeserializeWithRegistry, Self>();
    }

    /// Every machine has a queue, and few have another field of the state enum's type.
    fn register_dependencies(registry: &mut TypeRegistry) {
        registry.register::<S>();
    }
}

/// A queue as scenes hold it.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Queue")]
struct QueueInScene {
    started: bool,
}

impl<S: States, List: Room<S>> SerializeWithRegistry for Queue<S, List> {
    fn serialize<W: Serializer>(&self, serializer: W, _: &TypeRegistry) -> Result<W::Ok, W::Error> {
        if self.is_torn() {
            return Err(serde::ser::Error::custom(faults::torn(S::MACHINE)));
        }
        QueueInScene { started: self.started() }.serialize(serializer)
    }
}

impl<'de, S, List: Room<S>> DeserializeWithRegistry<'de> for Queue<S, List> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D, _: &TypeRegistry) -> Result<Self, D::Error> {
        QueueInScene::deserialize(deserializer).map(|queue| Self::new(queue.started))
    }
}

impl<R: Half, T: Half> Reflected for Synced<R, T> {
    fn info() -> TypeInfo {
        TypeInfo::Struct(StructInfo::new::<Self>(&[]))
    }

    fn applied(value: &dyn PartialReflect) -> Result<Self, ApplyError> {
        value.reflect_ref().as_struct()?;
        Ok(Self::unknown())
    }

    fn is_equal(&self, other: &dyn PartialReflect) -> Option<bool> {
        struct_partial_eq(self, other)
    }
}

impl<R: Half, T: Half> Struct for Synced<R, T> {
    fn field(&self, _: &str) -> Option<&dyn PartialReflect> {
        None
    }
    fn field_mut(&mut self, _: &str) -> Option<&mut dyn PartialReflect> {
        None
    }
    fn field_at(&self, _: usize) -> Option<&dyn PartialReflect> {
        None
    }
    fn field_at_mut(&mut self, _: usize) -> Option<&mut dyn PartialReflect> {
        None
    }
    fn name_at(&self, _: usize) -> Option<&str> {
        None
    }
    fn index_of_name(&self, _: &str) -> Option<usize> {
        None
    }
    fn field_len(&self) -> usize {
        0
    }
    fn iter_fields(&self) -> FieldIter<'_> {
        FieldIter::new(self)
    }
}

macro_rules! reflect {
    ($name:ident<$($parameter:ident),*> as $kind:ident where $($bounds:tt)*) => {
        // The parameters go by the compiler's names for them, since the events need not have a `TypePath`.
        impl<$($parameter: 'static),*> TypePath for $name<$($parameter),*> {
            fn type_path() -> &'static str {
                static PATH: GenericTypePathCell = GenericTypePathCell::new();
                PATH.get_or_insert::<Self, _>(|| format!("fsm_runtime::{}", Self::short_type_path()))
            }
            fn short_type_path() -> &'static str {
                static PATH: GenericTypePathCell = GenericTypePathCell::new();
                PATH.get_or_insert::<Self, _>(|| {
                    format!("{}<{}>", stringify!($name), [$(type_name::<$parameter>()),*].join(", "))
                })
            }
            fn type_ident() -> Option<&'static str> {
                Some(stringify!($name))
            }
            fn crate_name() -> Option<&'static str> {
                Some("fsm_runtime")
            }
            fn module_path() -> Option<&'static str> {
                Some("fsm_runtime")
            }
        }

        impl<$($parameter),*> Typed for $name<$($parameter),*> where $($bounds)* {
            fn type_info() -> &'static TypeInfo {
                static INFO: GenericTypeInfoCell = GenericTypeInfoCell::new();
                INFO.get_or_insert::<Self, _>(Self::info)
            }
        }

        impl<$($parameter),*> GetTypeRegistration for $name<$($parameter),*> where $($bounds)* {
            fn get_type_registration() -> TypeRegistration {
                let mut registration = TypeRegistration::of::<Self>();
                registration.register_type_data::<ReflectFromPtr, Self>();
                registration.register_type_data::<ReflectFromReflect, Self>();
                Self::add_type_data(&mut registration);
                registration
            }
            fn register_type_dependencies(registry: &mut TypeRegistry) {
                Self::register_dependencies(registry);
            }
        }

        impl<$($parameter),*> FromReflect for $name<$($parameter),*> where $($bounds)* {
            fn from_reflect(value: &dyn PartialReflect) -> Option<Self> {
                value.try_downcast_ref().cloned().or_else(|| Self::applied(value).ok())
            }
        }

        impl<$($parameter),*> PartialReflect for $name<$($parameter),*> where $($bounds)* {
            fn try_apply(&mut self, value: &dyn PartialReflect) -> Result<(), ApplyError> {
                *self = Self::applied(value)?;
                Ok(())
            }
            fn reflect_clone(&self) -> Result<Box<dyn Reflect>, ReflectCloneError> {
                Ok(Box::new(Clone::clone(self)))
            }
            fn reflect_partial_eq(&self, other: &dyn PartialReflect) -> Option<bool> {
                self.is_equal(other)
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
                ReflectRef::$kind(self)
            }
            fn reflect_mut(&mut self) -> ReflectMut<'_> {
                ReflectMut::$kind(self)
            }
            fn reflect_owned(self: Box<Self>) -> ReflectOwned {
                ReflectOwned::$kind(self)
            }
        }

        impl<$($parameter),*> Reflect for $name<$($parameter),*> where $($bounds)* {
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

reflect!(Queue<S, List> as Opaque where
    S: States + GetTypeRegistration + Send + Sync, List: Room<S> + Send + Sync + 'static);
reflect!(Synced<R, T> as Struct where R: Half, T: Half);
