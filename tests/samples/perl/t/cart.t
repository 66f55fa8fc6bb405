use Shop::Cart; # @edge imports lib/Shop/Cart.pm::Shop.Cart
require "helpers.pl";

subtest 'starts empty' => sub { # @block function ::starts-empty
    my $cart = Shop::Cart->new; # @edge calls lib/Shop/Cart.pm::Shop.Cart.new
    $cart->total(); # @maybe calls lib/Shop/Cart.pm::Shop.Cart.total
    Shop::Money::rounded 1; # @edge calls lib/Shop/Priced.pm::Shop.Money.rounded
    &done(1);
};
