package Shop::Priced {
    sub label { 'cart' }
}

package Shop::Money;

sub rounded { $_[0] }

1;
