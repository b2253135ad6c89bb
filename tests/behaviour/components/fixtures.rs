//! A machine that uses every kind of provider, and an entity that records what is done to it.

use std::any::{Any, TypeId, type_name};
use std::collections::HashMap;
use std::fmt::Debug;

use fsm_runtime::{Holds, Provide, stateful};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Speed(pub i32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Shield(pub i32);

/// No machine provides this.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Badge(pub i32);

stateful! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
    pub struct Brain { pub pace: i32 = 1 }

    component walk: Speed = Speed(self.pace);
    keep component shield: Shield = Shield(2);

    #[on_remove(walk)]
    fn remember(&mut self, old: Speed) { self.pace = old.0; }

    state Patrol { with walk; }
    state Guard {
        with walk, shield;
        state Steady;
        state Rooted { component stuck: Speed = Speed(0); }
    }
    state Flee(speed: i32 = 9) { component sprint: Speed = Speed(self.speed); }
    state Asleep;
}

pub fn brain_in(state: BrainState) -> Brain {
    Brain::builder().start_in(state).build()
}

#[derive(Default)]
pub struct Recorder {
    components: HashMap<TypeId, Box<dyn Any>>,
    log: Vec<String>,
}

impl<C: Debug + 'static> Holds<C> for Recorder {
    fn insert(&mut self, component: C) {
        self.log.push(format!("+{component:?}"));
        self.set(component);
    }

    fn remove(&mut self) -> Option<C> {
        self.log.push(format!("-{}", type_name::<C>().rsplit("::").next().unwrap()));
        self.lose()
    }

    fn contains(&self) -> bool {
        self.components.contains_key(&TypeId::of::<C>())
    }
}

impl Recorder {
    pub fn get<C: Copy + 'static>(&self) -> Option<C> {
        self.components.get(&TypeId::of::<C>())?.downcast_ref().copied()
    }

    /// An insertion by someone other than the machine.
    pub fn set<C: 'static>(&mut self, component: C) {
        self.components.insert(TypeId::of::<C>(), Box::new(component));
    }

    /// A removal by someone other than the machine.
    pub fn lose<C: 'static>(&mut self) -> Option<C> {
        Some(*self.components.remove(&TypeId::of::<C>())?.downcast().unwrap())
    }

    /// The edits since the last call.
    pub fn edits(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }

    /// The edits of a `sync` after passing through `states`.
    pub fn after<M: Provide<Self> + fsm_runtime::Control>(&mut self, machine: &mut M, states: &[M::State]) -> String {
        states.iter().for_each(|state| machine.try_goto(*state).unwrap());
        machine.sync(self);
        self.edits()
    }
}
