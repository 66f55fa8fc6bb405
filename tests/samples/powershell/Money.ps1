class Priced {}

function Get-Rounded($cents) { $cents }
