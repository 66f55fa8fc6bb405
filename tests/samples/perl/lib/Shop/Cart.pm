package Shop::Cart; # @block class ::Shop.Cart

use parent 'Shop::Priced'; # @edge inherits lib/Shop/Priced.pm::Shop.Priced
use Shop::Money qw(rounded);
use constant LIMIT => 10;

sub new { return bless {}, shift }

# The sum of its lines.
sub total { # @block method ::Shop.Cart.total
    my ($self) = @_;
    $self->label; # @edge calls lib/Shop/Priced.pm::Shop.Priced.label
    return rounded(LIMIT); # @edge calls lib/Shop/Priced.pm::Shop.Money.rounded
}

1;
