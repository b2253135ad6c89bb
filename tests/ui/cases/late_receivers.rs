use std::rc::Rc;

use fsm_runtime::stateful;

stateful! {
    struct Mage<'a>;

    fn two(&self) -> u32 { 2 }
    fn change(&mut self) -> u32 { 2 }

    state Idle;
    state Casting(lent: &'a mut u32) {
        field boxed: Box<u32> = Box::new(2);
        field deep: Rc<Box<u32>> = Rc::new(Box::new(2));
        field name: Box<&'static str> = Box::new("mage");

        fn boxed(&mut self) { self.boxed.pow(self.change()); }
        fn written(&mut self) { self.boxed.pow({ *self.boxed += 1; self.two() }); }
        fn deep(&mut self) { self.deep.pow(self.change()); }
        fn reference(&mut self) { self.name.repeat(self.change() as usize); }
        fn lent(&mut self) { self.lent.pow(self.change()); }
    }
}

fn main() {}
