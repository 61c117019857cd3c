-- SPDX-License-Identifier: MIT
-- Which branch keeps leaving its trace?
local function steps(n)
	local count = 0
	while n > 1 do
		if n % 2 == 0 then
			n = n / 2
		else
			n = 3 * n + 1
		end
		count = count + 1
	end
	return count
end

local longest = 0
for start = 1, 100000 do
	longest = math.max(longest, steps(start))
end
print("The longest Collatz chain has " .. longest .. " steps.")
