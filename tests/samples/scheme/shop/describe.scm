(define (describe cart)
  (number->string (cart-total cart)))  ; @edge calls shop/cart.sld::cart-total
