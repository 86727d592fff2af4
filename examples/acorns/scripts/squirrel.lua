-- The player.
local Squirrel = { speed = 6, leap = 8, shove = vec3(0, 0, 0) }

function Squirrel:fixed_update(cx: Context)
	local stick = cx.input:direction("right", "ahead")
	local direction = vec3(stick.x, 0, stick.y)
	self.shove = self.shove:move_towards(vector.zero, 30 * cx.dt)
	cx:walk(direction * self.speed + self.shove)
	cx:set_parameter("speed", vector.magnitude(direction) * self.speed)
	cx:set_parameter("grounded", cx:is_grounded())
	if direction ~= vector.zero then
		local heading = quat.from_axis_angle(vec3(0, 1, 0), math.atan2(direction.x, direction.z))
		cx:set_rotation(cx:rotation():slerp(heading, 0.3))
	end
	if cx.input:pressed("jump") then
		cx:jump(self.leap)
	end
end

function Squirrel:on_pricked(cx: Context, direction: Vec3)
	self.shove = direction * 12
	cx:play_sound("./sounds/ouch.wav")
	cx:find(".."):send("pricked")
end

return Squirrel
