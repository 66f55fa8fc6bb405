module example.com/money/v2

go 1.22
