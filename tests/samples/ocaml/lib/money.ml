let zero = 0 (* @block variable ::zero *)

let rounded cents = cents
