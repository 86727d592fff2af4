-- Runs once in each machine, before its globals are sealed. It builds the sandbox, loads modules,
-- and keeps one nut's hook from leaving state behind for another nut's.

local natives, primitives = ...
local upvalue, set_upvalue, spend = primitives.upvalue, primitives.set_upvalue, primitives.spend
local is_own, name_objects = primitives.is_own, primitives.name_objects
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

-- Remove the globals that reach files, load code, change environments or reveal garbage collection.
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

-- `next` may watch a table through a metatable, which these functions would show or bypass.
for _, name in { "getmetatable", "rawset" } do
	_G[name] = primitives.unwatched(_G[name], name)
end
for _, name in { "clone", "insert", "move" } do
	table[name] = primitives.unwatched(table[name], name)
end

-- These table functions can scan a whole table in one call, so charge steps for each item.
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

-- Hide addresses and a table's history, which would show in iteration order and in `tostring`.
_G.next, _G.__ordered, _G.__any = primitives.make_ordered(raw_setmetatable({}, { __mode = "k" }))
set_upvalue(pairs, 1, _G.next)

function table.foreach(subject, visit)
	for key, value in __ordered(pairs(subject)) do
		local result = visit(key, value)
		if result ~= nil then
			return result
		end
	end
	return
end

local raw_tostring, raw_format = tostring, string.format
function _G.tostring(...)
	return raw_tostring(name_objects(...))
end
function string.format(...)
	return raw_format(name_objects(...))
end

function _G.print(...)
	local words = table.pack(...)
	for at = 1, words.n do
		words[at] = tostring(words[at])
	end
	natives.inner.print(table.concat(words, "\t", 1, words.n))
end

-- Modules -------------------------------------------------------------------------------------

-- The files that have run, by key. Each has its `value`, the files that it `requires` by path, and
-- the `variables` that functions could assign to. Only programs keep a file alive, and `pinned`
-- while a script loads. All are frozen, so no script can tell when a file is collected.
local files, pinned = raw_setmetatable({}, { __mode = "v" }), {}

-- The running file, and the first path that it required and that was not loaded.
local running, missing = nil, nil

function _G.require(name: string)
	if not running then
		fail("`require` belongs at the top of a file, outside any hook")
	end
	local path = natives.inner.resolve(running.path, name)
	if not running.requires[path] then
		missing = missing or path
		fail("%s is not loaded", path)
	end
	return running.requires[path].value
end

-- Number Luau's built-in functions and tables, since they can be table keys too.
for _, global in _G do
	primitives.number_object(global)
	for _, member in if type(global) == "table" then global else {} do
		primitives.number_object(member)
	end
end

raw_setmetatable(_G, freeze({
	__index = function(_, name)
		fail("there is no global `%s`", tostring(name))
	end,
	__newindex = function(_, name)
		fail("`%s` cannot be a global. %s, and put `local` before the rest", tostring(name), SHARED)
	end,
}))

-- Calls `visit` once with each string and each own object (see `is_own`) reachable from `root` and
-- not in `seen`. It also visits each upvalue that a function assigns to, and each stateful
-- iterator.
local function walk(root, seen, visit)
	local open = {}
	local function reach(value)
		local kind = type(value)
		if kind ~= "number" and value and not seen[value] and (kind == "string" or is_own(value)) then
			seen[value] = true
			visit(value, kind)
			if kind == "table" or kind == "function" then
				table.insert(open, value)
			end
		end
	end
	reach(root)
	while #open > 0 do
		local value = table.remove(open)
		if type(value) == "table" then
			for key, inner in next, value do
				reach(key)
				reach(inner)
			end
			reach(getmetatable(value))
			continue
		end
		for number = 1, math.huge do
			local name, inner, is_assigned = upvalue(value, number)
			if not name then
				break
			elseif is_assigned then
				visit({ value, number, name, inner }, "variable")
			elseif is_assigned == nil then
				-- Only `coroutine.wrap` and `string.gmatch` make C closures, and both keep state.
				visit(value, "iterator")
			end
			reach(inner)
		end
	end
end

local CHANGING = {
	buffer = "a buffer",
	thread = "a coroutine",
	iterator = "a function from `coroutine.wrap` or `string.gmatch`",
}

-- Freezes the tables that a file made and exports, and records their assignable upvalues.
local function seal(file)
	walk(file.value, {}, function(value, kind)
		if kind == "variable" then
			table.insert(file.variables, value)
		elseif kind == "table" then
			primitives.list_constant(value)
			if not isfrozen(value) then
				freeze(value)
			end
		elseif CHANGING[kind] then
			fail("%s cannot be kept at the top of %s. %s", CHANGING[kind], file.path, SHARED)
		end
	end)
end

-- Resets each upvalue to its value at load time, and returns the name of one that had changed.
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
		-- A hook that failed may have left upvalues changed.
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

-- Pins a file if it has already run, and returns whether it has.
function runtime.pin(key: string): boolean
	pinned[key] = files[key]
	return pinned[key] ~= nil
end

-- Runs a file and pins it. Its required files are pinned already, and `keys` maps paths to them.
function runtime.run(key: string, path: string, chunk, keys)
	local file, seen = { path = path, requires = {}, variables = {} }, {}
	for required_path, required_key in keys do
		file.requires[required_path] = pinned[required_key]
		for _, variable in pinned[required_key].variables do
			if not seen[variable] then
				seen[variable] = true
				table.insert(file.variables, variable)
			end
		end
	end
	restore(file.variables)
	running = file
	file.value = chunk()
	running = nil
	local changed = restore(file.variables)
	if changed then
		fail("%s assigned to `%s` of a module, which is constant once it has loaded", path, changed)
	end
	seal(file)
	files[key], pinned[key] = file, file
end

function runtime.take_missing(): string?
	local path = missing
	missing = nil
	return path
end

-- Unpins all files, whether or not the load succeeded.
function runtime.end_load()
	pinned, running = {}, nil
end

-- Builds the program of a script whose file is pinned.
function runtime.program(key: string)
	local file = pinned[key]
	local class, variables = file.value, file.variables
	if type(class) ~= "table" then
		fail("a script must end by returning its table")
	end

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
		file = file,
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

function runtime.instantiate(program, self)
	return raw_setmetatable(self, program.metatable)
end

-- Moves a nut's table to a reloaded script. A field that still has its old default takes the new
-- one, of which `fresh` has a copy.
function runtime.migrate(old_defaults, new, self, fresh)
	for key, default in fresh do
		local value = rawget(self, key)
		if value == old_defaults[key] then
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

function runtime.new_set()
	return {}
end

-- Estimates the bytes reachable from a nut's table, skipping the objects in `seen`.
function runtime.measure(seen, self): number
	local bytes = 0
	walk(self, seen, function(value, kind)
		if kind == "table" then
			bytes += 48
			for _ in next, value do
				bytes += 16
			end
		elseif kind == "string" or kind == "buffer" then
			bytes += 16 + if kind == "string" then #value else buffer.len(value)
		end
	end)
	return bytes
end

-- As `measure`, for the objects that checkpoints keep alive. Returns nil if all are in `seen`.
function runtime.measure_pins(seen, pins): number?
	local bytes = nil
	for _, list in pins do
		for _, object in list do
			if not seen[object] and is_own(object) then
				bytes = (bytes or 0) + runtime.measure(seen, object)
			end
		end
	end
	return bytes
end

return runtime
