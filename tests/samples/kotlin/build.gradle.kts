val version = "1" // @block variable ::version
