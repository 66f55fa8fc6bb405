LEVEL ?= 2

define announce
echo $(1)
endef

clean:
	rm -f cart.o
