-- SPDX-License-Identifier: MIT
-- Arithmetic and arrays: the shortest instructions, so counts weigh the most.
local function count_primes(limit, marks)
  local found = 0
  for i = 2, limit do marks[i] = false end
  for i = 2, limit do
    if not marks[i] then
      found = found + 1
      for multiple = i * i, limit, i do marks[multiple] = true end
    end
  end
  return found
end

local marks = { true }
for _ = 1, tonumber(... or 100) do
  local area = 0.0
  assert(count_primes(30000, marks) == 3245)
  for i = 1, 30000 do
    local x = (i - 0.5) / 30000
    area = area + 4 / (1 + x * x)
  end
  assert(math.abs(area / 30000 - math.pi) < 1e-6)
end
