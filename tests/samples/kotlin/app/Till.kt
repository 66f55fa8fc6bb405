package app

@Controller
@Mapped("till", produces = [JSON])
@Tag(name = TILL) // @block class ::Till
class Till {
    private val drawer = Drawer.open()

    fun ring() = checkOut() // @block method ::Till.ring @edge calls app/Main.kt::checkOut
}

@Suppress("unused") // @block function ::spare
fun spare() {}
