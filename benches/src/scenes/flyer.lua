-- The logic of `Flyer` in swarm.rs, for the scene lua-swarm.
local BOUND = 200
local UP = vec3(0, 1, 0)

local Flyer = { velocity = vec3(0, 0, 0), spin = 0 }

local function bounced(speed: number, coordinate: number): number
	return if math.abs(coordinate) > BOUND and coordinate * speed > 0 then -speed else speed
end

function Flyer:update(cx)
	local dt: number, velocity: Vec3 = cx.dt, self.velocity
	local position: Vec3 = cx:position() + velocity * dt
	if math.max(math.abs(position.x), math.abs(position.y), math.abs(position.z)) > BOUND then
		self.velocity = vec3(
			bounced(velocity.x, position.x),
			bounced(velocity.y, position.y),
			bounced(velocity.z, position.z)
		)
	end
	cx:set_position(position)
	cx:rotate("super_local", UP, -self.spin * dt)
end

return Flyer
