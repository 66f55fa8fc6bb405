package shop.pay;

public interface Payable {
    int size();

    static <P extends Payable> int due(P payable) { return payable.size(); } // @edge calls ::Payable.size @never shop/Cart.java::Cart.size
}
