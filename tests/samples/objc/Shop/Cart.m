#import "Cart.h" // @edge imports Shop/Cart.h

static int rounded(int cents) { // @block function ::rounded
    return cents;
}

/// What a customer has chosen.
@implementation Cart // @block class ::Cart

+ (Cart *)empty {
    return [[Cart alloc] init];
}

- (int)total { // @block method ::Cart.total
    return rounded(1); // @edge calls ::rounded
}

- (void)add:(int)price times:(int)count { // @block method ::Cart.add:times:
    int sum = [self total]; // @edge calls ::Cart.total
}

@end
