Import-Module .\Shop.psm1
Describe 'a cart' {
    It 'starts empty' { # @block function ::a-cart.starts-empty
        Get-Total ([Cart]::new()) | Should -Be 0 # @maybe calls Cart.ps1::Get-Total @maybe calls Cart.ps1::Cart
    }
}
