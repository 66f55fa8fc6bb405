(define-module (shop money)
  #:export (round-cents))

(define-public (->cents amount) (* 100 amount))

(define-syntax twice
  (syntax-rules ()
    ((_ round-cents) (->cents round-cents))))  ; @edge calls ::->cents @never ::round-cents

(define (round-cents amount)
  (define (->cents x) x)
  (twice (->cents amount)))  ; @edge calls ::twice @never ::->cents
