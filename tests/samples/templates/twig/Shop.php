<?php
class Shop {
    public function getFilters() { return [new TwigFilter('price', [$this, 'formatPrice'])]; }
    public function formatPrice($cents) { return $cents; }
    public function getTurnover() { return 1; }
}
