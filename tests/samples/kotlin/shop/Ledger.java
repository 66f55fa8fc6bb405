package shop;

public class Ledger {
    public void record(String what) {}

    int audit(Cart cart) {
        cart.getLabel(); // @edge uses shop/Cart.kt::Cart.label
        return LabelsKt.rounded(cart.total()); // @edge calls shop/Labels.kt::rounded @edge calls shop/Cart.kt::Cart.total
    }
}
