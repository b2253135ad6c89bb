//! `#[while_suspended]`.

use fsm_runtime::stateful;

stateful! {
    struct Scene<T: ToString> { title: T }
    clock u32;

    #[cascade]
    fn layers(&self, out: &mut Vec<String>) { out.push(self.title.to_string()) }

    state Running {
        stack;
        state Level {
            field number: u8 = 1;
            stack;
            #[while_suspended]
            fn draw(&self, out: &mut Vec<String>) { out.push(format!("level {} at {}", self.number, self.state_time)) }
            #[while_suspended]
            fn layers(&self, out: &mut Vec<String>) { out.push("ground".into()) }
            fn name(&self) -> String { format!("level {}", self.number) }

            state Walk {
                field steps: u8 = 2;
                #[while_suspended]
                fn draw(&self, out: &mut Vec<String>) { out.push(format!("walk {} in {}", self.steps, super.name())) }
                #[while_suspended]
                fn layers(&self, out: &mut Vec<String>) { out.push("hero".into()) }
            }
            state Talk {
                fn draw(&self, out: &mut Vec<String>) { out.push("talk".into()) }
                fn layers(&self, out: &mut Vec<String>) { out.push("bubble".into()) }
            }
        }
        state Map {
            fn draw(&self, out: &mut Vec<String>) { out.push("map".into()) }
            fn layers(&self, out: &mut Vec<String>) { out.push("paper".into()) }
        }
        fn name(&self) -> String { String::new() }
    }
}

fn shown(pushes: &[SceneState], method: fn(&Scene<char>, &mut Vec<String>)) -> Vec<String> {
    let (mut scene, mut out) = (Scene::new('*'), Vec::new());
    for state in pushes {
        scene.tick(1);
        scene.push(*state);
    }
    scene.tick(10);
    assert_eq!(scene.name().is_empty(), scene.is(SceneState::Map));
    method(&scene, &mut out);
    out
}

#[test]
fn the_innermost_marked_definition_runs_in_each_suspended_state() {
    use SceneState::*;
    assert_eq!(shown(&[Talk], Scene::draw), ["walk 2 in level 1", "talk"]);
    assert_eq!(shown(&[Map], Scene::draw), ["walk 2 in level 1", "map"]);
    assert_eq!(shown(&[Talk, Map], Scene::draw), ["walk 2 in level 1", "level 1 at 2", "map"]);
}

#[test]
fn a_cascade_reaches_a_stack_after_the_states_around_it() {
    use SceneState::*;
    assert_eq!(shown(&[Talk], Scene::layers), ["*", "ground", "hero", "bubble"]);
    assert_eq!(shown(&[Talk, Map], Scene::layers), ["*", "ground", "hero", "paper"]);
}
