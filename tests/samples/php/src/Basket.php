<?php

namespace Shop;

trait Audited
{
    protected function audit(int $limit): void {}
}

abstract class Basket
{
    public function __construct()
    {
        new Line();  // @never src/Pricing/Line.php::Line
        flat();  // @never src/Pricing/Line.php::flat
    }
}
