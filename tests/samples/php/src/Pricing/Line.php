<?php

namespace Shop\Pricing;

interface Priced
{
    public function total(): int;
}

class Line
{
    public function price(): int { return 1; }
}

function flat(): int { return 1; }
