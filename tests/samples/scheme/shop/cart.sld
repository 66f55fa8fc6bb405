(define-library (shop cart)
  (import (scheme base)
          (prefix (shop fees) fees:)  ; @edge imports shop/fees.sls
          (rename (only (shop money) round-cents) (round-cents rounded)))
  (export make-cart (rename cart-total total) describe)
  (include "describe.scm")  ; @edge imports shop/describe.scm
  (begin
    (define-record-type cart  ; @block type ::cart
      (make-cart lines)
      cart?
      (lines cart-lines))

    ;; What the customer pays.
    (define (cart-total cart)  ; @block function ::cart-total
      (let loop ((lines (cart-lines cart))  ; @edge calls ::cart
                 (sum (fees:flat)))  ; @edge calls shop/fees.sls::flat
        (if (null? lines)
            (rounded sum)  ; @edge calls shop/money.scm::round-cents
            (loop (cdr lines) (+ sum (fees:secret))))))  ; @never shop/fees.sls::secret @never ::loop

    (define (loop) '(cart-total 1))  ; @never ::cart-total

    (define (totals carts loop)
      (loop)  ; @never ::loop
      (flat)  ; @never shop/fees.sls::flat
      `(cart ,(map cart-total carts)))))  ; @edge uses ::cart-total @never ::cart
