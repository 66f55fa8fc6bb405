#import <XCTest/XCTest.h>

@interface CartTests : XCTestCase
@property (nonatomic) Cart *cart;
@end

@implementation CartTests

- (void)testAdding { // @block method ::CartTests.testAdding
    Cart *cart = [Cart empty]; // @edge calls Shop/Cart.m::Cart.empty
    [cart add:1 times:2]; // @edge calls Shop/Cart.m::Cart.add:times:
    for (Cart *each in self.carts) [each total]; // @edge calls Shop/Cart.m::Cart.total
    rounded(1); // @never Shop/Cart.m::rounded
}

@end
