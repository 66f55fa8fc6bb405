pragma solidity ^0.8.0;

import {Money, Priced as P} from "./Money.sol"; // @edge imports src/Money.sol::Money

/// What a customer has chosen.
contract Cart is P { // @edge inherits src/Money.sol::Priced
    uint256 public count; // @block variable ::Cart.count
    event Added(uint256 price);
    error Full();
    struct Line { uint256 price; }

    modifier open() { _; }

    constructor() {} // @block method ::Cart.constructor

    function total() public view override returns (uint256) { // @edge overrides src/Money.sol::Priced.total
        return Money.rounded(count); // @edge calls src/Money.sol::Money.rounded @edge uses ::Cart.count
    }

    function add(uint256 count) external open { // @edge calls ::Cart.open @never ::Cart.count
        emit Added(count); // @edge uses ::Cart.Added
    }
}
