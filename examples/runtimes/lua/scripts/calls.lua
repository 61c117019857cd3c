-- SPDX-License-Identifier: MIT
-- Recursion, tail calls and varargs.
local function paths(x, y)
  if x == 0 or y == 0 then return 1 end
  return paths(x - 1, y) + paths(x, y - 1)
end

local function gcd(a, b)
  if b == 0 then return math.abs(a) end
  return gcd(b, a % b)
end

local function last(first, ...)
  if ... then return last(...) end
  return first
end

for _ = 1, tonumber(... or 100) do
  assert(paths(8, 8) == 12870)
  for i = 1, 200 do assert(last(i, 2, gcd(i * 89, i * 55)) == i) end
end
