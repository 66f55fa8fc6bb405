defmodule Shop.Line do
  defstruct [:price]

  def cost(line), do: line.price
end

defmodule Shop.Money do
  def rounded(cents), do: cents
end
