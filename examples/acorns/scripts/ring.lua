-- A module: scripts `require` it, and no nut has it as its script.
local ring = {}

-- Point number `at` of `count`, evenly spaced on a circle round the middle of the meadow.
function ring.point(at: number, count: number, radius: number): Vec3
	local angle = 2 * math.pi * at / count
	return vec3(math.sin(angle), 0, math.cos(angle)) * radius
end

return ring
