rounded(cents::T) where {T} = cents
