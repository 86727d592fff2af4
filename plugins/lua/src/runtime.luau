-- Runs once in each machine, before its globals are sealed. It shapes what scripts see, loads
-- their modules, and keeps one nut's hook from leaving anything behind for another's.

local natives, primitives = ...
local upvalue, set_upvalue, spend = primitives.upvalue, primitives.set_upvalue, primitives.spend
local freeze, isfrozen, clone = table.freeze, table.isfrozen, table.clone
local raw_setmetatable = setmetatable

local SHARED = "It would be shared by some nuts and not by others, so keep state in `self`"

local function fail(message: string, ...): never
	error(string.format(message, ...), 0)
end

-- Types ---------------------------------------------------------------------------------------

local function metatable_of(methods, name: string)
	local metatable = { __index = methods, __type = name, __metatable = name }
	for key, method in clone(methods) do
		if string.sub(key, 1, 2) == "__" then
			metatable[key], methods[key] = method, nil
		end
	end
	freeze(methods)
	return freeze(metatable)
end

NO_NUT = primitives.set_metatables(
	metatable_of(natives.Vec3, "vector"),
	metatable_of(natives.Nut, "Nut"),
	metatable_of(natives.Quat, "Quat")
)
vec3 = vector.create
quat = natives.quat
quat.IDENTITY = quat.new(0, 0, 0, 1)

local cx = natives.Context
cx.dt = 0
for field, part in natives.parts do
	cx[field] = freeze(part)
end
freeze(cx)

-- The sandbox ---------------------------------------------------------------------------------

-- These reach files, load code, change a function's globals, or tell when the collector has run.
for _, name in { "loadstring", "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy" } do
	_G[name] = nil
end
math.random, math.randomseed = natives.inner.random, nil

function _G.setmetatable(subject, metatable)
	if type(metatable) == "table" and rawget(metatable, "__mode") then
		fail("a weak table would make one run differ from the next")
	end
	return raw_setmetatable(subject, metatable)
end

-- One call of these can go through a whole table, so it pays for each item that it may touch.
local function size(list): number
	return if type(list) == "table" then rawlen(list) else 0
end
local function span(first, last): number
	return if type(first) == "number" and type(last) == "number" then last - first else 0
end
for name, items in {
	insert = function(list, ...)
		return if select("#", ...) > 1 then span((...), size(list)) else 0
	end,
	remove = function(list, at)
		return span(at, size(list))
	end,
	move = function(_, first, last)
		return span(first, last)
	end,
	sort = function(list)
		return size(list) * 16
	end,
	find = size,
	clear = size,
	maxn = size,
} do
	local plain = table[name]
	table[name] = function(...)
		spend(items(...) / 4)
		return plain(...)
	end
end

function _G.print(...)
	local words = table.pack(...)
	for at = 1, words.n do
		words[at] = tostring(words[at])
	end
	natives.inner.print(table.concat(words, "\t", 1, words.n))
end

-- Modules -------------------------------------------------------------------------------------

-- What is known while one script loads.
local chunks, results, loading, wanted = {}, {}, {}, nil

local function run_module(path: string)
	if table.find(loading, path) then
		fail("these files require each other: %s, %s", table.concat(loading, ", "), path)
	elseif not chunks[path] then
		wanted = wanted or path
		fail("%s is not loaded", path)
	elseif not results[path] then
		table.insert(loading, path)
		results[path] = { (chunks[path]()) }
		table.remove(loading)
	end
	return results[path][1]
end

