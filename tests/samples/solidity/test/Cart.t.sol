import "../src/Cart.sol";
import * as M from "../src/Money.sol";

contract CartTest {
    function test_adding() public { // @block method ::CartTest.test_adding
        Cart cart = new Cart(); // @edge calls src/Cart.sol::Cart.constructor
        cart.add(M.Money.rounded(1)); // @edge calls src/Cart.sol::Cart.add @edge calls src/Money.sol::Money.rounded
    }
}
