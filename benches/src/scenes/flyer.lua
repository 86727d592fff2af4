local BOUND = 200
local UP = vec3(0, 1, 0)

local Flyer = { velocity = vec3(0, 0, 0), spin = 0 }

local function bounced(speed: number, place: number): number
	return if math.abs(place) > BOUND and place * speed > 0 then -speed else speed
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
