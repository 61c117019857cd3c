-- SPDX-License-Identifier: MIT
-- Objects, strings and garbage.
local Node = {}
Node.__index = Node

function Node.grow(depth)
  local node = setmetatable({ name = "depth " .. depth }, Node)
  if depth > 0 then
    node.left, node.right = Node.grow(depth - 1), Node.grow(depth - 1)
  end
  return node
end

function Node:size()
  return self.left and 1 + self.left:size() + self.right:size() or 1
end

local kept = {}
for round = 1, tonumber(... or 100) do
  kept[round % 8 + 1] = Node.grow(11)
  for _, tree in pairs(kept) do assert(tree:size() == 4095) end
end
