. "$PSScriptRoot/Money.ps1" # @edge imports Money.ps1

class Cart : Priced { # @block class ::Cart @edge inherits Money.ps1::Priced
    [int] $Count # @block variable ::Cart.Count

    [int] Total() { # @block method ::Cart.Total
        return $this.Count # @edge uses ::Cart.Count
    }
}

<# The sum of its lines. #>
function Get-Total { # @block function ::Get-Total
    param([Cart] $cart)
    get-rounded ($cart.Total()) # @edge calls Money.ps1::Get-Rounded @edge calls ::Cart.Total
}
