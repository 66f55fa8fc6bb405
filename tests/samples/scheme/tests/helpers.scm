(define (empty) (list #\( "a ) b"))
