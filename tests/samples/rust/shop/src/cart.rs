use money_core::{round, Cents as Price}; // @edge imports money/round.rs::round
use std::{collections::HashMap, rc::Rc};

mod totals;

pub struct Item {
    pub price: Price, // @edge uses money/money.rs::Cents
}

impl Item {
    pub fn price(&self) -> u32 { self.price.get() } // @edge calls money/money.rs::Cents.get @never ::Item.price

    pub fn len(&self) -> usize { len() } // @edge calls ::len @never ::Item.len
}

fn len() -> usize { round(Price(1)).get() as usize } // @edge calls money/round.rs::round @edge calls money/money.rs::Cents.get

pub enum Line {
    Bought(Item),
    Nested { cart: Box<Cart> },
}

#[derive(Default)]
pub struct Cart {
    items: Vec<Item>,
    by_name: HashMap<String, Rc<Item>>,
}

impl Cart {
    pub fn new() -> Self { Self::default() }

    fn count(&self) -> usize { self.items.len() } // @never ::Item.len

    fn named(&self) -> Option<u32> { Some(self.by_name.get("pen")?.price()) } // @edge calls ::Item.price

    fn passed(&self) { self.items.iter().map(Item::price); } // @edge uses ::Item.price
}

fn matched(line: Line) {
    match line {
        Line::Bought(item) => item.price(), // @edge calls ::Item.price @edge uses ::Line
        Line::Nested { cart } => cart.total(), // @edge calls shop/src/cart/totals.rs::Cart.total
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_empty() { // @block function ::tests.is_empty
        let cart = Cart::new();
        let cart = cart.count(); // @edge calls ::Cart.count
        assert_eq!(cart, len(), "{}", money_core::cents!(1)); // @edge calls ::len @edge calls money/money.rs::cents
    }
}

mod sealed {
    fn foreign(cart: Cart) { cart.count(); } // @never ::Cart
}
