//! Input past the limits is refused, and the expansion grows in line with the input.

use crate::{expand, large, lex};

fn expansion(items: &str) -> String {
    expand(&lex(&format!("struct Large; {items}"))).to_string()
}

#[test]
fn input_past_a_limit_gets_one_plain_error() {
    let cases = [
        (large::ring(4097, 4), "at most 4,096 states"),
        (large::ring(20_000, 4), "at most 4,096 states"),
        (large::ring(4, 1025), "at most 1,024 events"),
        (large::nest(33), "at most 32 levels"),
        (large::nest(400), "at most 32 levels"),
        (large::chain(51, "wait next();"), "at most 50 deep"),
        (large::chain(100, "wait next();"), "at most 50 deep"),
        (large::chain(34, "wait first { next(), 1.0 }"), "33 as arms"),
        (large::chain(11, "wait all { next(), next() }"), "at most 1,024 arms"),
    ];
    for (items, message) in cases {
        let expansion = expansion(&items);
        assert!(expansion.contains(message) && expansion.matches("compile_error").count() == 1, "{message}");
    }
}

#[test]
fn regions_cost_about_as_much_code_as_the_same_states_flat() {
    let (regions, flat) = (expansion(&large::regions(8, 8)).len(), expansion(&large::ring(64, 1)).len());
    assert!(regions < 2 * flat, "{regions} bytes against {flat}");
}

#[test]
fn ten_times_the_states_is_at_most_ten_times_the_code() {
    for items in [|size| large::ring(size, 8), |size| large::regions(size / 10, 10)] {
        let (small, large) = (expansion(&items(100)).len(), expansion(&items(1000)).len());
        // Names with one more digit account for the rest.
        assert!(large < 11 * small, "{large} bytes against {small}");
    }
}

#[test]
fn all_conditions_are_asked_in_one_round() {
    assert_eq!(expansion(&large::conditional(20)).matches("cfg_attr").count(), 20);
}
