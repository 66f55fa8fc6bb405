package shop;

/** One line of a cart. */
public record Item(String name, Money price) { // @block class ::Item
    public Item { Money.check(price); } // @edge calls shop/Money.java::Money.check

    int total() { return price.cents(); } // @edge calls shop/Money.java::Money.cents
}
