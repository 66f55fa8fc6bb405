#pragma once
#include <memory>
#include <vector>

namespace shop {

struct Line {
  int price() const { return 1; }
  void reset() {}
};

class Priced {
 public:
  virtual int total() const = 0;  // @block method ::Priced.total
  virtual int tax() const;

 protected:
  int rounded(int cents) const { return cents; }
};

/// What a customer is about to buy.
class SHOP_API Cart final : public Priced {  // @block class ::Cart @edge inherits ::Priced
 public:
  explicit Cart(int owner);
  ~Cart();
  int total() const override LOCKS_EXCLUDED(mutex_);  // @edge uses src/cart.cc::Cart.total @edge overrides ::Priced.total
  int tax() const override { return 0; }  // @edge overrides ::Priced.tax
  void add(const Line& line, int count = 1);
  void add(int price, int count, bool taxed);
  Line& first() { return lines_.front(); }  // @edge uses ::Cart.lines_

 private:
  std::vector<Line> lines_ GUARDED_BY(mutex_);  // @block variable ::Cart.lines_
  std::unique_ptr<Line> gift_;
};

namespace fees {
int flat(int cents);
}

template <typename Line>
int price_of(const Line& line) {  // @never ::Line
  return line.price();  // @maybe calls ::Line.price
}

}  // namespace shop
