#!r6rs
(library (shop fees (1 0))
  (export flat make-fee)
  (import (rnrs) (except (shop money) ->cents))
  (define-record-type fee (fields amount))
  (define rate 2)  ; @block variable ::rate
  (define (secret) (->cents 1))  ; @never shop/money.scm::->cents
  (define (flat)
    #;(secret)  ; @never ::secret
    (round-cents (* rate (fee-amount (make-fee 1))))))  ; @edge uses ::rate @edge calls ::fee @edge calls shop/money.scm::round-cents
