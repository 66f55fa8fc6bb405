use super::{Cart, Item};

impl Cart {
    pub fn total(&self) -> u32 { // @block method ::Cart.total
        self.items.iter().map(|item| item.price()).sum() // @edge calls shop/src/cart.rs::Item.price
    }

    fn numbered(&self) {
        for (_, item) in self.items.iter().enumerate() {
            item.len(); // @edge calls shop/src/cart.rs::Item.len
        }
    }
}

struct Items;

impl Iterator for Items {
    type Item = Item;

    fn next(&mut self) -> Option<Item> { None }
}

fn iterated() { for item in (Items {}) { item.price(); } } // @edge calls shop/src/cart.rs::Item.price

struct Gift(Item);

impl std::ops::Deref for Gift {
    type Target = Item;

    fn deref(&self) -> &Item { &self.0 }
}

fn wrapped(gift: Gift) { gift.price(); } // @edge calls shop/src/cart.rs::Item.price
