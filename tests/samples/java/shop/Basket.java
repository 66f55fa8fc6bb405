package shop;

public abstract class Basket<T> {
    Basket() {}

    public void add(String name, int count) {}

    public abstract void keep(T thing);

    public int size() { return 0; }

    static void reset() {}
}
