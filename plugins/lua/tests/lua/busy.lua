-- Changes its state at random in every way that a saved game must keep. What it can see of that
-- state goes into `digest`, so that a difference in order or identity shows in the world's hash.
local KINDS = { { cost = 1, tags = { "small" } }, { cost = 2 }, { cost = 3 } }
local ODD = { 0 / 0, -(0 / 0), math.huge, -0, 0.1, "", "\xC3", "é", vec3(-0, 1e-30, 0 / 0), true }

local Busy = { digest = 0, bag = {}, queue = {}, kind = KINDS[1], home = vec3(0, 0, 0), word = "", lives = 3 }

function Busy:note(...)
	for _, value in { ... } do
		local text = tostring(value)
		for at = 1, #text do
			self.digest = (self.digest * 31 + string.byte(text, at)) % 1000003
		end
	end
end

local function pick(list)
	return list[math.random(#list)]
end

local function any_key(cx)
	return pick({ `key {math.random(30)}`, math.random(-3, 30) + 0.5, pick(cx:all("busy.lua")), "\xFF", "a_b", "aB", "$ref" })
end

local MOVES = {
	function(self, cx)
		for _ = 1, 6 do
			self.bag[any_key(cx)] = pick(ODD)
		end
	end,
	function(self, cx)
		for _ = 1, 6 do
			self.bag[any_key(cx)] = nil
		end
	end,
	function(self, cx)
		local item = { at = cx:position(), turn = cx:rotation(), owner = self }
		item.itself, item.before = item, self.queue[#self.queue]
		table.insert(self.queue, item)
		self.bag[item], self.chosen = #self.queue, pick(self.queue)
	end,
	function(self)
		local item = table.remove(self.queue, 1)
		if item then
			self.bag[item] = nil
		end
	end,
	function(self)
		if self.chosen then
			self.chosen.uses = (self.chosen.uses or 0) + 1
			self:note(table.find(self.queue, self.chosen) or 0, self.chosen.owner == self)
		end
	end,
	function(self)
		self:note(table.find(KINDS, self.kind), table.isfrozen(self.kind), {})
		self.kind = pick(KINDS)
	end,
	function(self)
		self.lives, self.word, self.home = pick({ 1, -0, "many", false, { 1 } }), pick(ODD), pick(ODD)
		self[math.random(2) + 0.5] = pick(ODD)
	end,
	function(self)
		self.lives = nil
		self.bytes = self.bytes or buffer.create(4)
		buffer.writeu8(self.bytes, math.random(0, 3), math.random(255))
		for _ = 1, 10 do
			self.chain = table.freeze({ self.chain })
		end
	end,
	function(self, cx)
		pick(cx:all("busy.lua")):send("poke", { self.digest, pick(ODD) })
	end,
	function(self, cx)
		if #cx:all("busy.lua") > 75 then
			cx:destroy()
		else
			cx:spawn({ script = "busy.lua", digest = self.digest }):and_then("poke")
		end
	end,
	function(self, cx)
		cx:translate(cx.random:direction())
		cx:rotate("local", vec3(0, 1, 0), 1)
		cx:share("digest", self.digest)
	end,
	function(self, cx)
		cx:spawn({ script = "idle.lua" }):send("poke", self.digest)
		for _, idle in cx:all("idle.lua") do
			if math.random(40) == 1 then
				idle:send("poke", self.digest)
			elseif math.random(20) == 1 then
				idle:destroy()
			end
		end
	end,
}

function Busy:restored()
	self._scratch = {}
end
Busy.ready = Busy.restored

function Busy:on_poke(_, value, sender)
	self:note(value, sender)
end

function Busy:update(cx)
	pick(MOVES)(self, cx)
	for key, value in self.bag do
		self:note(key, value)
	end
	self:note(next(self.bag), self.chain and table.isfrozen(self.chain), self._scratch == nil)
end

return Busy
