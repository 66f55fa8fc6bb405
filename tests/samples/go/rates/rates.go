package tax

func Rate() int { return 20 }
