#[test]
fn opens() {
    let cart = match shop::open() { // @edge calls shop/src/lib.rs::open
        Err(_) => return,
        Ok(cart) => cart,
    };
    cart.total(); // @edge calls shop/src/cart/totals.rs::Cart.total @never shop/src/payments/all.rs::Cart.total()
}
