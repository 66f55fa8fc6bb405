namespace Shop.Pricing
{
    public interface IPriced
    {
        int Total();
    }

    public class Line
    {
        public int Count { get; set; }

        public int Price() => Count;  // @edge calls ::Line.Count
    }

    public static class Fees
    {
        public static int Flat() => 1;
    }

    public class AuditedAttribute : System.Attribute { }

    public record Receipt(Line First);
}
