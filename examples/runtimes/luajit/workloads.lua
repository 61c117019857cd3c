-- SPDX-License-Identifier: MIT
-- What bench_luajit.py times. Each gives the same counts in every run: those with
-- traces have one hot loop, and restart its countdown by setting hotloop.
local workloads = {}

function workloads.interpreted_calls()
	local function fib(n)
		if n < 2 then return n end
		return fib(n - 1) + fib(n - 2)
	end
	jit.off()
	assert(fib(33) == 3524578)
end

function workloads.interpreted_tables()
	local composite, primes = {}, 0
	jit.off()
	for _ = 1, 150 do
		for i = 1, 30000 do composite[i] = false end
		for i = 2, 30000 do
			if not composite[i] then
				primes = primes + 1
				for multiple = i * i, 30000, i do composite[multiple] = true end
			end
		end
	end
	assert(primes == 150 * 3245)
end

function workloads.interpreted_strings()
	local found = 0
	jit.off()
	for i = 1, 600000 do
		local word = ("w%d"):format(i % 1000):upper() .. "!"
		if word:find("7", 1, true) then found = found + 1 end
	end
	assert(found == 600 * 271)
end

function workloads.compiled_loop()
	local hash = 0
	jit.opt.start("hotloop=20")
	for i = 1, 100000000 do hash = bit.bxor(bit.rol(hash, 5), i) end
	return hash
end

function workloads.compiled_branches()
	local start, n = 1, 1
	jit.opt.start("hotloop=20")
	for _ = 1, 20000000 do
		if n == 1 then
			start = start + 1
			n = start
		elseif n % 2 == 0 then
			n = n / 2
		else
			n = 3 * n + 1
		end
	end
	return start
end

-- The worst case for scopes: nothing but compiling two tiny traces, and a flush.
function workloads.compiling()
	local function tens()
		local found = 0
		jit.opt.start("hotloop=20")
		for i = 1, 305 do
			if i % 10 == 0 then found = found + 1 end
		end
		return found
	end
	jit.off(true)
	for _ = 1, 3000 do
		assert(tens() == 30)
		jit.flush()
	end
end

workloads[...]()
