-- SPDX-License-Identifier: MIT
-- Three pauses and one finalizer for each round, and no others. It prints the
-- size of the heap at its last pause, which is also its largest.
collectgarbage("stop")
local finalized = { __gc = function() end }
for _ = 1, tonumber(...) do
  setmetatable({}, finalized)
  collectgarbage("incremental")
  collectgarbage("step")
  collectgarbage("generational")
  collectgarbage("step")
  collectgarbage("collect")
end
local ballast = string.rep("x", 1 << 20)
local kilobytes = collectgarbage("count")
collectgarbage("collect")
print(string.format("heap %d", kilobytes * 1024))
