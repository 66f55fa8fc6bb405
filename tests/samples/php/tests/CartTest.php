<?php

class CartTest extends \PHPUnit\Framework\TestCase
{
    public function testSums(): void
    {
        $this->assertSame(1, \Shop\Cart::fresh()->total());  // @edge calls src/Cart.php::Cart.total
    }
}

it('starts', function () {  // @block function ::starts
    expect(new Shop\Cart)->toBeObject();  // @edge calls src/Cart.php::Cart
});
