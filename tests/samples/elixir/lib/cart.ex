defmodule Shop.Cart do # @block class ::Shop.Cart
  @moduledoc "What a customer has chosen."
  alias Shop.{Line, Tax}
  alias Shop.Line, as: Row
  import Shop.Money, only: [rounded: 1]
  @limit 10 # @block variable ::Shop.Cart.@limit

  @doc "The sum of its lines."
  @spec total(list) :: integer
  def total([]), do: 0 # @block function ::Shop.Cart.total

  def total([line | rest]) when is_map(line) do # @block function ::Shop.Cart.total
    Line.cost(line) + total(rest) # @edge calls lib/line.ex::Shop.Line.cost
  end

  def full?(lines), do: length(lines) > @limit # @edge uses ::Shop.Cart.@limit

  defp owed(total) do
    total |> rounded() |> Tax.add # @edge calls lib/line.ex::Shop.Money.rounded @never ::Shop.Cart.total
    Enum.map([%Row{}], &full?/1) # @edge uses lib/line.ex::Shop.Line @edge calls ::Shop.Cart.full?
  end
end
