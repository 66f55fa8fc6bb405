interface Priced {
    function total() external view returns (uint256);
}

library Money {
    function rounded(uint256 cents) internal pure returns (uint256) { return cents; }
}
