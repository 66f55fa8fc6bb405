# @edge imports rules.mk
include rules.mk

# @block variable ::FLAGS @edge uses rules.mk::LEVEL
FLAGS := -O$(LEVEL)

.PHONY: all test

# Builds the shop. @block function ::all @edge uses ::cart.o @edge uses rules.mk::clean
all: cart.o clean

# @block function ::cart.o @edge uses ::FLAGS @edge calls rules.mk::announce
cart.o: cart.c
	cc $(FLAGS) -c cart.c
	$(call announce,done)
