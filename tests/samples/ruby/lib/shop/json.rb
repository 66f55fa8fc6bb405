class Line
  def price; end
end
