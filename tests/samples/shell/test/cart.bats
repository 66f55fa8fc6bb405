load ../lib/money

@test "rounds down" { # @block function ::rounds-down
    run rounded 1 # @edge calls lib/money.sh::rounded
}
