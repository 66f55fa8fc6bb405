pub trait Named {
    fn name(&self) -> String { String::new() }
}

pub trait Method: Named { // @edge inherits ::Named
    fn charge(&self);

    fn total(&self) -> u32;
}

pub struct Cart; // @edge inherits ::Method

impl Cart {
    fn total(&self) -> u32 { 0 } // @block method ::Cart.total() @never ::Method.total
}

impl Method for Cart {
    fn charge(&self) { self.name(); } // @edge overrides ::Method.charge @edge calls ::Named.name

    fn total(&self) -> u32 { self.total() } // @edge calls ::Cart.total() @never shop/src/cart/totals.rs::Cart.total
}

impl From<u8> for Cart {
    fn from(_: u8) -> Self { Cart } // @block method ::Cart.from(u8)
}

impl From<u16> for Cart {
    fn from(_: u16) -> Self { Cart::from(0u8) } // @maybe calls ::Cart.from(u8)
}

fn dynamic(method: Box<dyn Method + Send>) { method.charge() } // @edge calls ::Method.charge @never ::Cart.charge

fn generic<M>(method: &M) where M: Clone + Method { method.name(); } // @edge calls ::Named.name

fn above() { super::open(); } // @edge calls shop/src/lib.rs::open
