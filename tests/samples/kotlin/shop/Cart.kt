package shop

const val LIMIT = 10 // @block variable ::LIMIT

interface Priced {
    val label: String
    fun total(): Int // @block method ::Priced.total
}

data class Line(val price: Int, val count: Int = 1) {
    constructor(text: String, count: Int, note: String) : this(text.length, count) // @block method ::Line.constructor

    fun cost(): Int = price * count
}

/** What a customer has chosen. */
open class Cart(private val ledger: Ledger) : Priced { // @edge inherits ::Priced
    override val label = "cart" // @edge overrides ::Priced.label
    val lines: MutableList<Line> = mutableListOf()

    override fun total(): Int { // @edge overrides ::Priced.total
        ledger.record(label) // @edge calls shop/Ledger.java::Ledger.record
        return lines.sumOf { it.cost() } // @edge calls ::Line.cost
    }

    fun add(line: Line) { // @block method ::Cart.add(Line)
        if (lines.size < LIMIT) lines.add(line) // @edge uses ::LIMIT @never ::Cart.add(Int,Int)
    }

    fun add(price: Int, count: Int) = add(Line(price, count)) // @edge calls ::Cart.add(Line) @never ::Line.constructor

    companion object {
        fun empty() = Cart(Ledger()) // @block method ::Cart.empty @edge calls shop/Ledger.java::Ledger
    }
}
