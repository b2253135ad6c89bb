use proc_macro2::TokenStream;
use quote::quote;

use super::{Changes, Hole, Plan, Rewrite, plan_for};
use crate::questions::Questions;
use crate::syntax::Parser;

/// The plan for a method of a state.
fn plan_of(receiver: TokenStream, body: TokenStream) -> Plan {
    let mut parser = Parser::new(Questions::with_answers(TokenStream::new()));
    let machine = parser.class(quote! {
        struct Frog { age: u32 }
        fn rest(&mut self) {}
        fn look(&self) -> u32 { 0 }
        state Eating {
            field flies: Vec<u32> = Vec::new();
            field eaten: u32 = 0;
            field spot: Spot = Spot;
            fn run(#receiver) { #body }
        }
    });
    let model = crate::model::resolve(machine.unwrap(), quote!(fsm), Default::default(), &mut parser.mistakes).unwrap();
    plan_for(&model, model.code.iter().find(|code| code.site.label == "run").unwrap())
}

fn rewrite_of(body: TokenStream) -> Rewrite {
    let Plan::Rewritten(rewrite) = plan_of(quote!(&mut self), body) else { panic!("not rewritten") };
    rewrite
}

/// For each binding, the names of the uses that it serves.
fn served(rewrite: &Rewrite) -> Vec<String> {
    let names = |binding: &super::Binding| {
        binding.fields.iter().map(|field| rewrite.field(*field).name.to_string()).collect::<Vec<_>>().join(" ")
    };
    rewrite.bindings.iter().map(names).collect()
}

/// What is known of the arguments of the call in `body` whose arguments go first, if there is one.
fn changes_in(body: TokenStream) -> Option<Changes> {
    rewrite_of(body).holes.into_iter().find_map(|hole| match hole {
        Hole::ArgumentsFirst(call) => Some(call.changes),
        _ => None,
    })
}

#[test]
fn one_binding_serves_a_body_unless_it_both_writes_and_uses_the_whole_self() {
    let without_self = plan_of(quote!(&mut self), quote!(self.eaten += self.age;));
    assert!(matches!(without_self, Plan::Bound { is_mutable: true }));
    let shared = plan_of(quote!(&self), quote!(self.eaten + self.look();));
    assert!(matches!(shared, Plan::Bound { is_mutable: false }));
}

#[test]
fn a_body_that_does_not_parse_is_indexed() {
    assert!(matches!(plan_of(quote!(&mut self), quote!(self.rest(); self.eaten +)), Plan::Indexed));
}

#[test]
fn only_the_fields_that_are_visibly_moved_are_bound_by_value() {
    let body = quote!(keep(self.flies, &self.spot); print!("{}", self.eaten););
    let Plan::Moved { moved, .. } = plan_of(quote!(self), body) else { panic!("nothing is moved") };
    assert!(moved.iter().map(|place| place.member).eq([crate::model::Member::Field(0)]));
}

#[test]
fn uses_that_do_not_overlap_need_no_binding() {
    let rewrite = rewrite_of(quote!(self.eaten = 1; self.rest(); self.flies.clear();));
    assert!(rewrite.bindings.is_empty());
}

#[test]
fn uses_that_overlap_share_a_binding_until_the_whole_self_is_used() {
    let rewrite = rewrite_of(quote! {
        for fly in &self.flies { self.eaten += fly; }
        self.rest();
        aim(&mut self.spot, &self.flies);
    });
    assert_eq!(served(&rewrite), ["flies eaten", "spot flies"]);
    assert!(rewrite.bindings.iter().all(|binding| binding.is_shared.is_none() && binding.tripwire.is_none()));
}

#[test]
fn a_binding_is_made_on_each_path_to_its_uses() {
    let rewrite = rewrite_of(quote! {
        let eaten = if self.look() > 0 { &mut self.eaten } else { self.rest(); &mut self.eaten };
        *eaten += self.flies[0];
    });
    assert_eq!(served(&rewrite), ["eaten eaten flies"]);
    assert_eq!(rewrite.bindings[0].gaps.len(), 2);
}

#[test]
fn uses_beside_a_shared_borrow_that_outlasts_self_are_indexed() {
    let rewrite = rewrite_of(quote!(for fly in &self.flies {
        self.look();
        self.spot.near(fly);
    }));
    assert!(rewrite.bindings.is_empty());
}

#[test]
fn the_compiler_is_asked_whether_a_result_is_such_a_borrow() {
    let rewrite = rewrite_of(quote! {
        let best = self.flies.best();
        self.look();
        let gap = self.spot.gap(&self.eaten);
        show(best, gap);
    });
    assert_eq!(served(&rewrite), ["spot eaten"]);
    assert!(rewrite.bindings[0].is_shared.is_some());
}

#[test]
fn a_borrow_across_both_a_write_and_self_gets_a_tripwire() {
    let rewrite = rewrite_of(quote!(for fly in &self.flies {
        self.eaten += fly;
        self.look();
    }));
    let (_, field) = rewrite.bindings[0].tripwire.unwrap();
    assert_eq!(rewrite.field(field).name, "flies");
}

#[test]
fn arguments_go_first_only_where_the_receiver_cannot_be_borrowed_before_them() {
    assert!(changes_in(quote!(self.rest(); self.flies.push(self.eaten);)).is_none());
    let beside_a_borrow = quote!(for fly in &self.flies {
        self.look();
        self.spot.near(fly);
    });
    assert!(matches!(changes_in(beside_a_borrow), Some(Changes::Never)));
}

#[test]
fn only_the_arguments_that_can_reach_the_receiver_are_watched() {
    let changes = changes_in(quote!(self.spot.aim(self.eaten, self.look(), self.spot.x);));
    let Some(Changes::Asked { arguments, .. }) = changes else { panic!("nothing is asked") };
    assert!(arguments.iter().map(Option::is_some).eq([false, true, true]));
    assert!(matches!(changes_in(quote!(self.spot.aim(unknown!(self));)), Some(Changes::Assumed)));
}
