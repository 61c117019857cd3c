-- SPDX-License-Identifier: MIT
-- Metamethods and a comparator: the interpreter is entered for two or three
-- instructions, so finding the thread's table weighs the most.
local squares = setmetatable({}, {
  __index = function(_, i) return i * i end,
  __add = function(_, i) return i end,
  __len = function() return 10000 end,
})

for _ = 1, tonumber(... or 100) do
  local list = {}
  for i = 1, #squares do assert(squares[i] == (squares + i) * i) end
  for i = 1, 1000 do list[i] = i * 367 % 1000 end
  table.sort(list, function(a, b) return a > b end)
  assert(list[1] == 999)
end
