const std = @import("std");
const money = @import("money.zig"); // @edge imports src/money.zig
const Line = money.Line;

pub const limit = 10; // @block variable ::limit

/// What a customer has chosen.
pub const Cart = struct { // @block class ::Cart
    first: Line, // @block variable ::Cart.first

    pub fn init() !Cart {
        return .{ .first = undefined }; // @never ::Cart.first
    }

    pub fn total(self: *const Cart) u32 { // @block method ::Cart.total
        if (self.spare) |init| return init; // @never ::Cart.init
        return money.rounded(self.first.cost()); // @edge calls src/money.zig::rounded @edge calls src/money.zig::Line.cost
    }
};

test "starts empty" { // @block function ::starts-empty
    var cart = try Cart.init(); // @edge calls ::Cart.init
    _ = cart.total(); // @edge calls ::Cart.total
}
