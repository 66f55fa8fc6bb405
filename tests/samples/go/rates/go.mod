module example.com/rates
