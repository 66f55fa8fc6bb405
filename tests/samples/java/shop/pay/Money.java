package shop.pay;

import shop.*;

enum Money {
    CARD {
        int fee() { return 1; } // @block method ::Money.CARD.fee @edge overrides ::Money.fee
    },
    CASH; // @block variable ::Money.CASH

    int fee() { return 0; }

    static void check(Money money) {}

    static void own() { Money.check(CASH); } // @edge calls ::Money.check @never shop/Money.java::Money.check

    static void qualified() { shop.Money.check(null); } // @edge calls shop/Money.java::Money.check

    static void all() { for (var each : values()) each.fee(); } // @edge calls ::Money.fee

    static void switched(Money money) { switch (money) { case CASH -> new Cart(); } } // @edge uses ::Money.CASH @edge calls shop/Cart.java::Cart.Cart
}
