(use-modules (shop cart) ((shop money) #:select ((->cents . cents))))
(load "helpers.scm")

(test-group "cart"
  (test-equal "sums" (cents 0)  ; @block function ::cart.sums @edge calls shop/money.scm::->cents
    (total (make-cart (empty))))  ; @edge calls shop/cart.sld::cart-total @edge calls tests/helpers.scm::empty
  (test-assert "describes"
    (describe 1)))  ; @edge calls shop/describe.scm::describe
