<?php

namespace Shop;

use Shop\Pricing\{Line as Item, Priced};  // @edge imports src/Pricing/Line.php::Line

use function Shop\Pricing\flat;

require_once __DIR__ . '/helpers.php';  // @edge imports src/helpers.php

/** What a customer is about to buy. */
final class Cart extends Basket implements Priced  // @block class ::Cart @edge inherits src/Basket.php::Basket
{
    use Audited;  // @edge inherits src/Basket.php::Audited

    public const LIMIT = 20;

    /** @var Item[] */
    private array $lines = [];  // @block variable ::Cart.$lines

    private $gift;

    public function __construct(private ?Item $first = null)
    {
        parent::__construct();  // @edge calls src/Basket.php::Basket.__construct
        $this->gift = new Item();  // @edge calls src/Pricing/Line.php::Line @never legacy/Line.php::Line
    }

    public function total(): int  // @edge overrides src/Pricing/Line.php::Priced.total
    {
        $this->audit(self::LIMIT);  // @edge calls src/Basket.php::Audited.audit @edge uses ::Cart.LIMIT
        foreach ($this->lines as $line) {
            $line->price();  // @edge calls src/Pricing/Line.php::Line.price
        }
        return flat() + rounded(1);  // @edge calls src/Pricing/Line.php::flat @edge calls src/helpers.php::rounded
    }

    public function extras($unknown): int
    {
        $unknown->total();  // @maybe calls ::Cart.total
        return $this->first?->price();  // @edge calls src/Pricing/Line.php::Line.price
    }

    public function wrapped(): object
    {
        $this->gift->price();  // @edge calls src/Pricing/Line.php::Line.price
        return new class {
            public function run() { return $this->total(); }  // @never ::Cart.total
        };
    }

    public static function fresh(): static
    {
        return new static();  // @edge calls ::Cart.__construct
    }
}
