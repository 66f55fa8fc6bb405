local function rounded(cents)
  return cents
end

return { rounded = rounded }
