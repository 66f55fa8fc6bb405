;; Evaluates expressions inside the library that a file defines, or else after loading it.
(let ()
  (define path (car (command-line-arguments)))

  (define (forms port)
    (let ([form (read port)])
      (if (eof-object? form) '() (cons form (forms port)))))

  (define (folders path)
    (let ([parent (path-parent path)])
      (if (string=? parent ".") '(".") (cons parent (folders parent)))))

  ;; A library hides what it does not export, so its body is evaluated again with the expressions at its end.
  (define (evaluate file expressions)
    (if (and (pair? file) (pair? (car file)) (eq? (caar file) 'library))
        (let ([imports (cdr (cadddr (car file)))] [body (cddddr (car file))])
          (eval `(kenning:let () ,@body (kenning:let () ,@expressions))
                (apply environment '(rename (only (rnrs) let) (let kenning:let)) imports)))
        (begin (load path) (eval `(begin ,@expressions)))))

  (library-directories (folders path))
  (let-values ([results (evaluate (call-with-input-file path forms)
                                  (forms (open-input-string (cadr (command-line-arguments)))))])
    (call-with-output-file (getenv "KENNING_ANSWER")
      (lambda (answer) (fprintf answer "=~{~s~^ ~}" results))
      'append)))
