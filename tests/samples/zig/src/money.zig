pub const Line = struct {
    const Self = @This();

    pub fn cost(self: Self) u32 {
        return self.price(); // @edge calls ::Line.price
    }

    fn price(_: Self) u32 {
        return 1;
    }
};

pub fn rounded(cents: u32) u32 {
    return cents;
}
