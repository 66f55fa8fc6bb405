<?php

if (!function_exists('rounded')) {
    function rounded(int $cents): int { return $cents; }  // @block function ::rounded
}
