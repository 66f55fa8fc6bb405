module Shop

include("money.jl") # @edge imports src/money.jl

const LIMIT = 10 # @block variable ::LIMIT

abstract type Priced end

"What a customer has chosen."
struct Cart <: Priced # @block class ::Cart @edge inherits ::Priced
    prices::Vector{Int}
end

function total(cart::Cart; extra = 0)::Int # @block function ::total @edge uses ::Cart
    sum = rounded(cart.prices) # @edge calls src/money.jl::rounded
    for p in cart.prices; map(x -> x, p) end
    min(sum, LIMIT, by = 2) # @edge uses ::LIMIT
end

twice(total) = 2 * total # @block function ::twice @never ::total

end
