pub mod cart;
#[path = "payments/all.rs"]
mod pay;

pub use cart::*;

with_feature! {
    pub fn open() -> Result<Cart, String> { Ok(Cart::new()) } // @block function ::open @edge calls shop/src/cart.rs::Cart.new
}
