//! Random transitions, syncs and outside edits on a crowd, checked against the rules written out by hand.

use super::fixtures::{Badge, Brain, BrainState, Recorder, Shield, Speed};

/// Enough that each archetype of a world holds several of the batches that it is scanned in.
const CROWD: usize = 300;

/// What an entity has.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Gear {
    pub speed: Option<Speed>,
    pub shield: Option<Shield>,
    pub badge: Option<Badge>,
}

/// Entities that each have a `Brain`.
pub trait Crowd: Default {
    fn spawn(&mut self);
    fn goto(&mut self, entity: usize, state: BrainState);
    fn gear(&self, entity: usize) -> Gear;
    /// Edits an entity behind its machine's back.
    fn set_gear(&mut self, entity: usize, gear: Gear);
    fn sync(&mut self);
    fn resync(&mut self, entity: usize);
}

/// Where an entity's speed comes from. The numbers count entries.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Walk,
    Stuck(u32),
    Sprint(u32),
}

#[derive(Clone)]
struct Expected {
    state: BrainState,
    entries: u32,
    pace: i32,
    held: Option<Shield>,
    /// What the last sync called for.
    synced: (Option<Source>, bool),
    gear: Gear,
}

impl Expected {
    fn wanted(&self) -> (Option<Source>, bool) {
        match self.state {
            BrainState::Patrol => (Some(Source::Walk), false),
            BrainState::Guard | BrainState::Steady => (Some(Source::Walk), true),
            BrainState::Rooted => (Some(Source::Stuck(self.entries)), true),
            BrainState::Flee => (Some(Source::Sprint(self.entries)), false),
            BrainState::Asleep => (None, false),
        }
    }

    fn sync(&mut self) {
        let ((old_source, had_shield), (source, has_shield)) = (self.synced, self.wanted());
        if old_source != source {
            if let (Some(Source::Walk), Some(Speed(pace))) = (old_source, self.gear.speed) {
                self.pace = pace;
            }
            self.gear.speed = source.map(|source| match source {
                Source::Walk => Speed(self.pace),
                Source::Stuck(_) => Speed(0),
                Source::Sprint(_) => Speed(9),
            });
        }
        match (had_shield, has_shield) {
            (true, false) => self.held = self.gear.shield.take(),
            (false, true) => self.gear.shield = self.held.take().or(Some(Shield(2))),
            _ => {}
        }
        self.synced = (source, has_shield);
    }

    fn resync(&mut self) {
        let (source, has_shield) = self.wanted();
        self.synced = (self.gear.speed.and(source.or(self.synced.0)), self.gear.shield.is_some());
        self.sync();
        assert_eq!((self.gear.speed.is_some(), self.gear.shield.is_some()), (source.is_some(), has_shield));
    }
}

pub fn check<C: Crowd>() {
    for seed in 0..4 {
        let (mut random, mut crowd) = (fastrand::Rng::with_seed(seed), C::default());
        let state = BrainState::Patrol;
        let fresh = Expected { state, entries: 0, pace: 1, held: None, synced: (None, false), gear: Gear::default() };
        let mut all = vec![fresh; CROWD];
        (0..CROWD).for_each(|_| crowd.spawn());
        for frame in 0..60 {
            for _ in 0..random.choice([0, 1, 10, 2 * CROWD]).unwrap() {
                let entity = random.usize(..CROWD);
                meddle(&mut crowd, entity, &mut all[entity], &mut random);
            }
            crowd.sync();
            for (entity, expected) in all.iter_mut().enumerate() {
                expected.sync();
                assert_eq!(crowd.gear(entity), expected.gear, "seed {seed}, frame {frame}, entity {entity}");
            }
        }
    }
}

fn meddle(crowd: &mut impl Crowd, entity: usize, expected: &mut Expected, random: &mut fastrand::Rng) {
    let (gear, value) = (&mut expected.gear, random.i32(10..100));
    match random.u8(..12) {
        0 => gear.speed = None,
        1 => gear.shield = None,
        2 => gear.speed = gear.speed.and(Some(Speed(value))),
        3 => gear.shield = gear.shield.and(Some(Shield(value))),
        4 => gear.badge = random.bool().then_some(Badge(value)),
        5 => {
            expected.resync();
            return crowd.resync(entity);
        }
        _ => {
            (expected.state, expected.entries) = (random.choice(BrainState::ALL).unwrap(), expected.entries + 1);
            return crowd.goto(entity, expected.state);
        }
    }
    crowd.set_gear(entity, *gear);
}

/// Inserts or removes a component.
pub fn put<C>(entity: &mut impl fsm_runtime::Holds<C>, component: Option<C>) {
    match component {
        Some(component) => entity.insert(component),
        None => drop(entity.remove()),
    }
}

impl Crowd for Vec<(Brain, Recorder)> {
    fn spawn(&mut self) {
        self.push(Default::default());
    }

    fn goto(&mut self, entity: usize, state: BrainState) {
        self[entity].0.goto(state);
    }

    fn gear(&self, entity: usize) -> Gear {
        let entity = &self[entity].1;
        Gear { speed: entity.get(), shield: entity.get(), badge: entity.get() }
    }

    fn set_gear(&mut self, entity: usize, gear: Gear) {
        let entity = &mut self[entity].1;
        put(entity, gear.speed);
        put(entity, gear.shield);
        put(entity, gear.badge);
    }

    fn sync(&mut self) {
        self.iter_mut().for_each(|(brain, entity)| brain.sync(entity));
    }

    fn resync(&mut self, entity: usize) {
        let (brain, entity) = &mut self[entity];
        brain.resync(entity);
    }
}

#[test]
fn entities_have_what_their_states_call_for() {
    check::<Vec<(Brain, Recorder)>>();
}
