module example.com/shop

go 1.22

require example.com/unused v1.0.0

replace example.com/rates v1.0.0 => ../rates
