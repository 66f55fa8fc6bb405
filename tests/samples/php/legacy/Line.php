<?php

namespace Shop\Pricing;

class Line
{
    public function price(): int { return 0; }
}
