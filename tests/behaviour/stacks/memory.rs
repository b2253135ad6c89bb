//! What outlasts a suspended state: kept fields, history and kept components.

use fsm_runtime::stateful;

stateful! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    struct Diver;
    events { Back, Deep }

    state Boat {
        on Back => history Water;
        on Deep => deep history Water;
    }
    state Water {
        stack;
        state Float;
        #[allow(unreachable_state)]
        state Swim {
            keep field strokes: u32 = 0;
            field first_stroke: u32 = self.strokes;
            fn on_enter(&mut self) { self.strokes += 1 }
            state Crawl;
            #[allow(unreachable_state)]
            state Paddle;
        }
        #[allow(unreachable_state)]
        state Look;
    }
}
use DiverState::*;

fn looking() -> Diver {
    let mut diver = Diver::new();
    diver.goto(Paddle);
    diver.push(Look);
    diver
}

#[test]
fn a_kept_field_outlasts_each_way_of_leaving_a_stack() {
    let ways: [fn(&mut Diver); 3] = [
        |diver| diver.push(Swim),
        |diver| diver.goto(Swim),
        |diver| [Boat, Swim].into_iter().for_each(|state| diver.goto(state)),
    ];
    for way in ways {
        let mut diver = looking();
        way(&mut diver);
        assert_eq!(diver.as_swim().map(|swim| (swim.first_stroke, swim.strokes)), Some((1, 2)));
    }
    let mut diver = Diver::new();
    diver.goto(Float);
    diver.push(Swim);
    diver.pop();
    diver.push(Swim);
    assert_eq!(diver.as_swim().map(|swim| swim.strokes), Some(2));
}

#[test]
fn history_restores_the_bottom_state_alone() {
    for (event, expected) in [(DiverEvent::Back, Crawl), (DiverEvent::Deep, Paddle)] {
        let mut diver = looking();
        diver.goto(Boat);
        diver.send(event);
        diver.pop();
        assert_eq!(diver.state(), expected);
    }
}

#[cfg(feature = "hecs")]
#[test]
fn components_come_off_and_go_back_on() {
    struct Speed(u8);
    struct Aim(u8);
    stateful! {
        struct Archer;
        stack;
        state Hunt {
            component speed: Speed = Speed(1);
            keep component aim: Aim = Aim(1);
        }
        state Stunned;
    }
    let (mut world, mut archer) = (hecs::World::new(), Archer::new());
    let entity = world.spawn(());
    let mut sync = |archer: &mut Archer| {
        archer.sync(&mut fsm_runtime::hecs::EntityMut::new(&mut world, entity));
        let (speed, aim) = world.query_one_mut::<(&mut Speed, &mut Aim)>(entity).ok()?;
        Some((std::mem::replace(&mut speed.0, 9), std::mem::replace(&mut aim.0, 9)))
    };
    assert_eq!(sync(&mut archer), Some((1, 1)));
    archer.push(Archer::Stunned);
    assert_eq!(sync(&mut archer), None);
    archer.pop();
    assert_eq!(sync(&mut archer), Some((9, 9)));
}
