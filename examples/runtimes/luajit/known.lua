-- SPDX-License-Identifier: MIT
-- Small programs, each with the counts that it must give. check_luajit.py
-- compares what expect() prints with benchctr's dump.
local ffi = require("ffi")
local cases = {}

local function expect(count, ...)
	io.write(("%d %s\n"):format(count, table.concat({ ... }, " ")))
end

-- The place `lines` below the start of a function.
local function below(fn, lines)
	local info = debug.getinfo(fn, "S")
	return info.source:sub(2) .. ":" .. info.linedefined + lines
end

function cases.opcodes()
	local function tree(depth)
		if depth == 0 then return math.floor(1.5) end
		return tree(depth - 1) + tree(depth - 1)
	end
	jit.off()
	local leaves = 2 ^ 20
	assert(tree(20) == leaves)
	for _ = 1, 1000 do string.upper("a") end

	local inner = leaves - 1
	expect(2 * inner + 1, "ISNEN") -- a test in each node
	expect(2 * inner + 1, "SUBVN") -- two in each inner node, and the one just above
	expect(inner, "ADDVV")
	expect(leaves, "math_floor")
	expect(1000, "string_upper") -- the last opcode of all
end

-- Each of these leaves the interpreter and comes back another way, so the table
-- must be found again. Nothing but mark() negates.
function cases.comebacks()
	local marks = 0
	local function mark()
		marks = marks + 1
		return -marks
	end
	local function deep(n) return n > 0 and deep(n - 1) + mark() or 0 end
	local function compiled(i) return #("%5d %g"):format(i, i / 7) end
	local function calls_compiled() for i = 1, 1000 do compiled(i) mark() end end
	local ways = {
		function() pcall(error) end,
		function() xpcall(function() return {} + 1 end, mark) end,
		function() coroutine.resume(coroutine.create(error)) end,
		function()
			local resume = coroutine.wrap(function() coroutine.yield(mark()) mark() end)
			resume()
			resume()
		end,
		function() return setmetatable({}, { __index = mark }).absent end,
		function() table.sort({ 3, 1, 2 }, function(a, b) return mark() and a < b end) end,
		function() ffi.cast("int (*)(int, int, int, int, int, int)", mark)(1, 2, 3, 4, 5, 6) end,
		function() getmetatable(newproxy(true)).__gc = mark collectgarbage() end,
		function() return math.sin(marks) ^ 1.5 .. tonumber("1") end,
		function() coroutine.wrap(deep)(500) end,
		function() debug.sethook(mark, "crl") mark() debug.sethook() end,
		function() for i = 1, 1000 do tostring(i):rep(2) end end, -- by a side exit
		calls_compiled, -- by a trace's end
	}
	jit.off(mark)
	jit.off(deep)
	jit.off(calls_compiled)
	for _, way in ipairs(ways) do
		way()
		mark()
	end
	expect(marks, "UNM")
end

-- Setting hotloop also restarts its countdown. The interpreter runs 20 rounds
-- until the loop is hot, and records the next. Traces start all the others.
local INTERPRETED, HOTEXIT = 21, 10
jit.opt.start("hotexit=" .. HOTEXIT)

local function straight(n)
	local sum = 0
	jit.opt.start("hotloop=20")
	for i = 1, n do
		sum = sum + i
	end
	return sum
end

function cases.loop()
	local n = 5000000
	assert(straight(n) == n * (n + 1) / 2)
	expect(INTERPRETED, "FORL")
	expect(1, "entries", below(straight, 3))
	expect(n - INTERPRETED - 1, "loops", below(straight, 3)) -- the entry runs one
	expect(1, "exits", below(straight, 6))
	expect(1, "exits")
end

local function branchy(n)
	local tens = 0
	jit.opt.start("hotloop=20")
	for i = 1, n do
		if i % 10 == 0 then
			tens = tens + 1
		end
	end
	return tens
end

-- For an n that ends in 5. Each tenth round leaves the loop's trace, and the next
-- enters it again. All but the first few go through a side trace.
local function branchy_counts(n)
	local left = math.floor(n / 10) - math.floor(INTERPRETED / 10)
	return { left = left, entries = 1 + left, linked = left - HOTEXIT,
		loops = n - INTERPRETED - (1 + left) }
end

local function expect_branchy_sums(n, times)
	local counts = branchy_counts(n)
	expect(times * (counts.entries + counts.linked), "entries")
	expect(times * counts.loops, "loops")
	expect(times * (counts.left + 1), "exits")
