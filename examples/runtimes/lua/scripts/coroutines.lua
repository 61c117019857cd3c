-- SPDX-License-Identifier: MIT
-- Yields and errors, across protected calls, metamethods and closing variables.
local lazy = setmetatable({}, {
  __index = function(_, key) return coroutine.yield(key) end,
})

local function fail(i)
  local guard <close> = setmetatable({}, { __close = function() return i end })
  if i % 2 == 0 then error("even", 0) end
  return guard + 1
end

local function produce(n)
  for i = 1, n do
    if i % 50 == 0 then assert(not pcall(fail, i // 50)) end
    if i % 10 == 0 then assert(pcall(function() return lazy[i] end))
    else coroutine.yield(i) end
  end
end

for _ = 1, tonumber(... or 100) do
  local sum = 0
  for i in coroutine.wrap(function() produce(10000) end) do sum = sum + i end
  assert(sum == 50005000)
  assert(select(2, xpcall(fail, function(e) return e .. "!" end, 2)) == "even!")
  assert(not coroutine.resume(coroutine.create(fail), 1))
end
