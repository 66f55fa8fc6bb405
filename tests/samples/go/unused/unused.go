package unused

func Rate() int { return 0 }
