//! The markers in seldom_state, on the version of Bevy that it is written for.
//!
//! It has no `send`: each machine polls a trigger, here a flag, and that is part of what is timed.

use seldom_app::App;
use seldom_ecs::component::{Mutable, StorageType};
use seldom_ecs::prelude::*;
use seldom_state::prelude::*;

use crate::measure::{Contender, ENTITIES};
use crate::work::Position;

#[derive(Clone)]
struct Patrolling;
#[derive(Clone)]
struct Fleeing;
struct Afraid(bool);

// The derive would name the other version of Bevy.
macro_rules! components {
    ($($ty:ty),*) => {$(
        impl Component for $ty {
            const STORAGE_TYPE: StorageType = StorageType::Table;
            type Mutability = Mutable;
        }
    )*};
}
components!(Patrolling, Fleeing, Afraid, Position);

struct Crowd {
    app: App,
    entities: Vec<Entity>,
}

fn is_afraid(In(entity): In<Entity>, flags: Query<&Afraid>) -> bool {
    flags.get(entity).unwrap().0
}

pub fn crowd() -> Box<dyn Contender> {
    let mut app = App::new();
    app.add_plugins(StateMachinePlugin::default());
    let spawn = |_| {
        let machine = StateMachine::default()
            .trans::<Patrolling, _>(is_afraid, Fleeing)
            .trans::<Fleeing, _>(is_afraid.not(), Patrolling);
        app.world_mut().spawn((machine, Patrolling, Afraid(false), Position::default())).id()
    };
    let entities = (0..ENTITIES).map(spawn).collect();
    Box::new(Crowd { app, entities })
}

impl Contender for Crowd {
    fn advance(&mut self, chosen: &[usize]) {
        for index in chosen {
            self.app.world_mut().get_mut::<Afraid>(self.entities[*index]).unwrap().0 ^= true;
        }
    }

    fn sync(&mut self) {
        self.app.update();
    }

    fn census(&mut self) -> [u64; 3] {
        let world = self.app.world_mut();
        [world.query::<&Fleeing>().iter(world).count() as u64, 0, 0]
    }
}