function _G.require(name: string)
	if #loading == 0 then
		fail("`require` belongs at the top of a file, outside any hook")
	end
	return run_module(natives.inner.resolve(loading[#loading], name))
end

raw_setmetatable(_G, freeze({
	__index = function(_, name)
		fail("there is no global `%s`", tostring(name))
	end,
	__newindex = function(_, name)
		fail("`%s` cannot be a global. %s, and put `local` before the rest", tostring(name), SHARED)
	end,
}))

-- Calls `visit` once with each table, function, buffer and coroutine that `root` leads to.
local function walk(root, seen, visit)
	local open = { root }
	while #open > 0 do
		local value = table.remove(open)
		local kind = type(value)
		if kind == "string" or kind == "buffer" or kind == "thread" then
			visit(value, kind)
		elseif kind == "table" and not seen[value] then
			seen[value] = true
			visit(value, kind)
			for key, inner in next, value do
				table.insert(open, key)
				table.insert(open, inner)
			end
			table.insert(open, getmetatable(value) or false)
		elseif kind == "function" and not seen[value] then
			seen[value] = true
			for number = 1, math.huge do
				local name, inner, is_assigned = upvalue(value, number)
				if not name then
					break
				elseif is_assigned then
					visit({ value, number, name, inner }, "variable")
				end
				table.insert(open, inner or false)
			end
		end
	end
end

-- What `walk` must not enter: a script may hold these, and they are the runtime's own.
local function fences()
	return { [_G] = true, [require] = true, [print] = true, [setmetatable] = true }
end

-- Freezes all that a script's functions share. Returns the variables that they could assign to.
local function seal(class)
	local variables = {}
	walk(class, fences(), function(value, kind)
		if kind == "variable" then
			table.insert(variables, value)
		elseif kind == "table" and not isfrozen(value) then
			freeze(value)
		elseif kind == "buffer" or kind == "thread" then
			fail("a %s cannot be kept at the top of a file. %s", kind, SHARED)
		end
	end)
	return variables
end

-- Gives each variable the value that it was loaded with, and names one that had another.
local function restore(variables): string?
	local changed = nil
	for _, variable in variables do
		local owner, number, name, value = unpack(variable, 1, 4)
		local _, now = upvalue(owner, number)
		if not rawequal(now, value) and (now == now or value == value) then
			set_upvalue(owner, number, value)
			changed = name
		end
	end
	return changed
end

local function guarded(hook, variables)
	if #variables == 0 then
		return hook
	end
	return function(...)
		-- A hook that failed may have left them changed.
		restore(variables)
		hook(...)
		local changed = restore(variables)
		if changed then
			fail("a hook assigned to `%s`, which is declared at the top of a file. %s", changed, SHARED)
		end
	end
end

local function is_hidden(key): boolean
	return type(key) == "string" and string.sub(key, 1, 1) == "_"
end

-- What the machine calls ----------------------------------------------------------------------

local runtime = { cx = cx }

function runtime.offer(path: string, chunk)
	chunks[path] = chunk
end

local function run(path: string)
	results, loading, wanted = {}, {}, nil
	return run_module(path)
end

function runtime.run(path: string)
	run(path)
end

-- Runs a script from the chunks on offer, and returns its program.
function runtime.load(path: string)
	local class = run(path)
	if type(class) ~= "table" then
		fail("a script must end by returning its table")
	end
	local variables = seal(class)

	local defaults, methods, handlers, seen = {}, {}, {}, {}
	while type(class) == "table" and not seen[class] do
		seen[class] = true
		for key, value in next, class do
			if defaults[key] == nil and methods[key] == nil then
				local is_method = type(value) == "function" or is_hidden(key)
				local home = if is_method then methods else defaults
				home[key] = value
			end
		end
		local metatable = getmetatable(class)
		class = type(metatable) == "table" and rawget(metatable, "__index")
	end
	for key, method in methods do
		if type(key) == "string" and string.sub(key, 1, 3) == "on_" then
			handlers[string.sub(key, 4)] = guarded(method, variables)
		end
	end
	return {
		defaults = defaults,
		methods = methods,
		variables = variables,
		metatable = freeze({ __index = freeze(methods) }),
		receive = next(handlers) and function(self, cx, name, ...)
			local handler = handlers[name]
			if handler then
				handler(self, cx, ...)
			end
		end,
	}
end

-- Ends a load, and returns the path of the chunk that it lacked, if any.
function runtime.finish(keep_chunks: boolean): string?
	chunks, results, loading = if keep_chunks then chunks else {}, {}, {}
	return wanted
end

function runtime.defaults(program)
	return program.defaults
end

function runtime.method_names(program)
	local names = {}
	for name in program.methods do
		table.insert(names, tostring(name))
	end
	return names
end

function runtime.hook(program, name: string)
	local hook = program.methods[name]
	return if type(hook) == "function" then guarded(hook, program.variables) else nil
end

function runtime.receiver(program)
	return program.receive
end

function runtime.adopt(program, self)
	return raw_setmetatable(self, program.metatable)
end

-- Moves a nut's table to a reloaded script. A field that still has its old default takes the new
-- one, of which `fresh` has a copy.
function runtime.shift(old, new, self, fresh)
	for key, default in fresh do
		local value = rawget(self, key)
		if value == old.defaults[key] then
			rawset(self, key, default)
		end
	end
	raw_setmetatable(self, new.metatable)
end

function runtime.set(self, key, value)
	rawset(self, key, value)
end

-- The fields of a nut's table that are saved and hashed.
function runtime.state(self)
	local state = {}
	for key, value in next, self do
		if not is_hidden(key) then
			state[key] = value
		end
	end
	return state
end

-- About how many bytes a nut's table holds on to.
function runtime.weigh(program, self): number
	local bytes, seen = 0, fences()
	seen[program.metatable] = true
	walk(self, seen, function(value, kind)
		if kind == "table" then
			bytes += 64
			for _ in next, value do
				bytes += 16
			end
		else
			bytes += if kind == "string" then #value elseif kind == "buffer" then buffer.len(value) else 64
		end
	end)
	return bytes
end

return runtime
