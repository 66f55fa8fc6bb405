package shop;

import static shop.Money.check;

import org.junit.jupiter.api.Test;

class CartTest {
    @Test
    void adds() {
        int add = 1;
        new Cart().add("pen"); // @edge calls shop/Cart.java::Cart.add(String) @never shop/Cart.java::Cart.add(Item)
        check(Money.FREE); // @edge calls shop/Money.java::Money.check @edge uses shop/Money.java::Money.FREE
    }
}