end

function cases.branch()
	local n, times, heard = 1000005, 3, {}
	local counts = branchy_counts(n)
	-- LuaJIT tells of the exits that are not linked, and so gives their numbers.
	jit.attach(function(_, exit) heard[#heard + 1] = exit end, "texit")
	for _ = 1, times do
		assert(branchy(n) == math.floor(n / 10))
		jit.flush()
	end
	assert(#heard == times * (HOTEXIT + 1))

	expect_branchy_sums(n, times)
	expect(times * counts.entries, "entries", below(branchy, 3))
	expect(times * counts.linked, "entries", below(branchy, 5))
	expect(times * counts.left, "exits", below(branchy, 5))
	expect(times, "exits", below(branchy, 8))
	expect(times * counts.left, "trace 1", "exits", heard[1])
	expect(times, "trace 1", "exits", heard[#heard])
	expect(times * counts.linked, "trace 2", "entries")
end

-- An exit in an inlined function belongs to that function's file.
function cases.inlined()
	local weigh = loadstring([[return function(i)
		if i % 10 == 0 then
			return 2
		end
		return 1
	end]], "@other.lua")()
	local function caller(n)
		local sum = 0
		for i = 1, n do sum = sum + weigh(i) end
		return sum
	end
	-- The first call gets it compiled, and takes no such exit.
	jit.opt.start("hotloop=1")
	assert(caller(9) == 9 and caller(1005) == 1105)
	expect(100, "exits", "other.lua:3")
end

-- A side trace that needs more stack than there is takes its parent's exit
-- instead. That is still one exit, and no entry.
function cases.small_stack()
	-- os.clock() is not compiled, so the side trace ends inside this wide frame.
	local wide = loadstring("return function() local _" .. (", _"):rep(150) .. " os.clock() return 1 end")()
	local function rarely_wide(n)
		local sum = 0
		jit.opt.start("hotloop=20")
		for i = 1, n do
			if i % 50 == 0 then
				sum = sum + wide()
			end
		end
		return sum
	end
	local coroutines = 20
	assert(rarely_wide(5005) == 100)
	for _ = 1, coroutines do
		assert(coroutine.wrap(rarely_wide)(55) == 1)
	end
	expect(100 + coroutines, "exits", below(rarely_wide, 5))
	expect(100 - HOTEXIT, "entries", below(rarely_wide, 5))
end

-- Every register is live at the counts, and the result must be the interpreter's.
function cases.crowded()
	local names, steps = {}, {}
	for i = 1, 14 do
		names[i] = ("i%d, f%d"):format(i, i)
		steps[i] = ("i%d = bit.bxor(i%d * 3, n) f%d = f%d / 2 + i%d"):format(i, i, i, i, i)
		if i % 3 == 0 then
			steps[i] = ("if bit.band(i%d, 8) == 0 then %s end"):format(i - 1, steps[i])
		end
	end
	local all = table.concat(names, ", ")
	local source = ([[local %s = 1%s for n = 1, 20000 do if n %% 1000 == 0 then
		i1 = n
		end %s end return table.concat({ %s }, " ")]]):format(all, (", 1"):rep(27), table.concat(steps, " "), all)
	local compiled, interpreted = loadstring(source, "@crowded.lua"), loadstring(source)
	jit.off(interpreted)
	assert(compiled() == interpreted())
	assert(require("jit.util").traceinfo(2), "no side trace")
	expect(20, "exits", "crowded.lua:2")
end

-- Traces end in three ways here: by a flush, with their function, and half
-- assembled, when a small area of code is full.
function cases.churn(rounds)
	local code, n, copies = string.dump(branchy), 305, 20
	jit.opt.start("sizemcode=4")
	for round = 1, rounds do
		for _ = 1, copies do loadstring(code)(n) end
		if round % 2 == 0 then jit.flush() end
		collectgarbage()
	end
	expect_branchy_sums(n, rounds * copies)
	ffi.cdef("size_t bctr_read_all(uint64_t *, size_t);")
	local slots = tonumber(ffi.C.bctr_read_all(nil, 0))
	local kib = io.open("/proc/self/status"):read("*a"):match("VmHWM:%s*(%d+)")
	io.stderr:write(slots .. " " .. kib .. "\n")
end

local name, number = (...):match("([%a_]+) ?(%d*)")
jit.off(cases[name])
cases[name](tonumber(number))
