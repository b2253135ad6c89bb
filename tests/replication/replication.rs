//! A server and a client, joined by bevy_replicon's own link for tests.

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::ServerTestAppExt;
use fsm_runtime::bevy::{Entered, Exited, MachinePlugin, MachineSync, send};
use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};

#[derive(Component, Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Speed(u32);

stateful! {
    #[derive(Component, Serialize, Deserialize)]
    struct Wolf { bites: u32 = 0 }
    events { Scare, Bite, Doze }
    on Bite => { self.bites += 1; }
    on Scare => Flee;
    on Doze => Asleep;
    state Prowl { component walk: Speed = Speed(1); }
    state Flee { component sprint: Speed = Speed(9); }
    state Asleep;
}

#[derive(Resource, Default)]
struct Heard(Vec<String>);

struct Session {
    server: App,
    client: App,
    wolf: Entity,
}

impl Session {
    fn new(set_up: fn(&mut App)) -> Self {
        let [mut server, mut client] = [(); 2].map(|()| {
            let mut app = App::new();
            app.add_plugins((MinimalPlugins, StatesPlugin, RepliconPlugins.set(ServerPlugin::new(PostUpdate))));
            app.add_plugins(MachinePlugin::<Wolf>::default()).replicate::<Wolf>();
            app.configure_sets(PostUpdate, MachineSync.before(ServerSystems::Send));
            set_up(&mut app);
            app.finish();
            app
        });
        client.init_resource::<Heard>();
        client.add_observer(|on: On<Entered<Wolf>>, mut heard: ResMut<Heard>| {
            heard.0.push(format!("{}{}", if on.is_restored { '=' } else { '+' }, on.state));
        });
        client.add_observer(|on: On<Exited<Wolf>>, mut heard: ResMut<Heard>| heard.0.push(format!("-{}", on.state)));
        server.connect_client(&mut client);
        let wolf = server.world_mut().spawn((Replicated, Wolf::new())).id();
        Self { server, client, wolf }
    }

    fn send(&mut self, event: WolfEvent) {
        self.server.world_mut().commands().entity(self.wolf).queue(send(event));
        self.server.world_mut().flush();
    }

    /// What the client hears in the next frame, and its wolf's speed afterwards.
    fn frame(&mut self) -> (String, Option<u32>) {
        self.server.update();
        self.server.exchange_with_client(&mut self.client);
        self.client.update();
        self.server.exchange_with_client(&mut self.client);
        let world = self.client.world_mut();
        let speed = world.query_filtered::<Option<&Speed>, With<Wolf>>().single(world).unwrap().map(|speed| speed.0);
        (std::mem::take(&mut world.resource_mut::<Heard>().0).join(" "), speed)
    }
}

#[test]
fn the_client_follows_a_machine_that_is_replicated_alone() {
    let mut session = Session::new(|_| {});
    assert_eq!(session.frame(), ("=Prowl".to_owned(), Some(1)));
    session.send(WolfEvent::Bite);
    assert_eq!(session.frame(), (String::new(), Some(1)));
    session.send(WolfEvent::Scare);
    assert_eq!(session.frame(), ("-Prowl =Flee".to_owned(), Some(9)));
    session.send(WolfEvent::Doze);
    assert_eq!(session.frame(), ("-Flee =Asleep".to_owned(), None));
}

#[test]
fn what_the_client_writes_does_not_pass_for_the_next_states_value() {
    fn speed_up(mut speeds: Query<&mut Speed>) {
        speeds.iter_mut().for_each(|mut speed| speed.0 += 1);
    }
    let mut session = Session::new(|app| _ = app.add_systems(Update, speed_up));
    assert_eq!([(); 2].map(|()| session.frame().1), [Some(1), Some(2)]);
    session.send(WolfEvent::Scare);
    assert_eq!(session.frame().1, Some(9));
}

#[test]
fn a_component_that_is_replicated_too_keeps_the_servers_value() {
    let mut session = Session::new(|app| _ = app.replicate::<Speed>());
    assert_eq!(session.frame().1, Some(1));
    for (event, speed) in [(WolfEvent::Scare, Some(4)), (WolfEvent::Doze, None), (WolfEvent::Scare, Some(6))] {
        session.send(event);
        if let Some(speed) = speed {
            session.server.world_mut().get_mut::<Speed>(session.wolf).unwrap().0 = speed;
        }
        assert_eq!(session.frame().1, speed);
    }
}
