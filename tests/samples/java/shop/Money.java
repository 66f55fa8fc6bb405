package shop;

public class Money {
    public static final Money FREE = new Money(0); // @block variable ::Money.FREE @edge calls ::Money.Money(int)
    private int cents;

    Money(int cents) { this.cents = cents; } // @block method ::Money.Money(int)

    Money(String text) { this(0); } // @edge calls ::Money.Money(int)

    public int cents() { return cents; } // @block method ::Money.cents @never ::Money.cents

    public static void check(Money money) {}
}
