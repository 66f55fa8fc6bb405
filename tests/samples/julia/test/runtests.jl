using Shop, Test
import Shop: twice

@testset "starts empty" begin # @block function ::starts-empty
    @test Shop.total(Cart([])) == 0 # @edge calls src/Shop.jl::total
    twice(1) # @edge calls src/Shop.jl::twice
end
