package shop;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import shop.pay.Payable; // @edge imports shop/pay/Payable.java::Payable

public class Cart extends Basket<Item> implements Payable { // @edge inherits shop/Basket.java::Basket
    private final List<Item> items = new ArrayList<>();
    private Map<String, Item> byName;

    public Cart() {} // @edge calls shop/Basket.java::Basket.Basket

    public void add(Item item) { items.add(item); } // @block method ::Cart.add(Item) @never ::Cart.add(Item)

    public void add(String name) { add(name, 1); } // @edge calls shop/Basket.java::Basket.add @never ::Cart.add(Item)

    public void add(int first, Item... more) {} // @block method ::Cart.add(int,Item...) @never shop/Basket.java::Basket.add

    public void keep(Item thing) { add(thing); } // @edge overrides shop/Basket.java::Basket.keep @edge calls ::Cart.add(Item)

    void unsure() { add(byName.get("")); } // @maybe calls ::Cart.add(Item) @maybe calls ::Cart.add(String)

    @Override
    public int size() { // @edge overrides shop/Basket.java::Basket.size @edge overrides shop/pay/Payable.java::Payable.size
        return super.size(); // @edge calls shop/Basket.java::Basket.size @never ::Cart.size
    }

    static void reset() {} // @never shop/Basket.java::Basket.reset

    void looped() { for (var item : items) item.total(); } // @edge calls shop/Item.java::Item.total

    void streamed() { items.stream().forEach(item -> item.price().cents()); } // @edge calls shop/Money.java::Money.cents

    void passed() { items.forEach(Item::total); } // @edge uses shop/Item.java::Item.total

    void matched(Object value) { if (value instanceof Money money) money.cents(); } // @edge calls shop/Money.java::Money.cents

    void anonymous() {
        new Payable() {
            public int size() { return 1; } // @maybe overrides shop/pay/Payable.java::Payable.size

            int twice() { looped(); return 2 * size(); } // @edge calls ::Cart.looped @never ::Cart.size
        };
    }

    class Lines extends ArrayList<Item> { // @block class ::Cart.Lines
        int count() { return size(); } // @maybe calls ::Cart.size

        int first() { return this.get(0).price().cents(); } // @edge calls shop/Money.java::Money.cents
    }
}
