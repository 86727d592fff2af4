-- Calls the engine's functions with arguments drawn from awkward values.
local FINAL = { "quit", "destroy", "detach", "replace", "save_game", "load_game", "checkpoint", "restore", "set_paused" }
local OF_NUTS = string.split(
	"name path is parent children find drawn_position mass is_grounded set_name reparent set_position "
		.. "set_rotation set_scale set_global_position set_global_rotation translate rotate look_at teleport "
		.. "set_linear_velocity add_force add_torque add_impulse_at get set shared send and_then",
	" "
)

local Careless = { accepted = 0 }

local function pick(list)
	return list[math.random(#list)]
end

function Careless:update(cx)
	local nuts = { cx:me(), NO_NUT, cx:root() }
	local sorts = {
		nuts,
		{ 0, 1, -1, 0.5, 1e30, -1e300, 0 / 0, math.huge },
		{ "", "/", "..", "global", "W", "position", "radius", "WorldNut", "it.lua", "Gravity", "\255", "\0", "é:" },
		{ vector.zero, vector.one, vector.one * 3e38, vector.one * 1e-40, vec3(0 / 0, 0, 0) },
		{ quat.IDENTITY, quat.new(0, 0, 0, 0), quat.new(1e19, 0, 0, 0) },
		{ {}, { 1, 2, 3 }, { "name" }, { type = "sphere", sphereRadius = -1 }, { children = { 1 } }, print, true },
	}
	local function any()
		return pick(pick(sorts))
	end
	local function try(method, this)
		for _ = 1, 10 do
			local is_fine, cause = pcall(method, this, unpack({ any(), any(), any() }, 1, math.random(0, 3)))
			assert(is_fine or not string.find(cause, "panicked"), cause)
			self.accepted += if is_fine then 1 else 0
		end
	end
	for _, library in { cx, cx.input, cx.time, cx.random } do
		for name, method in library do
			if type(method) == "function" and not table.find(FINAL, name) then
				try(method, library)
			end
		end
	end
	for _, name in OF_NUTS do
		try(assert(NO_NUT[name]), pick(nuts))
	end
end

return Careless
