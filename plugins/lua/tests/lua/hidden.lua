-- Keeps its state in `_` fields of every kind that a restore puts back, and shows it in `seen`.
local Counter = {}
Counter.__index = Counter

function Counter:add(amount)
	self.total += amount
	return self.total
end

local Hidden = { seen = "" }

local function make_pair(self)
	local count, notes = 0, {}
	return function()
		count += 1
		notes = if count % 3 == 0 then { `fresh {count}` } else notes
		table.insert(notes, #self.seen)
	end, function()
		return `{count} {table.concat(notes, ",")}`
	end
end

local MOVES = {
	function(self)
		self._bump, self._read = make_pair(self)
	end,
	function(self)
		local class = { __index = Counter, __tostring = function(it) return `<{it.total}>` end }
		self._counter = setmetatable({ total = 0 }, if math.random(2) == 1 then Counter else class)
		self._set[self._counter] = self._read
	end,
	function(self)
		self._letters = string.gmatch(string.rep("abcdefg", 20), ".")
	end,
	function(self)
		self._bytes = buffer.create(math.random(8))
	end,
	function(self)
		self._set[next(self._set) or 0] = nil
		setmetatable(self._counter, Counter)
	end,
	function(self)
		self._box = if table.isfrozen(self._box) then {} else table.freeze(self._box)
	end,
	function(self)
		self._bump()
		self._bump()
	end,
}

function Hidden:ready()
	self._set, self._box = {}, {}
	for _, move in MOVES do
		move(self)
	end
end

function Hidden:update()
	MOVES[math.random(#MOVES)](self)
	self._bump()
	buffer.writeu8(self._bytes, 0, buffer.readu8(self._bytes, 0) + 1)
	local seen = { self._read(), self._counter:add(2), self._letters() or "", buffer.readu8(self._bytes, 0) }
	for counter, read in self._set do
		table.insert(seen, `{counter} {read()}`)
	end
	self.seen = `{table.concat(seen, " ")} {table.isfrozen(self._box)} {self._bump}`
end

return Hidden
